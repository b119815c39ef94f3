"""The rules that give an action and no score."""

from cds.advice.asthma_safety import AsthmaSafety
from cds.advice.copd_admission import AfterCopdAdmission
from cds.advice.copd_safety import CopdSafety
from cds.scoring import Rule

RULES: tuple[Rule, ...] = (AsthmaSafety(), CopdSafety(), AfterCopdAdmission())
