"""The clinical topics. Each gets one card, however many instruments belong to it."""

from enum import Enum


class Topic(Enum):
    """In the order of the cards. The label opens the card's summary."""

    ACUTE_ASTHMA = "Acute asthma"
    COPD_EXACERBATION = "COPD exacerbation"
    PRESCHOOL_WHEEZE = "Preschool wheeze"
    ASTHMA_CONTROL = "Asthma control"
    STABLE_COPD = "COPD"
    LUNG_FUNCTION = "Lung function"

    def __init__(self, label: str) -> None:
        self.label = label
        self.id = self.name.lower().replace("_", "-")
        # Epic remembers overrides by this code, which may hold only letters and digits.
        self.code = self.name.title().replace("_", "")
        self.acute = self.name in ("ACUTE_ASTHMA", "COPD_EXACERBATION")
