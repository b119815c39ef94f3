import pytest

from cds.demo.builder import COPD_EXACERBATION, rxnorm
from tests.support.charts import copd_patient, value_of


def count_after(code, reason=COPD_EXACERBATION):
    chart = copd_patient()
    chart.prescribe(rxnorm(code), 100, reason)
    return value_of(chart, "gold", "copd_moderate_exacerbations")


@pytest.mark.parametrize(
    "code",
    [
        pytest.param("206997", id="Deltasone"),
        pytest.param("834023", id="Medrol Dosepak"),
        pytest.param("647127", id="Orapred ODT"),
        pytest.param("1998482", id="TaperDex"),
        pytest.param("824194", id="Augmentin"),
        pytest.param("750149", id="Z-PAK"),
        pytest.param("309098", id="cefuroxime"),
        pytest.param("311787", id="moxifloxacin"),
        pytest.param("198335", id="sulfamethoxazole-trimethoprim"),
    ],
)
def test_an_oral_product_prescribed_for_an_exacerbation_is_a_course(code):
    assert count_after(code) == 1


@pytest.mark.parametrize(
    "code",
    [
        pytest.param("1548724", id="Pred Forte eye drops"),
        pytest.param("404630", id="Ciprodex ear drops"),
    ],
)
def test_drops_of_the_same_drugs_are_no_course(code):
    assert count_after(code, reason=None) == 0
