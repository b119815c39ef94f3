"""Running `cds population`: mistakes, progress, and stopping it."""

import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from cds.population import progress
from tests.support.charts import AT_TEXT
from tests.support.exports import (
    admitted_twice,
    many_charts,
    ndjson,
    resources_of,
    run,
    write_export,
)
from tests.support.processes import CDS, wait_until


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
