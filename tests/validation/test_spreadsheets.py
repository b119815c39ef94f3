"""Cohorts as spreadsheets save them."""

import re

import pytest

from cds.errors import InputError
from cds.registry import find_instrument
from cds.validation.spreadsheet import read_cohort

HEADER = "name,copd_admissions,six_minute_walk,five_sit_to_stand,outcome\n"
CLEAN = HEADER + "Zoë,0,400,15.5,0\nAl,1,224.5,10,1\nBo,2,,25,1\nCy,0,350,15,0\n"
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
SAVED = {
    "semicolons and decimal commas": EUROPEAN,
    "quoted decimal commas": CLEAN.replace("15.5", '"15,5"'),
    "tabs in UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "a byte-order mark": re.sub(r"(?m)^\w+,", "", CLEAN).encode("utf-8-sig"),
    "Windows line ends": CLEAN.replace("\n", "\r\n").encode(),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "other case and spaces": CLEAN.upper().replace("_", " ").replace(",", " , "),
    "empty rows": CLEAN.replace("\n", "\n,,,,\n\n"),
    "a title": "sep=;\nOutcome, by score;;;;\n\n" + EUROPEAN,
    "yes and no": CLEAN.replace(",0\n", ",No\n").replace(",1\n", ",TRUE\n"),
    "formatted outcomes": EUROPEAN.replace(";0\n", ";0,00\n").replace(";1\n", ";1,00\n"),
    "exponents": CLEAN.replace("15.5", "1.55E+01").replace(",1\n", ",1.000e+00\n"),
    "empty columns": CLEAN.replace("\n", ",,\n"),
    "a word for missing": CLEAN.replace(",,", ",NA,"),
    "a cell of two lines": CLEAN.replace("Al,", '"Al,\nsenior",'),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_a_spreadsheet_saves_it_gives_the_same_cohort(write, form):
    cohort = read_cohort(write("saved.csv", SAVED[form]), find_instrument("esex"))
    found = sorted((case.prediction.score, case.event) for case in cohort.cases.elements())
    assert found == [((0, 0), False), ((1, 1), False), ((3, 3), True), ((4, 6), True)]
    assert not cohort.left_out


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "needs a header"),
        ("score,result\n1,1\n", "it has score, result"),
        ("score,outcome,Score\n1,1,2\n", "two columns named 'score'"),
        ("score,outcome\n", "no patient who can be analysed"),
        ("score,outcome\n1,0\n2,0\n", "no patient had the outcome"),
        ("score,outcome\n1,0\n\n2,maybe\n", "line 4: outcome: 'maybe'"),
        ("score,outcome\n1,2\n", "line 2: outcome: '2'"),
        ("score,outcome\n7,1\n", "not a score of ESEx, 0 to 6"),
        ("score,outcome\n2.5,1\n", "not a score"),
        ("score,outcome\n2-4,1\n", "give the inputs"),
        (CLEAN.replace("15.5", "15,5"), "line 2: it has more cells"),
        (CLEAN.replace("400", '"1,200"'), "ambiguous"),
        (CLEAN.replace("400", "4000"), "line 2: six_minute_walk"),
        (CLEAN.replace("Al", '"Al'), "a quotation mark"),
        ('score,outcome,note\n1,0,"5 ft\n2,1,x\n3,1,"y"\n', "a quotation mark"),
        (b"PK\x03\x04", "save its sheet as CSV"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused_with_the_cause(cds, write, content, cause):
    done = cds("validate", "esex", write("bad.csv", content))
    assert done.exit_code == 2
    assert "bad.csv" in done.stderr and cause in done.stderr


def test_a_misspelt_column_is_named(validate):
    report = validate("esex", CLEAN.replace("six_minute_walk", "walk"))
    assert any("six_minute_walk" in each for each in report["warnings"])
    assert "walk" in report["notes"][0]


def test_a_column_named_age_serves_an_instrument_with_an_age_of_its_own(tmp_path):
    path = tmp_path / "cohort.csv"
    path.write_text("age,sex,height,fev1,fvc,outcome\n60,m,175,2,3.5,1\n")
    assert read_cohort(path, find_instrument("spirometry")).warnings == []


def test_a_windows_code_page_is_refused_by_name(write):
    with pytest.raises(InputError, match="not UTF-8 text, at line 2; save it as CSV UTF-8"):
        read_cohort(write("saved.csv", CLEAN.encode("cp1252")), find_instrument("esex"))
