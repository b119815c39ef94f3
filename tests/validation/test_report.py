"""The page that `cds validate` writes, and the extra that it needs."""

import re
import sys
from pathlib import Path

from tests.validation.cohorts import VALIDATION, as_csv, patients


def test_the_report_has_three_curves_beside_the_published_figures(cds, write):
    done = cds(
        "validate", "chop", write("<i>.csv", as_csv(patients(VALIDATION))), "--out", "r.html"
    )
    page = Path("r.html").read_text()
    assert page.count("data:image/svg+xml") == 3 and "US derivation" in page
    assert "&lt;i&gt;.csv" in page and not re.search("<script|https?:", page)
    assert re.search(r"AUC +0\.649", done.stdout)


def test_without_the_extra_it_says_how_to_install_it(cds, monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn", None)
    done = cds("validate", "esex", "cohort.csv")
    assert done.exit_code == 2 and "pip install -e '.[validate]'" in done.stderr
