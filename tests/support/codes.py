"""Codes that several test files use, beyond those of `cds.demo.builder`."""

from cds.demo.builder import coded, snomed

LOCAL = "urn:oid:1.2.3"  # a site's own code system
ARTHRITIS, HYPERTENSION, PNEUMONIA = snomed("69896004"), snomed("59621000"), snomed("233604007")
HIP_FRACTURE, BREATHLESS, HOME_OXYGEN = snomed("5913000"), snomed("267036007"), snomed("426990007")
SMOKER, EX_SMOKER = snomed("449868002"), snomed("8517006")
REHAB = snomed("15081005")
GINA_SIGNS = ("daytime_symptoms", "night_waking", "reliever_use", "activity_limited")


def icd(code):
    return coded("http://hl7.org/fhir/sid/icd-10-cm", code)
