"""A line that cannot be read is reported, and is never taken for the lack of a record."""

import gzip
import json
from pathlib import Path

import pytest

from cds.population import faults, pieces
from tests.support.charts import copd_patient
from tests.support.exports import (
    admitted_twice,
    append,
    by_type,
    esex,
    many_charts,
    ndjson,
    resources_of,
    rows,
    run,
    write_export,
)
from tests.support.fhir_server import outcome

STAY = b'{"resourceType":"Encounter","id":"x","subject":{"reference":"Patient/a"},"class":{"co'


@pytest.fixture
def export():
    """Two patients who score 0, beside one with two stays."""
    return write_export([*(copd_patient(400, 10, 70, name) for name in "ab"), admitted_twice("z")])


def left_open(text):
    return {name for name, row in rows(text).items() if row.get("gaps")}


@pytest.mark.parametrize(
    ("file", "line", "affected"),
    [
        ("Encounter", STAY, "a"),
        ("Encounter", b'{"resourceType":"Encounter","subject":"Patient/a"}', "a"),
        ("Encounter", STAY + b'de":"\xe9"}}', "a"),
        ("Encounter", b'{"id":"x","subject":{"reference":"Patient/a"}}', "a"),
        ("Encounter", STAY.replace(b"Enc", b"enc") + b'de":"IMP"}}', "a"),
        ("Encounter", STAY.replace(b"Encounter", b"ENCOUNTER") + b'de":"IMP"}}', "a"),
        ("Encounter", STAY + STAY.replace(b"/a", b"/b"), "ab"),
        ("Encounter", STAY[:30] + STAY, "abz"),
        ("Encounter", STAY[: STAY.index(b'"}')], "abz"),
        ("Encounter", b"not json", "abz"),
        ("Encounter", b'{"resourceType":"Encounter","id":"x","class":{"code":"IMP"}}', "abz"),
        ("Encounter", b"[1]", "abz"),
        ("Encounter", b'{"error":"timeout"}', "abz"),
        ("Encounter", b"[" * 100_000, "abz"),
        ("mixed", b"\0\0\0", "abz"),
        ("errors", json.dumps(outcome()).encode(), "abz"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_bad_line_is_reported_and_opens_the_scores_that_it_could_raise(
    cds, export, file, line, affected
):
    append(export / f"{file}.ndjson", line + b"\n")
    text, messages = run(cds, export)
    assert f"{file}.ndjson: line {3 if file == 'Encounter' else 1}: " in messages
    assert left_open(text) == set(affected)
    assert esex(rows(text)["a"])["score"]["max"] >= 2
    assert "Patient/a" not in messages


def test_a_bad_line_of_a_type_that_is_not_read_affects_nobody(cds, export):
    append(export / "Claim.ndjson", b'{"resourceType":"Claim"}\n{"resou\n')
    append(export / "notes.ndjson", ndjson([outcome("information", "informational")]))
    text, messages = run(cds, export)
    assert "Claim.ndjson: line 2" in messages
    assert not left_open(text)


def test_a_lost_observation_may_be_newer_than_the_one_that_was_read(cds, export):
    append(export / "Observation.ndjson", STAY.replace(b"Encounter", b"Observation") + b"\n")
    scored = rows(run(cds, export)[0])
    assert esex(scored["a"])["score"] == {"min": 0, "max": 4}
    assert esex(scored["b"])["score"] == {"min": 0, "max": 0}


def test_a_value_that_cannot_be_held_costs_only_its_own_chart(cds, export):
    append(export / "Encounter.ndjson", STAY + b'de":"IMP"},"status":1e999}\n')
    assert left_open(run(cds, export)[0]) == {"a"}


def test_a_patient_whose_own_line_is_bad_stays_in_the_output(cds, export):
    path = export / "Patient.ndjson"
    path.write_bytes(path.read_bytes().replace(b'"a", "gender"', b'"a", "gender'))
    text, _ = run(cds, export)
    assert left_open(text) == {"a"}
    assert esex(rows(text)["a"])["status"] == "insufficient"


def test_a_file_that_ends_in_mid_line_may_have_lost_anyones_lines(cds, export):
    append(export / "Encounter.ndjson", STAY)
    text, messages = run(cds, export)
    assert "line 3: the file ends in the middle of a line" in messages
    assert left_open(text) == set("abz")


@pytest.mark.parametrize("workers", [1, 2])
def test_a_truncated_gzip_keeps_what_was_read_and_opens_every_count(cds, little_memory, workers):
    charts = [admitted_twice(f"p{n:02}") for n in range(60)]
    export = write_export(charts, zipped=True)
    packed = gzip.compress(by_type(charts)["Encounter"], compresslevel=0)
    (export / "Encounter.ndjson.gz").write_bytes(packed[: len(packed) // 2])
    text, messages = run(cds, export, "--workers", workers)
    assert "Encounter.ndjson.gz: line 60: the gzip file is cut short" in messages
    assert esex(rows(text)["p00"])["score"] == {"min": 2, "max": 2}
    assert esex(rows(text)["p59"])["score"] == {"min": 0, "max": 2}


def test_line_numbers_run_on_across_the_pieces_of_a_file(cds, write, little_memory):
    lines = ndjson(resources_of(many_charts(30))).splitlines(keepends=True)
    lines[76:76] = [b"\n", b"oops\n"]
    assert "all.ndjson: line 78: " in run(cds, write("all.ndjson", b"".join(lines)))[1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no Patient"),
        (b"<Patient/>\n", "line 1: it is not valid JSON"),
        (b"x\n" * 11, "more than 10 lines"),
        (b"x" * 5000, "a line is longer"),
        ('{"resourceType":"Patient","id":"a"}'.encode("utf-16"), "UTF-16"),
        (b'{"resourceType":"Patient","id":"a","name":[{"family":["X"]}]}', "DSTU2"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_is_no_export_is_refused_and_the_old_output_stays(
    cds, write, monkeypatch, content, cause
):
    monkeypatch.setattr(faults, "MAX_BAD_LINES", 10)
    monkeypatch.setattr(pieces, "MAX_BODY_BYTES", 4000)
    write("out.csv", "earlier")
    done = cds("population", write("in.ndjson", content), "--out", "out.csv")
    assert done.exit_code == 2 and cause in done.stderr
    assert Path("out.csv").read_text() == "earlier"
