# What else bears on an exacerbation.
concepts:
  # Without I48 and I48.9, which may be flutter alone.
  atrial_fibrillation:
    hints: [atrial fibrillation, afib]
    codes:
      snomed:
        "49436004": Atrial fibrillation (disorder)
        "282825002": Paroxysmal atrial fibrillation (disorder)
        "440059007": Persistent atrial fibrillation (disorder)
        "440028005": Permanent atrial fibrillation (disorder)
        "426749004": Chronic atrial fibrillation (disorder)
        "706923002": Longstanding persistent atrial fibrillation (disorder)
        "314208002": Rapid atrial fibrillation (disorder)
        "120041000119109": Atrial fibrillation with rapid ventricular response (disorder)
        "233910005": Lone atrial fibrillation (disorder)
        "233911009": Non-rheumatic atrial fibrillation (disorder)
        "300996004": Controlled atrial fibrillation (disorder)
        "164889003": Electrocardiographic atrial fibrillation (finding)
        "195080001": Atrial fibrillation and flutter (disorder)
        "312442005": History of atrial fibrillation (situation)
      icd-10-cm:
        "I48.0": Paroxysmal atrial fibrillation
        "I48.1": Persistent atrial fibrillation
        "I48.11": Longstanding persistent atrial fibrillation
        "I48.19": Other persistent atrial fibrillation
        "I48.2": Chronic atrial fibrillation
        "I48.20": Chronic atrial fibrillation, unspecified
        "I48.21": Permanent atrial fibrillation
        "I48.91": Unspecified atrial fibrillation
      icd-10:
        "I48.0": Paroxysmal atrial fibrillation
        "I48.1": Persistent atrial fibrillation
        "I48.2": Chronic atrial fibrillation
      icd-9-cm:
        "427.31": Atrial fibrillation

  consolidation:
    hints: [consolidation]
    codes:
      snomed:
        "95436008": Lung consolidation (disorder)

  altered_mental_status:
    hints: [altered mental, confusion, delirium, disorient]
    codes:
      snomed:
        "419284004": Altered mental status (finding)
        "130987000": Acute confusion (finding)
        "2776000": Delirium (disorder)
        "62476001": Disorientated (finding)
        "72440003": Disorientated in place (finding)
        "19657006": Disorientated in time (finding)
        "40917007": Clouded consciousness (finding)
        "89458003": Stupor (finding)
        "371632003": Coma (disorder)
      icd-10-cm:
        "R41.82": Altered mental status, unspecified
        "R41.0": Disorientation, unspecified
        "R40.1": Stupor
        "R40.20": Unspecified coma
        "F05": Delirium due to known physiological condition
      icd-10:
        "R41.0": Disorientation, unspecified
        "R40.1": Stupor
        "R40.2": Coma, unspecified
        "F05.0": Delirium not superimposed on dementia, so described
        "F05.1": Delirium superimposed on dementia
        "F05.9": Delirium, unspecified
      icd-9-cm:
        "780.97": Altered mental status
        "780.01": Coma
        "293.0": Delirium due to conditions classified elsewhere

  home_oxygen:
    hints: [home oxygen, long term oxygen]
    codes:
      snomed:
        "426990007": Home oxygen therapy (procedure)
        "268512000": Home oxygen supply
        "716366009": Requires continuous home oxygen supply
      icd-10-cm:
        "Z99.81": Dependence on supplemental oxygen
      icd-9-cm:
        "V46.2": Other dependence on machines, supplemental oxygen

  # As the reason for a course. It is no proof of consolidation.
  pneumonia:
    hints: [pneumonia]
    codes:
      snomed:
        "233604007": Pneumonia (disorder)
        "385093006": Community acquired pneumonia (disorder)
        "53084003": Bacterial pneumonia (disorder)
        "75570004": Viral pneumonia (disorder)
        "233607000": Pneumococcal pneumonia (disorder)
        "278516003": Lobar pneumonia (disorder)
        "266350000": Pneumococcal lobar pneumonia (disorder)
        "312342009": Infective pneumonia (disorder)
        "396285007": Bronchopneumonia (disorder)
        "233606009": Atypical pneumonia (disorder)
        "425464007": Nosocomial pneumonia (disorder)
        "422588002": Aspiration pneumonia (disorder)
      icd-10-cm:
        "J10.0": Influenza due to other identified influenza virus with pneumonia
        "J10.00": Influenza due to other identified influenza virus with unspecified type of pneumonia
        "J10.01": Influenza due to other identified influenza virus with the same other identified influenza virus pneumonia
        "J10.08": Influenza due to other identified influenza virus with other specified pneumonia
        "J11.0": Influenza due to unidentified influenza virus with pneumonia
        "J11.00": Influenza due to unidentified influenza virus with unspecified type of pneumonia
        "J11.08": Influenza due to unidentified influenza virus with specified pneumonia
        "J12": Viral pneumonia, not elsewhere classified
        "J12.0": Adenoviral pneumonia
        "J12.1": Respiratory syncytial virus pneumonia
        "J12.2": Parainfluenza virus pneumonia
        "J12.3": Human metapneumovirus pneumonia
        "J12.8": Other viral pneumonia
        "J12.81": Pneumonia due to SARS-associated coronavirus
        "J12.82": Pneumonia due to coronavirus disease 2019
        "J12.89": Other viral pneumonia
        "J12.9": Viral pneumonia, unspecified
        "J13": Pneumonia due to Streptococcus pneumoniae
        "J14": Pneumonia due to Hemophilus influenzae
        "J15": Bacterial pneumonia, not elsewhere classified
        "J15.0": Pneumonia due to Klebsiella pneumoniae
        "J15.1": Pneumonia due to Pseudomonas
        "J15.2": Pneumonia due to staphylococcus
        "J15.20": Pneumonia due to staphylococcus, unspecified
        "J15.21": Pneumonia due to staphylococcus aureus
        "J15.211": Pneumonia due to Methicillin susceptible Staphylococcus aureus
        "J15.212": Pneumonia due to Methicillin resistant Staphylococcus aureus
        "J15.29": Pneumonia due to other staphylococcus
        "J15.3": Pneumonia due to streptococcus, group B
        "J15.4": Pneumonia due to other streptococci
        "J15.5": Pneumonia due to Escherichia coli
        "J15.6": Pneumonia due to other Gram-negative bacteria
        "J15.61": Pneumonia due to Acinetobacter baumannii
        "J15.69": Pneumonia due to other Gram-negative bacteria
        "J15.7": Pneumonia due to Mycoplasma pneumoniae
        "J15.8": Pneumonia due to other specified bacteria
        "J15.9": Unspecified bacterial pneumonia
        "J16": Pneumonia due to other infectious organisms, not elsewhere classified
        "J16.0": Chlamydial pneumonia
        "J16.8": Pneumonia due to other specified infectious organisms
        "J17": Pneumonia in diseases classified elsewhere
        "J18": Pneumonia, unspecified organism
        "J18.0": Bronchopneumonia, unspecified organism
        "J18.1": Lobar pneumonia, unspecified organism
        "J18.2": Hypostatic pneumonia, unspecified organism
        "J18.8": Other pneumonia, unspecified organism
        "J18.9": Pneumonia, unspecified organism
        "J69.0": Pneumonitis due to inhalation of food and vomit
      icd-10:
        "J10.0": Influenza with pneumonia, seasonal influenza virus identified
        "J11.0": Influenza with pneumonia, virus not identified
        "J12": Viral pneumonia, not elsewhere classified
        "J12.0": Adenoviral pneumonia
        "J12.1": Respiratory syncytial virus pneumonia
        "J12.2": Parainfluenza virus pneumonia
        "J12.3": Human metapneumovirus pneumonia
        "J12.8": Other viral pneumonia
        "J12.9": Viral pneumonia, unspecified
        "J13": Pneumonia due to Streptococcus pneumoniae
        "J14": Pneumonia due to Haemophilus influenzae
        "J15": Bacterial pneumonia, not elsewhere classified
        "J15.0": Pneumonia due to Klebsiella pneumoniae
        "J15.1": Pneumonia due to Pseudomonas
        "J15.2": Pneumonia due to staphylococcus
        "J15.3": Pneumonia due to streptococcus, group B
        "J15.4": Pneumonia due to other streptococci
        "J15.5": Pneumonia due to Escherichia coli
        "J15.6": Pneumonia due to other Gram-negative bacteria
        "J15.7": Pneumonia due to Mycoplasma pneumoniae
        "J15.8": Other bacterial pneumonia
        "J15.9": Bacterial pneumonia, unspecified
        "J16": Pneumonia due to other infectious organisms, not elsewhere classified
        "J16.0": Chlamydial pneumonia
        "J16.8": Pneumonia due to other specified infectious organisms
        "J17": Pneumonia in diseases classified elsewhere
        "J17.0": Pneumonia in bacterial diseases classified elsewhere
        "J17.1": Pneumonia in viral diseases classified elsewhere
        "J17.2": Pneumonia in mycoses
        "J17.3": Pneumonia in parasitic diseases
        "J17.8": Pneumonia in other diseases classified elsewhere
        "J18": Pneumonia, organism unspecified
        "J18.0": Bronchopneumonia, unspecified
        "J18.1": Lobar pneumonia, unspecified
        "J18.2": Hypostatic pneumonia, unspecified
        "J18.8": Other pneumonia, organism unspecified
        "J18.9": Pneumonia, unspecified
        "J69.0": Pneumonitis due to food and vomit
      icd-9-cm:
        "480.0": Pneumonia due to adenovirus
        "480.1": Pneumonia due to respiratory syncytial virus
        "480.2": Pneumonia due to parainfluenza virus
        "480.3": Pneumonia due to SARS-associated coronavirus
        "480.8": Pneumonia due to other virus not elsewhere classified
        "480.9": Viral pneumonia, unspecified
        "481": Pneumococcal pneumonia [Streptococcus pneumoniae pneumonia]
        "482.0": Pneumonia due to Klebsiella pneumoniae
        "482.1": Pneumonia due to Pseudomonas
        "482.2": Pneumonia due to Hemophilus influenzae [H. influenzae]
        "482.30": Pneumonia due to Streptococcus, unspecified
        "482.31": Pneumonia due to Streptococcus, group A
        "482.32": Pneumonia due to Streptococcus, group B
        "482.39": Pneumonia due to other Streptococcus
        "482.40": Pneumonia due to Staphylococcus, unspecified
        "482.41": Methicillin susceptible pneumonia due to Staphylococcus aureus
        "482.42": Methicillin resistant pneumonia due to Staphylococcus aureus
        "482.49": Other Staphylococcus pneumonia
        "482.81": Pneumonia due to anaerobes
        "482.82": Pneumonia due to escherichia coli [E. coli]
        "482.83": Pneumonia due to other gram-negative bacteria
        "482.84": Pneumonia due to Legionnaires' disease
        "482.89": Pneumonia due to other specified bacteria
        "482.9": Bacterial pneumonia, unspecified
        "483.0": Pneumonia due to mycoplasma pneumoniae
        "483.1": Pneumonia due to chlamydia
        "483.8": Pneumonia due to other specified organism
        "484.1": Pneumonia in cytomegalic inclusion disease
        "484.3": Pneumonia in whooping cough
        "484.5": Pneumonia in anthrax
        "484.6": Pneumonia in aspergillosis
        "484.7": Pneumonia in other systemic mycoses
        "484.8": Pneumonia in other infectious diseases classified elsewhere
        "485": Bronchopneumonia, organism unspecified
        "486": Pneumonia, organism unspecified
        "487.0": Influenza with pneumonia
        "507.0": Pneumonitis due to inhalation of food or vomitus
