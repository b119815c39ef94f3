"""The named ways of picking an input's evidence. `select:` in the mappings chooses one."""

from cds.evidence.selectors.base import Answer, Need, Selector
from cds.evidence.selectors.body import BodyMass
from cds.evidence.selectors.care import Care, Ordered, Performed
from cds.evidence.selectors.courses import ModerateExacerbations
from cds.evidence.selectors.graded import Graded, VisitFinding
from cds.evidence.selectors.history import Consultations, Diagnosis, Episode, Family
from cds.evidence.selectors.hospital import (
    Admissions,
    EverAdmitted,
    RecentAdmission,
    RecentExacerbation,
)
from cds.evidence.selectors.measurement import Measurement
from cds.evidence.selectors.oxygen import Saturation
from cds.evidence.selectors.person import Age, Deceased, Sex
from cds.evidence.selectors.present import Attack, ThisVisit, UnderWay
from cds.evidence.selectors.sensitization import Sensitization
from cds.evidence.selectors.series import Baseline, Consciousness, OxygenSupport, Series
from cds.evidence.selectors.spirometry import Spirometry, StableSpirometry

AnySelector = (
    Admissions
    | Age
    | Answer
    | Attack
    | Baseline
    | BodyMass
    | Care
    | Consciousness
    | Consultations
    | Deceased
    | Diagnosis
    | Episode
    | EverAdmitted
    | Family
    | Graded
    | Measurement
    | ModerateExacerbations
    | Ordered
    | OxygenSupport
    | Performed
    | RecentAdmission
    | RecentExacerbation
    | Saturation
    | Sensitization
    | Series
    | Sex
    | Spirometry
    | StableSpirometry
    | ThisVisit
    | UnderWay
    | VisitFinding
)

__all__ = ["AnySelector", "Need", "Ordered", "Selector"]
