"""What counts as a stay, a visit and an exacerbation, as of the evaluation time."""
