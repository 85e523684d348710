import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score, confusion_matrix

from modedetect.analysis.scoring.agreement import kappa, observed_agreement


def test_kappa_matches_a_case_worked_by_hand():
    # Observed 35/50; by chance (25 * 30 + 25 * 20) / 2500 = 0.5.
    assert observed_agreement([[20, 5], [10, 15]]) == pytest.approx(0.7)
    assert kappa([[20, 5], [10, 15]]) == pytest.approx(0.4)


def test_a_stack_of_matrices_gives_scikit_learns_kappa_for_each():
    pairs = np.random.default_rng(0).integers(0, 4, (6, 2, 40))
    stack = np.array([confusion_matrix(*pair, labels=range(4)) for pair in pairs]).reshape(2, 3, 4, 4)
    assert kappa(stack).ravel() == pytest.approx([cohen_kappa_score(*pair) for pair in pairs])


def test_one_true_class_gives_a_kappa_of_zero_however_high_the_agreement():
    assert kappa([[97, 3], [0, 0]]) == pytest.approx(0)


@pytest.mark.parametrize("confusion", [[[0, 0], [0, 0]], [[9, 0], [0, 0]]])
def test_kappa_is_undefined_without_two_classes(confusion):
    assert np.isnan(kappa(confusion))
