"""The rules that give an action and no score."""

from cds.advice.acute.safety import AsthmaSafety, CopdSafety
from cds.advice.copd_admission import AfterCopdAdmission
from cds.scoring import Rule

RULES: tuple[Rule, ...] = (AsthmaSafety(), CopdSafety(), AfterCopdAdmission())
