"""A short, seeded run of `tests.support.fuzzing`."""

from tests.support.fuzzing import fuzz


def test_damaged_input_never_causes_a_server_error(start):
    outcomes, _ = fuzz(start(), seed=1, count=1500)
    assert {
        "hook 200",
        "hook 400",
        "file scored",
        "file refused",
        "feedback 400",
    } <= outcomes.keys()
