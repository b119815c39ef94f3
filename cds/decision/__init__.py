"""Decides, from all the advice, what leads, what is withheld and what may reassure."""

from cds.decision.conclusion import Conclusion
from cds.decision.decide import DECISION_INPUTS, SIGNING_INPUTS, decide

__all__ = ["DECISION_INPUTS", "SIGNING_INPUTS", "Conclusion", "decide"]
