"""Scores typed values, as `cds calc` does."""

from cds.registry import find_instrument


def calc(name, **typed):
    instrument = find_instrument(name)
    facts = instrument.parse({key: str(value) for key, value in typed.items()})
    return instrument.calculate(facts).to_json()
