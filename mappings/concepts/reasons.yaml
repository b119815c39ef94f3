# Reasons for a visit that point to the chest, or that say nothing.
concepts:
  # Any of these makes a chest visit. None is an alarm by itself.
  chest_complaint:
    includes:
      - airway_symptom
      - breathing_complaint
      - bronchitis
      - pneumonia
      - lower_respiratory_infection
      - other_respiratory_infection
      - hypoxaemia
      - acute_respiratory_failure

  respiratory_illness:
    includes: [asthma, copd, chronic_bronchitis, chest_complaint, other_chest_complaint, chronic_respiratory_failure]

  # As the reason for a stay, these do not name another illness.
  no_diagnosis_yet:
    includes: [airway_symptom, breathing_complaint, hypoxaemia, acute_respiratory_failure, chronic_respiratory_failure, reason_not_given, unspecific_reason]

  breathing_complaint:
    codes:
      snomed:
        "267036007": Dyspnea (finding)
        "230145002": Difficulty breathing (finding)
        "271825005": Respiratory distress (finding)
        "271823003": Tachypnea (finding)
        "4386001": Bronchospasm (finding)
      icd-10-cm:
        "R06.00": Dyspnea, unspecified
        "R06.02": Shortness of breath
        "R06.03": Acute respiratory distress
        "R06.09": Other forms of dyspnea
        "R06.82": Tachypnea, not elsewhere classified
        "J98.01": Acute bronchospasm
      icd-10:
        "R06.0": Dyspnoea
      icd-9-cm:
        "786.05": Shortness of breath
        "786.06": Tachypnea
        "786.09": Other respiratory abnormalities
        "519.11": Acute bronchospasm

  hypoxaemia:
    codes:
      snomed:
        "389087006": Hypoxemia (disorder)
        "389086002": Hypoxia (disorder)
      icd-10-cm:
        "R09.02": Hypoxemia
      icd-9-cm:
        "799.02": Hypoxemia

  acute_respiratory_failure:
    codes:
      snomed:
        "65710008": Acute respiratory failure (disorder)
        "67905004": Acute-on-chronic respiratory failure (disorder)
        "409622000": Respiratory failure (disorder)
      icd-10-cm:
        "J96.0": Acute respiratory failure
        "J96.00": Acute respiratory failure, unspecified whether with hypoxia or hypercapnia
        "J96.01": Acute respiratory failure with hypoxia
        "J96.02": Acute respiratory failure with hypercapnia
        "J96.2": Acute and chronic respiratory failure
        "J96.20": Acute and chronic respiratory failure, unspecified whether with hypoxia or hypercapnia
        "J96.21": Acute and chronic respiratory failure with hypoxia
        "J96.22": Acute and chronic respiratory failure with hypercapnia
        "J96.9": Respiratory failure, unspecified
        "J96.90": Respiratory failure, unspecified, unspecified whether with hypoxia or hypercapnia
        "J96.91": Respiratory failure, unspecified with hypoxia
        "J96.92": Respiratory failure, unspecified with hypercapnia
        "J80": Acute respiratory distress syndrome
      icd-10:
        "J96.0": Acute respiratory failure
        "J96.9": Respiratory failure, unspecified
        "J80": Adult respiratory distress syndrome
      icd-9-cm:
        "518.81": Acute respiratory failure
        "518.82": Other pulmonary insufficiency, not elsewhere classified
        "518.84": Acute and chronic respiratory failure

  chronic_respiratory_failure:
    codes:
      snomed:
        "39871006": Chronic respiratory failure (disorder)
        "426896000": Chronic hypercapnic respiratory failure (disorder)
        "428173007": Chronic hypoxemic respiratory failure (disorder)
      icd-10-cm:
        "J96.1": Chronic respiratory failure
        "J96.10": Chronic respiratory failure, unspecified whether with hypoxia or hypercapnia
        "J96.11": Chronic respiratory failure with hypoxia
        "J96.12": Chronic respiratory failure with hypercapnia
      icd-10:
        "J96.1": Chronic respiratory failure
      icd-9-cm:
        "518.83": Chronic respiratory failure

  lower_respiratory_infection:
    codes:
      snomed:
        "50417007": Lower respiratory tract infection (disorder)
        "195742007": Acute lower respiratory tract infection (disorder)
        "880529761000119102": Lower respiratory infection caused by Severe acute respiratory syndrome coronavirus 2 (disorder)
        "4120002": Bronchiolitis (disorder)
        "5505005": Acute bronchiolitis (disorder)
        "195739001": Acute bronchiolitis caused by respiratory syncytial virus (disorder)
        "6142004": Influenza (disorder)
      icd-10-cm:
        "J22": Unspecified acute lower respiratory infection
        "J21": Acute bronchiolitis
        "J21.0": Acute bronchiolitis due to respiratory syncytial virus
        "J21.1": Acute bronchiolitis due to human metapneumovirus
        "J21.8": Acute bronchiolitis due to other specified organisms
        "J21.9": Acute bronchiolitis, unspecified
        "J10.1": Influenza due to other identified influenza virus with other respiratory manifestations
        "J11.1": Influenza due to unidentified influenza virus with other respiratory manifestations
        "U07.1": COVID-19
      icd-10:
        "J22": Unspecified acute lower respiratory infection
        "J21": Acute bronchiolitis
        "J21.0": Acute bronchiolitis due to respiratory syncytial virus
        "J21.1": Acute bronchiolitis due to human metapneumovirus
        "J21.8": Acute bronchiolitis due to other specified organisms
        "J21.9": Acute bronchiolitis, unspecified
        "J10.1": Influenza with other respiratory manifestations, seasonal influenza virus identified
        "J11.1": Influenza with other respiratory manifestations, virus not identified
        "U07.1": COVID-19, virus identified
      icd-9-cm:
        "466.11": Acute bronchiolitis due to respiratory syncytial virus (RSV)
        "466.19": Acute bronchiolitis due to other infectious organisms
        "487.1": Influenza with other respiratory manifestations

  other_respiratory_infection:
    codes:
      snomed:
        "54150009": Upper respiratory infection (disorder)
        "54398005": Acute upper respiratory infection (disorder)
        "281794004": Viral upper respiratory tract infection (disorder)
        "82272006": Common cold (disorder)
        "195647007": Acute respiratory infection (disorder)
        "275498002": Respiratory tract infection (disorder)
      icd-10-cm:
        "J00": Acute nasopharyngitis [common cold]
        "J06.9": Acute upper respiratory infection, unspecified
      icd-10:
        "J00": Acute nasopharyngitis [common cold]
        "J06.9": Acute upper respiratory infection, unspecified
      icd-9-cm:
        "460": Acute nasopharyngitis [common cold]
        "465.9": Acute upper respiratory infections of unspecified site

  reason_not_given:
    codes:
      snomed:
        "282291009": Diagnosis interpretation (observable entity)
      icd-10-cm:
        "R69": Illness, unspecified
      icd-10:
        "R69": Unknown and unspecified causes of morbidity
      icd-9-cm:
        "799.9": Other unknown and unspecified cause of morbidity and mortality
