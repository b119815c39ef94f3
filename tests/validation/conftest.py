import json

import pytest

from tests.support.exports import load_default_site_once


@pytest.fixture(autouse=True)
def _one_site(monkeypatch):
    load_default_site_once(monkeypatch)


@pytest.fixture
def validate(cds, write):
    """The report for a CSV file's text."""

    def report(instrument, content, *words):
        done = cds("validate", instrument, write("cohort.csv", content), "--json", *words)
        assert done.exit_code == 0, done.output
        return json.loads(done.stdout)

    return report
