import numpy as np
import pytest
from numpy.testing import assert_allclose

from carebench.stats.regression.block_design import BlockDesign


@pytest.mark.parametrize("kept", [range(7), [0, 1, 6], [0, 4, 5], [0]])
def test_products_equal_those_of_the_whole_matrix(kept):
    random = np.random.default_rng(0)
    shapes = [(90, 3), (7, 2), (4, 1)]
    blocks = [(random.normal(size=shape), random.integers(shape[0], size=60)) for shape in shapes]
    matrix = np.column_stack([np.ones(60), *(table[index] for table, index in blocks)])[:, kept]
    design = BlockDesign.of(*blocks).select(np.isin(np.arange(7), kept))
    slopes, weights, groups = random.normal(size=len(kept)), random.random(60), np.arange(60) % 3
    assert_allclose(design.dot(slopes), matrix @ slopes)
    assert_allclose(design.take(np.array([7, 2])).dot(slopes), matrix[[7, 2]] @ slopes)
    assert_allclose(design.sums(weights), weights @ matrix)
    assert_allclose(design.gram(weights), matrix.T * weights @ matrix)
    assert_allclose(design.group_sums(weights, groups, 3), np.eye(3)[groups].T * weights @ matrix)
