import numpy as np
from numpy.testing import assert_array_equal

from carebench.stats.regression.terms import Predictor, expand


def test_a_break_starts_its_class_and_unknown_is_not_the_reference():
    terms = Predictor("bmi", 0, breaks=[18.5, 25], reference_value=22).terms()
    assert [(term.name, term.is_reference) for term in terms] == [
        ("bmi=under_18.5", False),
        ("bmi=18.5_to_under_25", True),
        ("bmi=25_and_over", False),
    ]
    matrix = expand(np.array([[18.4], [18.5], [25], [np.nan]]), terms)
    assert_array_equal(matrix, [*np.eye(3), [np.nan] * 3])


def test_levels_and_straight_lines():
    terms = (
        Predictor("diabetes", 1, levels=["no", "oral"]).terms() + Predictor("albumin", 0).terms()
    )
    assert [term.is_reference for term in terms] == [True, False, False]
    assert_array_equal(expand(np.array([[3.5, 0], [4, 1]]), terms), [[1, 0, 3.5], [0, 1, 4]])
