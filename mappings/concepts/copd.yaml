# COPD. An exacerbation code also means the disease.
concepts:
  copd:
    includes: [copd_exacerbation]
    hints: [copd, chronic obstructive, emphysema]
    codes:
      snomed:
        "13645005": Chronic obstructive lung disease (disorder)
        "185086009": Chronic obstructive bronchitis (disorder)
        "87433001": Pulmonary emphysema (disorder)
        "313296004": Mild chronic obstructive pulmonary disease (disorder)
        "313297008": Moderate chronic obstructive pulmonary disease (disorder)
        "313299006": Severe chronic obstructive pulmonary disease (disorder)
        "293991000000106": Very severe chronic obstructive pulmonary disease (disorder)
        "135836000": End stage chronic obstructive airways disease (disorder)
        "68328006": Centriacinar emphysema (disorder)
        "4981000": Panacinar emphysema (disorder)
        "16846004": Obstructive emphysema (disorder)
        "195957006": Chronic bullous emphysema (disorder)
        "10692761000119107": Asthma-chronic obstructive pulmonary disease overlap syndrome (disorder)
        "1010333003": Emphysema of left lung (disorder)
        "1010334009": Emphysema of right lung (disorder)
        "16003001": Giant bullous emphysema (disorder)
        "195958001": Segmental bullous emphysema (disorder)
        "195959009": Zonal bullous emphysema (disorder)
        "196026004": Chronic emphysema caused by chemical fumes (disorder)
        "233674008": Pulmonary emphysema in alpha-1 primary immunodeficiency deficiency (disorder)
        "233675009": Toxic emphysema (disorder)
        "23958009": Vanishing lung (disorder)
        "266355005": Bullous emphysema with collapse (disorder)
        "31898008": Paraseptal emphysema (disorder)
        "66110007": Chronic diffuse emphysema caused by inhalation of chemical fumes AND/OR vapors
        "708030004": Pulmonary emphysema co-occurrent with fibrosis of lung (disorder)
        "836477007": Chronic emphysema caused by vapor (disorder)
      icd-10-cm:
        "J44": Other chronic obstructive pulmonary disease
        "J44.8": Other specified chronic obstructive pulmonary disease
        "J44.89": Other specified chronic obstructive pulmonary disease
        "J44.9": Chronic obstructive pulmonary disease, unspecified
        "J43": Emphysema
        "J43.1": Panlobular emphysema
        "J43.2": Centrilobular emphysema
        "J43.8": Other emphysema
        "J43.9": Emphysema, unspecified
      icd-10:
        "J44": Other chronic obstructive pulmonary disease
        "J44.8": Other specified chronic obstructive pulmonary disease
        "J44.9": Chronic obstructive pulmonary disease, unspecified
        "J43": Emphysema
        "J43.1": Panlobular emphysema
        "J43.2": Centrilobular emphysema
        "J43.8": Other emphysema
        "J43.9": Emphysema, unspecified
      icd-9-cm:
        "491.20": Obstructive chronic bronchitis without exacerbation
        "496": Chronic airway obstruction, not elsewhere classified
        "492.8": Other emphysema
        "491.2": Obstructive chronic bronchitis
        "492": Emphysema

  copd_exacerbation:
    hints: [copd exacerbation, copd flare, aecopd]
    codes:
      snomed:
        "195951007": Acute exacerbation of chronic obstructive airways disease (disorder)
        "285381006": Acute infective exacerbation of chronic obstructive airways disease (disorder)
        "847091000000104": Acute non-infective exacerbation of chronic obstructive pulmonary disease (disorder)
        "293241000119100": Acute exacerbation of chronic obstructive bronchitis
        "1751000119100": Acute exacerbation of chronic obstructive airways disease with asthma (disorder)
        "408501008": Emergency hospital admission for chronic obstructive pulmonary disease (procedure)
        "196001008": Chronic obstructive pulmonary disease with acute lower respiratory infection (disorder)
        "106001000119101": Chronic obstructive lung disease co-occurrent with acute bronchitis
      icd-10-cm:
        "J44.1": Chronic obstructive pulmonary disease with (acute) exacerbation
        "J44.0": Chronic obstructive pulmonary disease with (acute) lower respiratory infection
      icd-10:
        "J44.1": Chronic obstructive pulmonary disease with acute exacerbation, unspecified
        "J44.0": Chronic obstructive pulmonary disease with acute lower respiratory infection
      icd-9-cm:
        "491.21": Obstructive chronic bronchitis with (acute) exacerbation
        "491.22": Obstructive chronic bronchitis with acute bronchitis

  # With no stated obstruction, so it is not COPD.
  chronic_bronchitis:
    hints: [chronic bronchitis]
    codes:
      icd-10-cm:
        "J41": Simple and mucopurulent chronic bronchitis
        "J41.0": Simple chronic bronchitis
        "J41.1": Mucopurulent chronic bronchitis
        "J41.8": Mixed simple and mucopurulent chronic bronchitis
        "J42": Unspecified chronic bronchitis
      icd-10:
        "J41": Simple and mucopurulent chronic bronchitis
        "J41.0": Simple chronic bronchitis
        "J41.1": Mucopurulent chronic bronchitis
        "J41.8": Mixed simple and mucopurulent chronic bronchitis
        "J42": Unspecified chronic bronchitis
      icd-9-cm:
        "491.0": Simple chronic bronchitis
        "491.1": Mucopurulent chronic bronchitis
        "491.8": Other chronic bronchitis
        "491.9": Unspecified chronic bronchitis
        "491": Chronic bronchitis
      snomed:
        "63480004": Chronic bronchitis (disorder)
        "61937009": Simple chronic bronchitis (disorder)
        "195953005": Mixed simple and mucopurulent chronic bronchitis (disorder)
        "360470001": Chronic mucus hypersecretion
        "52571006": Chronic tracheobronchitis (disorder)
        "74417001": Mucopurulent chronic bronchitis (disorder)
        "785736001": Chronic bronchitis co-occurrent with wheeze (disorder)
        "84409004": Fetid chronic bronchitis (disorder)
        "89549007": Catarrhal bronchitis (disorder)
