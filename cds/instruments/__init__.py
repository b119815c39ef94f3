"""The published instruments: one module each, which names an instance INSTRUMENT."""
