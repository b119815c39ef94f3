"""Compresses the JSON documents of one record together, since they repeat each other."""

from __future__ import annotations

import zlib
from collections.abc import Iterable

from cds.text import text_of

# What most records hold. Stored records cannot be read without these very bytes: never edit them.
_COMMON = (
    b'{"airway-cds":"0.","mappings":"","asthma-safety":"1","copd-safety":"1","esex":"1","gold":"1"}'
    b'{"uuid":"","summary":"","indicator":"warning","indicator":"info","indicator":"critical",'
    b'"detail":"**","source":{"label":"Airway CDS","url":"https://doi.org/10.","topic":{"system":'
    b'"urn:airway-cds:topic","code":"StableCopd","display":"COPD"}},"overrideReasons":[{"system":'
    b'"urn:airway-cds:override","code":"already-addressed","display":"Already addressed"},'
    b'{"system":"urn:airway-cds:override","code":"not-applicable","display":"Does not apply to '
    b'this patient"},{"system":"urn:airway-cds:override","code":"data-wrong","display":"The chart '
    b'data is wrong"},{"system":"urn:airway-cds:override","code":"patient-declined","display":'
    b'"The patient declined"},{"system":"urn:airway-cds:override","code":"not-now","display":"Not '
    b'a priority now"}],"suggestions":[{"uuid":"","label":"Refer to pulmonary rehabilitation",'
    b'"actions":[{"type":"create","description":"","resource":{"resourceType":"ServiceRequest",'
    b'"status":"draft","intent":"proposal","code":{"coding":[{"system":"http://snomed.info/sct",'
    b'"code":"","display":""}],"text":""},"subject":{"reference":"Patient/"},"encounter":'
    b'{"reference":"Encounter/"}}}]}],"selectionBehavior":"any","extension":{"airway-cds.alert":'
    b'{"rule":"","finding":"","action":"","findings":[]},"airway-cds.advice":[{"rule":"gap-"}],'
    b'"airway-cds.assessments":[{"instrument":"","status":"insufficient","status":"unsettled",'
    b'"status":"settled","score":{"min":0,"max":1},"risk":{"min":0.,"max":0.},"bands":["low",'
    b'"middle","high"],"outputs":{},"missing":["six_minute_walk","five_sit_to_stand","mmrc",'
    b'"fev1_percent_predicted","moderate_exacerbations","current_smoker","eosinophils"],"inputs":'
    b'{"copd_admissions":{"value":0,"assumed":"no record","unit":"years","source":["Observation/'
    b'","MedicationRequest/","QuestionnaireResponse/"],"date":"20"}},"assumed_absent":[],"caveat":'
    b'"The risk of exacerbation in the last 12 months, and the hospital admission for asthma"}]}}'
    b'{"readers":[],"facts":{"deceased":{"value":false},"airway_illness":{"value":true,"source":'
    b'["Condition/"],"date":"20"},"age":{"value":{"low":0.0,"high":null},"source":["Patient/"]},'
    b'"sex":{"value":"female"},"series":[{"minutes_ago":0.0}]},"beneath":{},"name":"","born":"19",'
    b'"visit":"Encounter/","pinned_at":"20","topic":"stable-copd","taken_at":1'
)


def pack(documents: Iterable[str]) -> bytes:
    """Each is compact JSON, and so has no line break."""
    packer = zlib.compressobj(zdict=_COMMON)
    return packer.compress("\n".join(documents).encode()) + packer.flush()


def unpack(packed: bytes) -> list[str]:
    return text_of(zlib.decompressobj(zdict=_COMMON).decompress(packed)).split("\n")
