"""A range must equal brute force over the unknown inputs, for every table and tree."""

from itertools import product
from math import isfinite, prod

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from cds.scoring import AGE, Choice, Fact, KnownFacts, Number, Points, Span, Tree
from tests.support.charts import all_instruments

TABLES = [each for each in all_instruments().values() if isinstance(each.rule, Points | Tree)]
MOST_CASES = 400
every_table = pytest.mark.parametrize("instrument", TABLES, ids=lambda each: each.id)


def values_of(wanted, instrument):
    """Every option, or the numbers on and beside every threshold."""
    if not isinstance(wanted, Number):
        return list(wanted.options) if isinstance(wanted, Choice) else [True, False]
    allowed = wanted.plausible & instrument.ages if wanted is AGE else wanted.plausible
    item = next(item for item in instrument.rule.items if wanted in item.inputs)
    step = 1 if wanted.whole else 0.001
    ends = [end for row in (*item.rows, allowed) for end in (row.low, row.high) if isfinite(end)]
    near = {round(end + offset * step, 6) for end in ends for offset in (-1, 0, 1)}
    return sorted(float(value) for value in near if value in allowed)


@st.composite
def knowledge(draw, instrument):
    """For each input: what is told of it, and the values that this leaves open."""
    told, possible = {}, {}
    # An instrument that fills in an input by assumption does not treat it as unknown.
    inputs = draw(st.permutations(instrument.rule.inputs))
    for each in inputs:
        values = values_of(each, instrument)
        room = prod(map(len, possible.values())) * len(values) <= MOST_CASES
        state = draw(st.sampled_from(["known", "bounded", "unknown"] if room else ["known"]))
        if state == "unknown" and each not in instrument.required:
            possible[each.id] = values
        elif state == "bounded" and isinstance(each, Number):
            low, high = sorted(draw(st.sampled_from(values)) for _ in range(2))
            told[each.id] = Span(low, high).simplest()
            possible[each.id] = [value for value in values if low <= value <= high]
        else:
            told[each.id] = draw(st.sampled_from(values))
            possible[each.id] = [told[each.id]]
    return told, possible


def calculate(instrument, values):
    return instrument.calculate(KnownFacts({name: Fact(value) for name, value in values.items()}))


def assumes_nothing(assessment, told):
    inputs = all_instruments()[assessment.instrument_id].inputs
    return all(assessment.fact(each).value == told.get(each.id) for each in inputs)


def result(assessment):
    return assessment.scores, assessment.risk, assessment.bands


@every_table
@given(data=st.data())
def test_a_range_equals_brute_force(instrument, data):
    told, possible = data.draw(knowledge(instrument))
    got = calculate(instrument, told)
    assume(assumes_nothing(got, told))
    names = list(possible)
    cases = {
        case: calculate(instrument, dict(zip(names, case, strict=True)))
        for case in product(*possible.values())
    }
    assert got.scores == {score for each in cases.values() for score in each.scores}
    assert set(got.bands) == {band for each in cases.values() for band in each.bands}
    if all(each.risk for each in cases.values()):
        risks = [end for each in cases.values() for end in each.risk]
        assert got.risk == (min(risks), max(risks))

    def matters(place):
        seen = {}
        return any(
            seen.setdefault(case[:place] + case[place + 1 :], result(each)) != result(each)
            for case, each in cases.items()
        )

    worth_knowing = {name for place, name in enumerate(names) if matters(place)}
    assert {each.id for each in got.missing} == worth_knowing


@every_table
@given(data=st.data())
def test_learning_an_input_never_widens_a_range(instrument, data):
    told, possible = data.draw(knowledge(instrument))
    name = data.draw(st.sampled_from(sorted(possible)))
    learned = told | {name: data.draw(st.sampled_from(possible[name]))}
    before, after = calculate(instrument, told), calculate(instrument, learned)
    assume(assumes_nothing(before, told))
    assert after.scores <= before.scores
    assert set(after.bands) <= set(before.bands)
    assert set(after.missing) <= set(before.missing)
    if before.risk:
        assert before.risk.min <= after.risk.min <= after.risk.max <= before.risk.max


@given(data=st.data(), sex=st.sampled_from(["female", "male", None]))
def test_the_range_of_a_formula_is_reached_and_never_exceeded(data, sex):
    instrument = all_instruments()["asthma-or-copd"]
    pairs = {
        each.id: sorted(data.draw(st.floats(1, 9)) for _ in range(2))
        for each in instrument.required
    }
    got = calculate(
        instrument, {"sex": sex} | {n: Span(*pair).simplest() for n, pair in pairs.items()}
    )
    grid = product(
        [sex] if sex else ["female", "male"], *((a, (a + b) / 2, b) for a, b in pairs.values())
    )
    cases = [calculate(instrument, dict(zip(["sex", *pairs], each, strict=True))) for each in grid]
    risks = [each.risk.min for each in cases]
    assert got.risk == pytest.approx((min(risks), max(risks)))
    assert {each.bands[0] for each in cases} <= set(got.bands)


def bounded(data, grids):
    """For each input, a stretch of its grid."""
    ends = {n: sorted(data.draw(st.sampled_from(g)) for _ in range(2)) for n, g in grids.items()}
    told = {name: Span(*pair).simplest() for name, pair in ends.items()}
    within = [[v for v in grids[name] if low <= v <= high] for name, (low, high) in ends.items()]
    return told, [dict(zip(grids, case, strict=True)) for case in product(*within)]


def agrees_with_every_case(name, fixed, told, cases):
    instrument = all_instruments()[name]
    got = calculate(instrument, fixed | told)
    results = [calculate(instrument, fixed | case) for case in cases]
    scores = [each.score.min for each in results]
    assert got.score == (min(scores), max(scores))
    assert {each.bands[0] for each in results} <= set(got.bands)
    return got, {each.bands[0] for each in results}


@given(data=st.data())
def test_the_range_of_an_act_total_is_exact(data):
    told, cases = bounded(data, {"act_total": [float(total) for total in range(5, 26)]})
    got, bands = agrees_with_every_case("act", {}, told, cases)
    assert set(got.bands) == bands


@given(data=st.data(), sex=st.sampled_from(["female", "male"]))
def test_the_range_of_spirometry_holds_every_case(data, sex):
    grids = {
        "age_at_test": [19, 21, 23, 25],
        "height": [165, 170],
        "fev1": [2, 2.6, 3, 3.2],
        "fvc": [3.2, 3.6, 4.4],
    }
    told, cases = bounded(data, grids)
    instrument = all_instruments()["spirometry"]
    got = calculate(instrument, {"sex": sex} | told)
    for case in cases:
        exact = calculate(instrument, {"sex": sex} | case)
        assert got.score.min <= exact.score.min <= got.score.max
        assert exact.bands[0] in got.bands


@given(data=st.data(), fvc_post=st.sampled_from([3.0, 3.38, 3.5]))
def test_the_range_of_a_bronchodilator_response_is_exact(data, fvc_post):
    fixed = {"fvc_pre": 3.0, "fvc_post": fvc_post, "fvc_predicted": 4.0}
    grids = {
        "fev1_pre": [1.5, 1.6],
        "fev1_post": [round(1.6 + step / 20, 2) for step in range(8)],
        "fev1_predicted": [1.5, 2.0, 3.0],
    }
    got, bands = agrees_with_every_case("bronchodilator-response", fixed, *bounded(data, grids))
    assert set(got.bands) == bands
