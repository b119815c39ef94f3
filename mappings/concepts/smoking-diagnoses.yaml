# Smoking on the problem list. No Observation has these codes, so no search names them.
concepts:
  smoking_diagnosis:
    codes:
      icd-10-cm:
        "F17.210": Nicotine dependence, cigarettes, uncomplicated
        "F17.213": Nicotine dependence, cigarettes, with withdrawal
        "F17.218": Nicotine dependence, cigarettes, with other nicotine-induced disorders
        "F17.219": Nicotine dependence, cigarettes, with unspecified nicotine-induced disorders

  past_smoking_diagnosis:
    codes:
      icd-10-cm:
        "Z87.891": Personal history of nicotine dependence
        "F17.201": Nicotine dependence, unspecified, in remission
        "F17.211": Nicotine dependence, cigarettes, in remission
      icd-9-cm:
        "V15.82": Personal history of tobacco use

  # The tobacco may be chewed, or the nicotine vaped.
  tobacco_use_diagnosis:
    codes:
      icd-10-cm:
        "F17.200": Nicotine dependence, unspecified, uncomplicated
        "Z72.0": Tobacco use
      icd-10:
        "F17.2": Mental and behavioural disorders due to use of tobacco, dependence syndrome
        "Z72.0": Tobacco use
      icd-9-cm:
        "305.1": Tobacco use disorder
