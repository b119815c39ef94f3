"""A mistake in a command, in the site's policy or in a setting is named."""

import pytest

from cds.errors import InputError


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["calc", "essex"], "did you mean 'esex'"),
        (["calc", "esex", "six_min_walk=3"], "did you mean 'six_minute_walk'"),
        (["calc", "esex", "six_minute_walk"], "NAME=VALUE"),
        (["calc", "esex", "six_minute_walk=3500"], "not plausible"),
        (["calc", "esex", "six_minute_walk=nan"], "not a number"),
        (["calc", "esex", "six_minute_walk=900 ft"], "another unit"),
        (["calc", "esex", "copd_admissions=1.5"], "whole number"),
        (["calc", "esex", "copd_admissions=1", "copd_admissions=2"], "twice"),
        (["calc", "parc", "eczema=maybe"], "yes or no"),
        (["calc", "parc", "wheeze_breathless=often"], "never, sometimes, always"),
        (["calc", "act", "act_total=27"], "not plausible"),
        (["calc", "act", "act_total=19.5"], "whole number"),
        (["calc", "gold", "gold_edition=2019"], "one of 2025, 2026"),
        (["calc", "gold", "fev1_fvc_post=65"], "not plausible"),
        (["calc", "gold", "fev1_percent_predicted=0.5"], "not plausible"),
        (["calc", "spirometry", "height=1.75"], "not plausible"),
        (["calc", "inputs"], "unknown instrument"),
        (["score"], "give files"),
        (["score", "absent.json"], "absent.json: No such file"),
        (["score", "x.json", "--at", "03/04/2024"], "--at"),
        (["score", "x.json", "--config", "absent.yaml"], "absent.yaml"),
        (["score", "--fhir", "ftp://x", "--patient", "1"], "base URL"),
        (["serve"], "--no-auth"),
    ],
)
def test_bad_input_exits_2_and_names_the_cause(cds, words, message):
    done = cds(*words)
    assert done.exit_code == 2
    assert message in done.stderr


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"silent": ["stable-cpd"]}, "did you mean 'stable-copd'"),
        ({"silent": {"a": 1}}, "silent"),
        ({"disabled_rules": ["copd-safety"]}, "cannot be turned off"),
        ({"show_to": {"acute-asthma": {"users": ["Practitioner/1"]}}}, "not a routine topic"),
        ({"show_to": {"stable-copd": {}}}, "give users, specialties or visits"),
        ({"show_to": {"stable-copd": {"visits": ["inpatent"]}}}, "did you mean 'inpatient'"),
        ({"show_to": {"stable-copd": {"users": ["7"]}}}, "like Practitioner/7"),
        ({"rules": {"essex": {}}}, "did you mean 'esex'"),
        ({"rules": {"esex": {"advice": "Act"}}}, "low, middle or high"),
        ({"rules": {"esex": {"advice": {"hihg": "Act"}}}}, "did you mean 'high'"),
        ({"rules": {"esex": {"advice": {"high": " "}}}}, "plain text"),
        ({"rules": {"gap-rsv": {"advice": "a" * 301}}}, "at most 300"),
        ({"rules": {"esex": {"guideline": "javascript:alert(1)"}}}, "http or https"),
        ({"rules": {"act": {"risk": {"intercept": 0, "patients": 9}}}}, "gives no risk"),
        ({"rules": {"esex": {"risk": {"intercept": 0, "slope": -1, "patients": 9}}}}, "slope"),
        ({"rules": {"esex": {"risk": {"intercept": "nan", "patients": 9}}}}, "intercept"),
        ({"override_reasons": {"a b": "Words"}}, "letters, digits"),
    ],
)
def test_a_mistake_in_the_policy_is_named(cds, write, config, message):
    done = cds("check", write("site.yaml", config))
    assert (done.exit_code, message in done.stderr) == (2, True), done.stderr


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"gold_editon": 2025}, "did you mean 'gold_edition'"),
        ({"gold_edition": 2024}, "2025, 2026"),
    ],
)
def test_an_unknown_setting_stops_the_start(site_with, settings, message):
    with pytest.raises(InputError, match=f"site.yaml: settings.*{message}"):
        site_with(settings=settings)
