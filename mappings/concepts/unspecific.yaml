# Codes that say too little to settle anything.
concepts:
  # As a reason: that there was an illness, an admission or a chest problem, but not which.
  unspecific_reason:
    codes:
      snomed:
        "261665006": Unknown (qualifier value)
        "74964007": Other (qualifier value)
        "404684003": Clinical finding (finding)
        "64572001": Disease (disorder)
        "55607006": Problem (finding)
        "439401001": Diagnosis (observable entity)
        "409586006": Complaint (finding)
        "185347001": Encounter for problem (procedure)
        "308335008": Patient encounter procedure (procedure)
        "32485007": Hospital admission (procedure)
        "183452005": Emergency hospital admission (procedure)
        "50849002": Emergency room admission (procedure)
        "4525004": Emergency department patient visit (procedure)
        "50043002": Disorder of respiratory system (disorder)
        "19829001": Disorder of lung (disorder)
        "87317003": Respiratory arrest (disorder)
        "29596007": Hypercapnia (disorder)
        "12326000": Respiratory acidosis (disorder)
      icd-10-cm:
        "R68.89": Other general symptoms and signs
        "R99": Ill-defined and unknown cause of mortality
        "Z76.89": Persons encountering health services in other specified circumstances
        "J98.9": Respiratory disorder, unspecified
        "J96": Respiratory failure, not elsewhere classified
        "R06": Abnormalities of breathing
        "R06.89": Other abnormalities of breathing
        "R06.9": Unspecified abnormalities of breathing
        "R09.2": Respiratory arrest
      icd-10:
        "R06.8": Other and unspecified abnormalities of breathing
        "R68.8": Other specified general symptoms and signs
        "J98.9": Respiratory disorder, unspecified
      icd-9-cm:
        "780.99": Other general symptoms
        "799.89": Other ill-defined conditions
        "786.00": Respiratory abnormality, unspecified
        "799.1": Respiratory arrest
        "519.9": Unspecified disease of respiratory system
      act-code:
        "IMP": Inpatient
        "ACUTE": inpatient acute
        "EMER": Emergency
