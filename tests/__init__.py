"""The tests, by subject. Fixtures are in `conftest.py`, and shared helpers in `support`.

instruments   typed values against the papers        service      hooks, trust, policy, operations
chart         what is read from a chart              fetching     prefetch and FHIR searches
mapping       codes, units and a site's overlay      stages       ruling a patient out early
cards         from chart to card, by topic           form         answers, links, the SMART launch
safety        the rules for danger now               store        audit, feedback and overrides
treatment     steps, prescribing and care gaps       population   exports and the worklist
cli           the other commands                     validation   `cds validate`

`integration` and `hapi` need other software, and each has a make target of its name.
"""
