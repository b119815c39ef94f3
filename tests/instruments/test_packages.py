"""Rules from other packages, as the guide writes them now and as 0.1.0's guide did."""

import json
import os
import re
import subprocess
import sys
import tomllib

import pytest

from cds.demo.builder import loinc
from tests.support.charts import AT_TEXT, asthma_attack, copd_patient
from tests.support.paths import DATA, ROOT

GUIDES = {"now": ROOT / "docs/add-an-instrument.md", "0.1.0": DATA / "guide-0.1.0.md"}
MODULE, MAPPING = "airway_example/__init__.py", "airway_example/mapping.yaml"


class Package:
    """A guide's package, laid out as an installer would leave it."""

    def __init__(self, guide, write):
        self._write = write
        self.files = dict(re.findall(r"`([\w/.]+)`:\n\n```\w+\n(.*?)```", guide.read_text(), re.S))

    def change(self, old, new, name=MODULE):
        assert old in self.files[name]
        self.files[name] = self.files[name].replace(old, new)

    def python(self, *words):
        for name, text in self.files.items():
            self._write(name, text)
        project = tomllib.loads(self.files["pyproject.toml"])["project"]
        ((group, entries),) = project["entry-points"].items()
        lines = [f"[{group}]", *(f"{name} = {target}" for name, target in entries.items())]
        self._write("example-1.dist-info/entry_points.txt", "\n".join(lines))
        metadata = self._write("example-1.dist-info/METADATA", "Name: example\nVersion: 1\n")
        env = os.environ | {"PYTHONPATH": str(metadata.parent.parent), "COLUMNS": "100"}
        command = [sys.executable, "-B", *map(str, words)]
        return subprocess.run(command, env=env, capture_output=True, text=True, check=False)

    def cds(self, *words):
        return self.python("-m", "cds", *words)

    def score(self, chart, *options):
        return self.cds("score", self._write("c.json", chart.bundle()), "--at", AT_TEXT, *options)

    def cards(self, chart):
        script = (
            "import json, sys; from datetime import datetime; from cds.demo.ehr import *\n"
            f"service = LocalService(datetime.fromisoformat({AT_TEXT!r}))\n"
            f"chart = {chart.resources}\n"
            "call = hook_call('p1') | {'prefetch': prefetch(chart, service.templates)}\n"
            "json.dump(service.cards(call), sys.stdout)"
        )
        done = self.python("-c", script)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)


@pytest.fixture
def released(write):
    return Package(GUIDES["0.1.0"], write)


def breathing_at(rate, chart=None, code="9279-1"):
    chart = chart or copd_patient()
    chart.observe(loinc(code), rate, "/min", days=2)
    return chart


def example_in(done):
    assessments = json.loads(done.stdout)["assessments"]
    return next(each for each in assessments if each["instrument"] == "example")


@pytest.mark.parametrize("guide", GUIDES)
def test_an_instrument_from_another_package_is_a_full_citizen(guide, write):
    package = Package(GUIDES[guide], write)
    assert "fast breathing (Example 1/1)" in package.cards(breathing_at(26))[0]["summary"]
    typed = package.cds("calc", "example", "respiratory_rate=24", "--json")
    assert json.loads(typed.stdout)["bands"] == ["usual"]
    own_tests = package.python("-c", "import test_example as t; t.test_the_limit_is_over_24()")
    assert own_tests.returncode == 0, own_tests.stderr


def test_a_rule_with_a_topic_of_its_own_is_listed_gets_a_card_and_asks(write):
    package = Package(GUIDES["now"], write)
    assert re.search("snoring +Sleep", package.cds("instruments").stdout)
    chart = copd_patient()
    (asking,) = [c for c in package.cards(chart) if c["source"]["topic"]["code"] == "Sleep"]
    assert asking["extension"]["airway-cds.advice"][0]["missing"] == ["snores"]
    chart.answer("snoring", snores=True)
    assert package.cards(chart)[-1]["summary"] == "Sleep: snores. Ask about daytime sleepiness."


def test_a_package_may_use_our_names_and_neither_gets_the_others_codes(released, write):
    for name in (MODULE, MAPPING):
        released.change("respiratory_rate", "heart_rate", name)
    chart = breathing_at(70, breathing_at(20), code="8867-4")
    assert example_in(released.score(chart, "--json"))["inputs"]["heart_rate"]["value"] == 20
    code = {"system": "loinc", "code": "9303-9"}
    site = write("site.yaml", {"mappings": {"concepts": {"heart_rate": {"add_codes": [code]}}}})
    done = released.score(breathing_at(30, code="9303-9"), "--json", "--config", site)
    assert example_in(done)["bands"] == ["fast"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('id = "example"', 'id = "other"', "name it after the instrument's id"),
        ("INSTRUMENT = Example()", "INSTRUMENT = Example", "not an instance"),
        ("    subject =", "    subjects =", "does not declare subject"),
        ("from pathlib", "from absent", "cannot be loaded"),
        ('id="respiratory_rate"', 'id="heart_rate"', "inputs.heart_rate"),
        ('OTHERWISE: "fast"', 'OTHERWISE: "fsat"', "unknown band 'fsat'; did you mean 'fast'"),
        (
            'action="Review",',
            'action="Review", orders=("spirometri",),',
            "did you mean 'spirometry'",
        ),
    ],
)
def test_cds_check_names_a_faulty_package(released, old, new, message):
    released.change(old, new)
    done = released.cds("check")
    assert (done.returncode, "example" in done.stderr, message in done.stderr) == (2, True, True)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('OTHERWISE: "fast"', 'OTHERWISE: "fsat"'),
        ('action="Review",', 'action="Review", orders=("spirometri",),'),
        ("    out_of = 1", "    def remarks(self, assessment):\n        yield 1 / 0\n"),
    ],
)
def test_one_rules_failure_costs_only_that_rule_and_shows_as_a_gap(released, old, new):
    released.change(old, new)
    released.change("Topic.STABLE_COPD", "Topic.ACUTE_ASTHMA")
    released.change('(Needs(COPD, otherwise="no COPD diagnosis"),)', "()")
    chart = breathing_at(30, asthma_attack(spo2=84))
    card = released.cards(chart)[0]
    assert (card["indicator"], "SpO2 84%" in card["summary"]) == ("critical", True)
    assert "Example (the rule failed" in card["detail"]
    line = json.loads(released.score(chart, "--json").stdout)
    assert line["gaps"] == ["Example (the rule failed, so it was not applied)"]
    assert "example" not in [each["instrument"] for each in line["assessments"]]
