# The classes of drug. Their RxNorm and ATC codes are in ../drugs.csv; a site adds its own here,
# by an overlay. A combination goes under each of its classes.
concepts:
  ics:
    includes: [ics_formoterol]
    hints: [beclomet, budesonide, ciclesonide, fluticasone, mometasone]
  laba:
    includes: [ics_formoterol]
    hints: [formoterol, arformoterol, indacaterol, olodaterol, salmeterol, vilanterol]
  lama:
    hints: [aclidinium, glycopyrr, revefenacin, tiotropium, umeclidinium]
  # These two ingredients alone, in one inhaler.
  ics_formoterol:
  saba:
    includes: [saba_inhaler]
    hints: [albuterol, levalbuterol, salbutamol, terbutaline]
  # Not nebules, and not with a steroid: only these are counted as canisters.
  saba_inhaler:
  sama:
    hints: [ipratropium]
  airway_biologic:
    hints: [benralizumab, dupilumab, mepolizumab, omalizumab, reslizumab, tezepelumab]
  roflumilast:
    hints: [roflumilast]
  ensifentrine:
    hints: [ensifentrine]
  other_controller:
    hints: [montelukast, zafirlukast, theophylline]

  exacerbation_course:
    includes: [oral_corticosteroid, oral_corticosteroid_ingredient, systemic_antibiotic]
  oral_corticosteroid:
    hints: [prednis, methylprednis, dexamethasone]
  # With no route. Without betamethasone and hydrocortisone, which are seldom an oral course.
  oral_corticosteroid_ingredient:
  injected_corticosteroid:
  # By mouth, and of the kinds that treat a chest infection.
  systemic_antibiotic:
    hints: [amoxicillin, doxycycline, azithromycin, clarithromycin, levofloxacin]
  injected_antibiotic:

  nonselective_beta_blocker:
    hints: [carvedilol, labetalol, nadolol, propranolol, sotalol]
  nonselective_beta_blocker_eye:
    hints: [carteolol, levobunolol, timolol]
  smoking_cessation_drug:
    hints: [nicotine, varenicline]

  # For a site's own drug codes that are none of these. Unmapped, each may be an inhaler or a course.
  other_drug:

  # An order's route tells what a bare ingredient is.
  route_inhaled:
    codes:
      snomed:
        "447694001": Respiratory tract route
  route_oral:
    codes:
      snomed:
        "26643006": Oral route
  route_injected:
    codes:
      snomed:
        "47625008": Intravenous route
        "78421000": Intramuscular route
        "34206005": Subcutaneous route
  route_eye:
    codes:
      snomed:
        "54485002": Ophthalmic route
  route_other:
    codes:
      snomed:
        "46713006": Nasal route
        "6064005": Topical route
        "45890007": Transdermal route
        "37161004": Rectal route
        "37839007": Sublingual route
        "10547007": Otic route
