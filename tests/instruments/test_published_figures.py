"""Every figure that a card or its evidence can show, against its source and never the code.

The vectors, `test_core_instruments.py` and the tests of each rule pin the other cut-offs.
"""

import re
from math import exp, log

import pytest

from cds.instruments.bap_65 import VENTILATION
from cds.instruments.chop import COHORTS
from cds.instruments.gli import COEFFICIENTS
from cds.registry import all_rules, find_instrument
from cds.scoring import Advice, Choice, Excludes, Fact, Instrument, KnownFacts, Needs
from cds.scoring.products import Product

NAMES = r"FEV1|SpO2|MEF50|FiO2|Pa?C?O2|BAP-65|[Aa]lpha-1|anti-IL-5|PCV(13|15|20|21)|PPSV23"
STABLE = "no exacerbation in the last 14 days"  # this project's rule
# Every phrase with a figure in it, separated by bars.
WORDING = {
    "act": "age 12|last 4 weeks|change of 3 points|At 20 to 25|At 16 to 19|At 15 or less",
    "ado": f"from age 40|within 3 years|{STABLE}",
    "api": "Age 3 or under|ages 6 and 13|at age 7|40% (stringent)|26% (loose)|The 59%|the 76%",
    "asthma-or-copd": "From age 18|last 12 months|478 referrals|AUC 0.93",
    "bap-65": "Over age 40|over 25% of class 5|class 1|class 2|class 3|class 4|class 5",
    "bode": f"within 4 years|7 or more is a listing|Chest 2018;153:697|{STABLE}",
    "bronchodilator-response": "ERS/ATS 2022|2022 rule needs a rise of over 10% of predicted|"
    "2005 rule, 12% of the first value and 200 mL|the 2005 rule|last 24 months",
    "caps": "Age 1 to 5|last 12 months|at age 6|438 children|AUC 0.73",
    "chop": "Age 18 to 54|AUC 0.72; 0.65 in validation",
    "decaf": "From age 35|10 pack-years|FEV1/FVC of 0.70 or more|2016 validation|score of 6",
    "dose": f"within 5 years|ages 34 to 75|{STABLE}",
    "esex": "age 40 to 80|3+ admissions within 3 years|122 Spanish|89% men, 20 events, AUC 0.91|"
    "FEV1 of 80% predicted or more|FEV1/FVC of 0.70 or more|last 90 days|last 4 months",
    "gina-control": "from age 6",
    "gold": f"FEV1/FVC is 0.70 or more|2026 report|{STABLE}",
    "mapi": "Age 3 or under|last 12 months|17% to 19%|Chang 2013|NAEPP 2007|at age 6 to 11|"
    "72% of unselected|90% of high-risk",
    "parc": "Age 1 to 3|last 12 months|in 5 years|Leicester cohort (AUC 0.74)|"
    "140 German children (AUC 0.83)|2,690 in ALSPAC (AUC 0.77)",
    "pram": "Age 2 to 17|GINA 2026",
    "spirometry": "Age 3 to 95|24 months|under -1.645|GLI Global 2022|ERS/ATS 2022",
    "asthma-safety": "under 6: within 12 months",
    "after-copd-admission": "for 90 days",
    "asthma-step": "from age 6",
    "attack-follow-up": "up to 30 days",
    "preschool-review": "under 6|Under 6|in 12 months",
    "saba-only": "from age 6",
    "saba-3": "from age 6|canisters: 3 to 11|200 doses",
    "saba-12": "from age 6|canisters: at least 12|200 doses",
    "gap-pneumococcal": "from age 19",
    "gap-rsv": "from age 50",
}
QUESTIONS = (
    "12 months|last 4 weeks|age 12 and over|attack or stay in the last 3 months|"
    "within 3 months of the test|above 0.35 kU/L|divide by 0.357|50 cells/µL is 0.05|"
    "Glasgow coma score under 14|1 to 4, can leave|5a, cannot|5b, cannot|50, not 0.5|0.6, not 60|"
    "From 0 (only on hard exercise) to 4|within 30 days of discharge|course within 14 days|"
    "exacerbation in the last 90 days|heart disease in the last 4 months|2023 to 2025|2026|"
    "stay in the last 90 days|stepped up in the last 90 days|"
    "within 4 weeks of systemic steroids|within 14 days of the last"
)


def assert_figures_are(phrases, texts):
    text = "\n".join(texts)
    for phrase in sorted(filter(None, phrases.split("|")), key=len, reverse=True):
        text, times = re.subn(rf"(?<![\d.]){re.escape(phrase)}(?![.,]?\d)", "", text)
        assert times, phrase
    assert not re.findall(r".*\d.*", re.sub(NAMES, "", text))


def scored(name, typed):
    instrument = find_instrument(name)
    facts = instrument.parse(dict(each.split("=") for each in typed.split()))
    return instrument.worded(instrument.calculate(facts))


@pytest.mark.parametrize("name", all_rules())
def test_a_rules_wording_has_its_sources_figures_and_no_others(name):
    it = all_rules()[name]
    texts = [it.title, it.population, it.limits, it.caveat]
    texts += [each.otherwise if isinstance(each, Needs) else each.label for each in it.criteria]
    if isinstance(it, Instrument):
        texts += [it.outcome, it.brief_caveat or ""]
        texts += [text for band in it.bands for text in (band.label, band.action, band.advice)]
    assert_figures_are(WORDING.get(name, ""), texts)


def test_the_questions_have_their_sources_figures_and_no_others():
    inputs = {each for it in all_rules().values() for each in it.chart_inputs}
    texts = [text for e in inputs for text in (e.label, e.prompt, e.question, e.how)]
    texts += [text for e in inputs if isinstance(e, Choice) for text in e.options.values()]
    assert_figures_are(QUESTIONS, texts)


@pytest.mark.parametrize(
    ("name", "ages", "out_of", "excluded"),
    [
        ("act", "at least 12", 25, []),
        ("ado", "at least 40", 14, []),
        ("api", "0 to 3", None, []),
        ("asthma-or-copd", "at least 18", None, []),
        ("bap-65", "at least 41", 3, []),
        ("bode", "at least 0", 10, []),
        ("bronchodilator-response", "at least 0", None, []),
        ("caps", "1 to 5", 11, []),
        ("chop", "18 to 54", None, []),
        ("decaf", "at least 35", 6, ["at least 0.7", "under 10"]),
        ("dose", "at least 0", 8, []),
        ("esex", "40 to 80", 6, ["at least 80", "at least 0.7"]),
        ("gina-control", "at least 6", 4, []),
        ("gold", "at least 0", None, []),
        ("mapi", "0 to 3", None, []),
        ("parc", "1 to 3", 15, []),
        ("pram", "2 to 17", 12, []),
    ],
)
def test_the_population_and_the_greatest_score(name, ages, out_of, excluded):
    it = find_instrument(name)
    limits = [str(e.span) for e in it.criteria if isinstance(e, Excludes) and e.span]
    assert (str(it.ages), it.out_of, limits) == (ages, out_of, excluded)


@pytest.mark.parametrize(
    ("name", "percents"),
    [
        ("ado", "0.7 1.0 1.6 2.3 3.4 4.9 7.2 10.3 14.5 20.1 27.2 35.7 45.1 55.0 64.5"),
        ("decaf", "0 1.5 5.4 15.3 31.0 40.5 50"),
        ("parc", "5 8 11 15 21 28 36 45 55 64 72 79 85 89 92 95"),
    ],
)
def test_the_risk_at_every_score(name, percents):
    risks = [100 * outcome.risk for outcome in find_instrument(name).rule.table.values()]
    assert risks == pytest.approx([float(each) for each in percents.split()])


def test_bap_65s_rates_of_ventilation():
    assert [100 * rate for rate in VENTILATION] == pytest.approx([0.3, 0.2, 1.2, 5.5, 12.4])


@pytest.mark.parametrize(
    ("sex", "intercept", "slopes"),
    [
        ("female", 1.29, (3.56, -5.87, 2.02, 5.00, -2.56)),
        ("male", -1.23, (5.45, -8.14, 0.64, 2.87, 1.31)),
    ],
)
@pytest.mark.parametrize(
    ("chance", "band"),
    [(0.199, "copd"), (0.201, "indeterminate"), (0.799, "indeterminate"), (0.801, "asthma")],
)
def test_the_equation_of_asthma_or_copd_and_its_bands(sex, intercept, slopes, chance, band):
    others = {"alveolar_volume": 5, "post_bd_mef50": 2, "post_bd_vc": 3, "post_bd_pef": 6}
    rest = sum(b * log(value) for b, value in zip(slopes[1:], others.values(), strict=True))
    tlco = exp((log(chance / (1 - chance)) - intercept - rest) / slopes[0])
    typed = " ".join(f"{name}={value}" for name, value in others.items())
    got = scored("asthma-or-copd", f"sex={sex} tlco={tlco} {typed}").assessment
    assert (got.risk.min, got.lowest_band.id) == (pytest.approx(chance), band)


CALM = "bun=10 altered_mental_status=no"
NEVER = "sex=female ever_admitted_for_asthma=no"
BEFORE = "sex=female ever_admitted_for_asthma=yes"
LABOURED = "suprasternal_retraction=yes scalene_contraction=yes air_entry=minimal-or-absent"
NO_ALLERGY = (
    "ige_cat_dog_mite=no family_asthma_or_allergy=no wheeze_disturbs_sleep=no "
    "wheeze_without_cold=no"
)
OBSTRUCTED = "fev1_fvc_post=0.6 copd_admissions=0 copd_moderate_exacerbations"
SAME_FVC = "fvc_pre=4 fvc_post=4 fvc_predicted=4"


def said(name, typed):
    score = scored(name, typed)
    return "\n".join(
        [
            score.headline,
            score.finding,
            score.action,
            score.instruction,
            score.risk_text,
            *score.remarks,
        ]
    )


@pytest.mark.parametrize(
    ("name", "typed", "words"),
    [
        ("api", "ever_wheezed=no wheeze_attacks=1 eczema=yes", "Index loose positive"),
        ("bap-65", f"{CALM} heart_rate=80 age=60", "Ventilation within 48 hours: 0.3%."),
        ("bap-65", f"{CALM} age=70", "Ventilation within 48 hours: 0.2% to 1%."),
        ("bap-65", "bun=30 altered_mental_status=yes heart_rate=120", "48 hours: 12%."),
        ("bode", "bmi=25 fev1_percent_predicted=70 mmrc=3 six_minute_walk=350", "2/10: low risk"),
        ("bode", "bmi=25 fev1_percent_predicted=70 mmrc=0 six_minute_walk=150", "2/10: low risk"),
        ("caps", f"age=2 {NO_ALLERGY}", "ages 2 to 4 are uncertain"),
        ("caps", f"age=4 {NO_ALLERGY}", "ages 2 to 4 are uncertain"),
        ("chop", f"{NEVER} first_peak_flow=200 room_air_spo2=95", "in validation, 11% of 488"),
        ("chop", f"{BEFORE} first_peak_flow=300", "11 of 97; in validation, 7% of 75"),
        ("chop", "sex=male first_peak_flow=400 room_air_spo2=95", "In validation, 7% to 11%"),
        ("decaf", "emrcd=5a consolidation=no", "death in hospital: 2% to 31%"),
        ("decaf", "emrcd=1-4", "from no deaths observed to 31%"),
        ("esex", "copd_admissions=1 six_minute_walk=350 five_sit_to_stand=15", "Admitted this"),
        ("gold", f"{OBSTRUCTED}=2", "eosinophils reach about 300/µL"),
        ("gold", f"{OBSTRUCTED}=2", "GOLD: group E"),
        ("gold", f"{OBSTRUCTED}=0 mmrc=0 fev1_percent_predicted=80", "grade 1: group A\n"),
        ("gold", f"{OBSTRUCTED}=0 cat_total=0 fev1_percent_predicted=80", "1: group A\n"),
        ("pram", f"{LABOURED} wheeze_on_exam=inspiratory room_air_spo2=91", "11 or 12 is life-"),
        (
            "bronchodilator-response",
            f"fev1_pre=2 fev1_post=2.24 fev1_predicted=3 {SAME_FVC}",
            "FEV1 +240 mL, FVC +0 mL.\n2022 rule not met; 2005 rule met.",
        ),
        (
            "bronchodilator-response",
            f"fev1_pre=5 fev1_post=5.599 fev1_predicted=5 {SAME_FVC}",
            "FEV1 +599 mL, FVC +0 mL.\n2022 rule met; 2005 rule not met.",
        ),
        (
            "spirometry",
            "age=40 sex=male height=175 fev1=2.9388 fvc=4.8",
            "FEV1 is 76.6% of predicted",  # of 3.8355 L, as in the worked example
        ),
    ],
)
def test_the_figures_in_a_results_own_words(name, typed, words):
    assert words in said(name, typed)


@pytest.mark.parametrize(
    ("name", "typed", "words"),
    [
        ("caps", f"age=1 {NO_ALLERGY}", "uncertain"),
        ("caps", f"age=5 {NO_ALLERGY}", "uncertain"),
        ("pram", f"{LABOURED} wheeze_on_exam=inspiratory room_air_spo2=92", "life-threatening"),
    ],
)
def test_a_remark_stops_at_its_limit(name, typed, words):
    assert words not in said(name, typed)


def test_chops_counts_in_both_cohorts():
    derivation = [(84, 957), (11, 97), (12, 92), (50, 195), (44, 171), (20, 73), (114, 240)]
    validation = [(55, 488), (5, 75), (27, 117), (49, 223), (30, 70), (14, 65), (96, 297)]
    assert list(COHORTS.values()) == list(zip(derivation, validation, strict=True))


@pytest.mark.parametrize(
    "row",
    [
        "male fev1 -11.399108 2.462664 -0.011394 -2.256278 0.080729 1.22703 0",
        "male fvc -12.629131 2.727421 0.009174 -2.195595 0.068466 0.9346 0",
        "male ratio 1.022608 -0.218592 -0.027586 -2.882025 0.068889 3.8243 -0.3328",
        "female fev1 -10.901689 2.385928 -0.076386 -2.364047 0.129402 1.21388 0",
        "female fvc -12.055901 2.621579 -0.035975 -2.310148 0.120428 0.899 0",
        "female ratio 0.9189568 -0.1840671 -0.0461306 -3.171582 0.144358 6.649 -0.992",
    ],
)
def test_gli_globals_coefficients_to_the_last_digit(row):
    sex, measure, *published = row.split()
    assert COEFFICIENTS[sex, measure] == tuple(map(float, published))


def taking(*classes):
    return Fact("none", products=(Product(("a drug",), classes),))


TRIPLE = {"copd": True, "regimen": taking("ics", "laba", "lama"), "copd_admissions": 0}
FLARING = TRIPLE | {"copd_moderate_exacerbations": 1}
BRONCHITIC = FLARING | {"chronic_bronchitis": True, "ever_admitted_for_copd": True}
ASTHMA = {"asthma": True, "age": 30}
RELIEVER = ASTHMA | {"regimen": taking("saba")}
ATTACK = ASTHMA | {"unreviewed_attack": True, "asthma_attack": True}
EOSINOPHILIC, FEW_EOSINOPHILS = FLARING | {"eosinophils": 300}, TRIPLE | {"eosinophils": 50}
ADMITTED = {"recent_copd_admission": True}
SMALL = {"asthma": True, "age": 5, "severe_wheeze_episodes": 1}
CALM_SINCE = {
    "step_up": Fact(True, date="2025-01-01"),
    "asthma_attacks_since_step_up": 0,
    "copd_admissions_since_step_up": 0,
    "copd_moderate_exacerbations_since_step_up": 0,
    "act_total": 22,
    "mmrc": 0,
}
ON_ICS, ON_TRIPLE = ASTHMA | CALM_SINCE | {"regimen": taking("ics")}, TRIPLE | CALM_SINCE


def advised(name, given):
    facts = {key: each if isinstance(each, Fact) else Fact(each) for key, each in given.items()}
    it = all_rules()[name].apply(KnownFacts(facts))
    if not isinstance(it, Advice):
        return ""
    return f"{it.urgency.indicator}: {it.finding}. {it.action}. {it.instruction}"


@pytest.mark.parametrize(
    ("name", "given", "key", "inside", "outside", "words"),
    [
        ("asthma-refer", ASTHMA, "asthma_admissions", 1, 0, "warning: 1 admission in 12 months"),
        ("asthma-refer", ASTHMA, "asthma_emergency_visits", 2, 1, "emergency visits in 12 months"),
        ("asthma-step", RELIEVER, "age", 6, 5, "Start an inhaled steroid"),
        ("asthma-step", RELIEVER, "age", 11, 12, "with each reliever dose"),
        ("asthma-step", RELIEVER, "asthma_attacks", 1, 0, "1 attack in 12 months"),
        ("asthma-step", ON_ICS, "asthma_attacks", 1, 0, "1 attack in 12 months, now on"),
        ("attack-follow-up", ATTACK, "age", 18, 17, "in 2 to 7 days"),
        ("attack-follow-up", ATTACK, "age", 17, 18, "in 2 to 5 days"),
        ("attack-follow-up", ATTACK, "age", 12, 11, "ICS-formoterol"),
        ("preschool-review", SMALL, "age", 5, 6, "info: 1 attack in 12 months"),
        ("preschool-review", SMALL, "severe_wheeze_episodes", 2, 1, "warning"),
        ("copd-step", BRONCHITIC, "fev1_percent_predicted", 49.9, 50, "roflumilast"),
        ("copd-step", EOSINOPHILIC, "copd_moderate_exacerbations", 2, 1, "mepolizumab"),
        ("copd-step", EOSINOPHILIC, "copd_admissions", 1, 0, "mepolizumab"),
        ("copd-step", ON_TRIPLE, "copd_moderate_exacerbations", 1, 0, "in 12 months, now on"),
        ("saba-only", RELIEVER, "age", 6, 5, "info"),
        ("saba-only", RELIEVER, "saba_canisters", 3, 2, "warning"),
        ("saba-only", RELIEVER, "asthma_attacks", 1, 0, "1 attack in 12 months"),
        ("saba-3", RELIEVER, "saba_canisters", 3, 2, "canisters dispensed in 12 months"),
        ("saba-3", RELIEVER, "saba_canisters", 11, 12, "info"),
        ("saba-12", RELIEVER, "saba_canisters", 12, 11, "warning"),
        ("ocs-repeated", ASTHMA, "oral_steroid_courses", 2, 1, "steroid courses in 12 months"),
        ("ics-pneumonia", FEW_EOSINOPHILS, "pneumonias", 2, 1, "pneumonias in 12 months"),
        ("ics-pneumonia", FEW_EOSINOPHILS, "pneumonia_admissions", 1, 0, "the last 12 months"),
        ("gap-smoking", TRIPLE, "current_smoker", True, False, "help to stop in 12 months"),
        ("gap-rehab", TRIPLE, "mmrc", 2, 1, "pulmonary rehab"),
        ("gap-oxygen", TRIPLE, "stable_spo2", 92.0, 92.1, "blood gas"),
        ("gap-influenza", TRIPLE, "influenza_vaccinated", False, True, "vaccine in 12 months"),
        ("gap-pneumococcal", TRIPLE, "age", 19, 18, "PCV20 or PCV21"),
        ("gap-rsv", TRIPLE, "age", 50, 49, "RSV"),
        ("after-copd-admission", ADMITTED, "age", 80, 81, "after 90 stable days"),
    ],
)
def test_advice_turns_at_its_limit(name, given, key, inside, outside, words):
    assert words in advised(name, given | {key: inside})
    assert words not in advised(name, given | {key: outside})
