"""Loads the mappings and a site's overlay, and derives the FHIR searches."""
