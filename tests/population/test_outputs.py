import csv
import io
import json
import re
import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from cds.population import progress
from tests.support.charts import AT_TEXT, asthma_attack, copd_patient, person
from tests.support.exports import (
    admitted_twice,
    append,
    many_charts,
    ndjson,
    resources_of,
    run,
    worklist,
    write_export,
)
from tests.support.processes import CDS, wait_until


@pytest.fixture
def only_esex(write):
    """Other instruments would share its card."""
    from cds.registry import all_instruments

    others = [name for name in all_instruments() if name != "esex"]
    return "--config", write("site.yaml", {"disabled_instruments": others})


def test_the_worklist_has_the_highest_risk_first_with_an_action_and_a_question(cds, only_esex):
    charts = [
        copd_patient(400, 10, patient_id="a-low"),
        copd_patient(None, 10, patient_id="b-open"),
        admitted_twice("c-middle"),
        copd_patient(300, 30, patient_id="d-middle-higher"),
        copd_patient(200, 30, patient_id="e-high"),
        asthma_attack(200, spo2=85, patient_id="f-hypoxic"),
        person(patient_id="g-well"),
    ]
    found = worklist(cds, charts, *only_esex)
    assert [row["patient"][0] for row in found] == list("fedcba")
    assert [row["risk_min"] for row in found] == ["", "0.769", "0.433", "0.148", "0.009", "0.009"]
    assert [row["missing_input"] for row in found[3:]] == ["eosinophils", "six_minute_walk", "mmrc"]
    assert [row["priority"] for row in found[:2]] == ["urgent", "act early"]
    assert all(row["action"] for row in found)


def test_a_patient_whose_diagnoses_could_not_be_read_is_listed_for_review(cds):
    export = write_export([person(age=70)])
    append(export / "Condition.ndjson", b"oops\n")
    (row,) = csv.DictReader(io.StringIO(run(cds, export, out="w.csv")[0]))
    assert row["priority"] == "not yet known"
    assert "Condition.ndjson line 1" in row["incomplete"]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(1)", "\t=1", "\r\n=1", 'x";=1'])
def test_a_charts_text_stays_text_in_a_spreadsheet(cds, only_esex, text):
    chart = admitted_twice("-1")
    chart.patient["name"] = [{"text": text}]
    (row,) = worklist(cds, [chart], *only_esex)
    assert row["patient"] == "'-1" and text[-1] in row["name"]
    assert not any(re.search(r"(^|;)\s*[=+@-]", cell) for cell in row.values())


def test_risk_assessments_are_valid_fhir_with_percentages_and_sources(cds):
    from fhir.resources.R4B.riskassessment import RiskAssessment

    charts = [admitted_twice("a"), copd_patient(None, 10, patient_id="b"), *many_charts(5)]
    run(cds, write_export(charts), "--risk-assessments", "risks.ndjson")
    resources = list(map(json.loads, Path("risks.ndjson").read_text().splitlines()))
    assert len({RiskAssessment.model_validate(each).id for each in resources}) == len(resources)
    first, second, *_ = (r for r in resources if r["method"]["coding"][0]["code"] == "esex")
    assert (first["status"], first["prediction"][0]["probabilityDecimal"]) == ("final", 14.8)
    assert {"reference": "Encounter/a-4"} in first["basis"]
    ends = second["prediction"][0]["probabilityRange"]
    assert (second["status"], ends["low"]["value"], ends["high"]["value"]) == (
        "preliminary",
        0.9,
        14.8,
    )


def test_the_summary_counts_patients_names_none_and_loads_nothing(cds, only_esex):
    export = write_export([*(admitted_twice(f"secret{n}") for n in range(3)), person()])
    append(export / "<b>.ndjson", b'{"resourceType":"Procedure"\n')
    page, _ = run(cds, export, *only_esex, out="summary.html")
    assert "Patients scored<b>4<" in page and "Need action<b>3<" in page
    assert "<svg" in page and "&lt;b&gt;.ndjson" in page
    assert not re.search("secret|<script|https?:", page)


def test_population_needs_no_extra():
    blocked = ("numpy", "matplotlib", "sklearn", "statsmodels", "dask", "distributed")
    code = (
        f"import sys; sys.modules.update(dict.fromkeys({blocked})); import cds.cli; cds.cli.main()"
    )
    words = [
        sys.executable,
        "-c",
        code,
        "population",
        write_export(many_charts(5)),
        "--out",
        "s.html",
    ]
    subprocess.run(words, check=True, capture_output=True)
    assert "Patients scored<b>5<" in Path("s.html").read_text()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("export", "give --out"),
        ("--out a.csv", "or else --fhir"),
        ("export --out a.xlsx", "must end in"),
        ("export --out a.csv --out b.csv", "repeats"),
        ("export --out nowhere/a.csv", "cannot be written"),
        ("export --out export/Patient.ndjson", "part of the export"),
        ("export --out a.csv --work-dir nowhere", "not a folder"),
        ("export --out a.csv --scheduler tcp://127.0.0.1:1", "pip install -e '.[cluster]'"),
        ("absent.ndjson --out a.csv", "no such file"),
    ],
)
def test_a_mistaken_command_names_its_cause(cds, monkeypatch, words, cause):
    monkeypatch.setitem(sys.modules, "distributed", None)
    before = (write_export([admitted_twice("a")]) / "Patient.ndjson").read_bytes()
    done = cds("population", *words.split())
    assert done.exit_code == 2 and cause in done.stderr
    assert not Path("a.csv").exists() and Path("export/Patient.ndjson").read_bytes() == before


def test_an_output_in_the_exports_folder_can_be_written_again_and_is_private(cds):
    export = write_export([admitted_twice("a")])
    words = (export, "--risk-assessments", "export/risks.ndjson")
    assert run(cds, *words, out="export/out.ndjson") == run(cds, *words, out="export/out.ndjson")
    assert stat.S_IMODE(Path("export/out.ndjson").stat().st_mode) == 0o600


def test_progress_is_shown_in_a_log(cds, monkeypatch):
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN_LINES", 0)
    messages = run(cds, write_export([admitted_twice("a")]))[1]
    assert "Reading: 100%" in messages and "Scoring: 100%" in messages


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_run_leaves_nothing_behind(write, spill_folder, stop):
    template = ndjson(resources_of([admitted_twice("NAME")]))
    write("all.ndjson", b"".join(template.replace(b"NAME", b"%d" % n) for n in range(10_000)))
    words = [*CDS, "population", "all.ndjson", "--at", AT_TEXT, "--out", "w.csv", "--workers", "2"]

    def as_in_a_terminal():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(words, stderr=subprocess.PIPE, preexec_fn=as_in_a_terminal) as process:
        spilled = wait_until(lambda: next(spill_folder.glob("*/*"), None))
        modes = [stat.S_IMODE(path.stat().st_mode) for path in (spilled.parent, spilled)]
        process.send_signal(stop)
        assert b"Traceback" not in process.stderr.read()
    assert modes == [0o700, 0o600]
    assert process.returncode == 128 + stop
    assert not Path("w.csv").exists() and not list(spill_folder.iterdir())
