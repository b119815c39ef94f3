# Vital signs, blood gases and consciousness, for the safety rules.
concepts:
  respiratory_rate:
    hints: [respiratory rate, resp rate, respirations]
    frequent: true
    panel: vitals_panel
    codes:
      loinc:
        "9279-1": Respiratory rate
        "11291-2": Respiratory rate at First encounter
        "76270-8": Respiratory rate by Impedance.transthoracic
      snomed:
        "86290005": Respiratory rate (observable entity)

  arterial_pco2:
    hints: [paco2, pco2 arterial]
    codes:
      loinc:
        "2019-8": Carbon dioxide [Partial pressure] in Arterial blood
        "32771-8": Carbon dioxide [Partial pressure] adjusted to patient's actual temperature in Arterial blood

  arterial_po2:
    hints: [pao2, po2 arterial]
    codes:
      loinc:
        "2703-7": Oxygen [Partial pressure] in Arterial blood
        "19255-9": Oxygen [Partial pressure] adjusted to patient's actual temperature in Arterial blood

  # Capillary blood is read as venous.
  venous_ph:
    hints: [ph venous]
    codes:
      loinc:
        "2746-6": pH of Venous blood
        "39486-6": pH of Venous blood adjusted to patient's actual temperature
        "2745-8": pH of Capillary blood

  venous_pco2:
    hints: [pco2 venous]
    codes:
      loinc:
        "2021-4": Carbon dioxide [Partial pressure] in Venous blood
        "40619-9": Carbon dioxide [Partial pressure] adjusted to patient's actual temperature in Venous blood
        "2020-6": Carbon dioxide [Partial pressure] in Capillary blood

  # These two are read as venous, unless the specimen is arterial.
  blood_ph:
    codes:
      loinc:
        "11558-4": pH of Blood

  blood_pco2:
    codes:
      loinc:
        "11557-6": Carbon dioxide [Partial pressure] in Blood

  arterial_specimen:
    codes:
      snomed:
        "122552005": Arterial blood specimen

  # As oxygen_delivery, and searched for apart from it.
  oxygen_delivery_method:
    codes:
      loinc:
        "107117-4": Method of oxygen delivery

  acvpu:
    hints: [avpu, acvpu, level of consciousness]
    codes:
      snomed:
        "1104441000000107": Alert Confusion Voice Pain Unresponsive scale score
      loinc:
        "67775-7": Level of responsiveness
        "80288-4": Level of consciousness

  acvpu_alert:
    codes:
      snomed:
        "248234008": Mentally alert
      loinc:
        "LA9340-6": Alert

  acvpu_not_alert:
    codes:
      snomed:
        "130987000": Acute confusion
        "300202002": Responds to voice
        "450847001": Responds to pain
        "422768004": Unresponsive
      loinc:
        "LA6560-2": Confused
        "LA17108-4": Verbal
        "LA17107-6": Painful
        "LA9343-0": Unresponsive

  peak_flow_personal_best:
    hints: [peak flow personal best, best peak flow]
    codes:
      loinc:
        "83368-1": Personal best peak expiratory gas flow Respiratory system airway
      snomed:
        "251936000": Best ever peak expiratory flow rate (observable entity)

  peak_flow_predicted:
    hints: [predicted peak flow]
    codes:
      loinc:
        "69974-4": Maximum expiratory gas flow Respiratory system airway Predicted
      snomed:
        "313192007": Expected peak expiratory flow rate (observable entity)
