"""A mistake in the mappings is named, with its file and key, at start-up."""

import shutil

import pytest

from cds.errors import InputError
from cds.mapping import files
from cds.site import load_site


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (
            "inputs/esex.yaml",
            "within: 12 months",
            "withn: 12 months",
            "inputs.five_sit_to_stand: unknown key 'withn'; did you mean 'within'",
        ),
        (
            "inputs/esex.yaml",
            "12 months",
            "a year",
            "inputs.five_sit_to_stand.within: 'a year' is not a window",
        ),
        (
            "inputs/esex.yaml",
            "select: measurement",
            "select: measure",
            "did you mean 'measurement'",
        ),
        (
            "inputs/esex.yaml",
            "[cognitive_decline]",
            "[cognitive_declin]",
            "inputs.cognitive_decline: unknown concept",
        ),
        ("inputs/act.yaml", "select: measurement", "select: episode", "the input is a Number"),
        ("inputs/esex.yaml", "  unable_to_walk:", "  cognitive_decline:", "is given twice"),
        (
            "inputs/esex.yaml",
            "inputs:",
            "inputs:\n  age: {select: age}",
            "inputs.age: already defined",
        ),
        ("inputs/esex.yaml", "inputs:", "inputs: [", "line "),
        (
            "concepts/function.yaml",
            '"64098-7"',
            '"64098"',
            "concepts.six_minute_walk.codes.loinc: '64098'",
        ),
        ("concepts/function.yaml", "  loinc:", "  lonic:", "did you mean 'loinc'"),
        ("concepts/copd.yaml", "[copd_exacerbation]", "[copd]", "a circle"),
    ],
)
def test_a_mistake_in_the_mappings_is_named_with_its_file(
    tmp_path, monkeypatch, file, old, new, message
):
    folder = shutil.copytree(files.SHIPPED, tmp_path / "mappings")
    path = folder / file
    path.write_text(path.read_text("utf-8").replace(old, new, 1), "utf-8")
    monkeypatch.setattr(files, "SHIPPED", folder)
    with pytest.raises(InputError) as error:
        load_site()
    assert message in str(error.value)
    assert str(path) in str(error.value)
