import numpy as np
import pytest

from carebench.fits.benchmarks.covariates import terms


def terms_of(cells):
    attributes = {str(number): {"a": cell} for number, cell in enumerate(cells) if cell}
    ids = [str(number) for number in range(len(cells))]
    found = terms(["a"], ids, np.ones(len(cells)), attributes)
    return {name: values.tolist() for name, values in found.items()}


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["10", "1,200", "2.5"], {"a": [10, 1200, 2.5]}),
        (["x", "Y z", "y  Z", "Y z", None], {"a=x": [1, 0, 0, 0, 0], "a=": [0, 0, 0, 0, 1]}),
        (["1", "3", "4+", None], {"a": [1, 3, 2, 2], "a=4+": [0, 0, 1, 0], "a=": [0, 0, 0, 1]}),
        (["1", "3", "inf"], {"a": [1, 3, 2], "a=inf": [0, 0, 1]}),
        (["x", "X"], {}),
        (["7", "7.0"], {}),
    ],
)
def test_attributes_become_slopes_and_levels(cells, expected):
    assert terms_of(cells) == expected


def test_the_reference_level_does_not_depend_on_row_order():
    assert terms_of(["x", "y"]).keys() == terms_of(["y", "x"]).keys() == {"a=y"}
