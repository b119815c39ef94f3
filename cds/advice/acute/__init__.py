"""The safety rules: who is in danger now, by physiology. The rules are in `findings.py`."""
