"""What to do for this patient: the next step, prescribing safety, follow-up and care gaps."""
