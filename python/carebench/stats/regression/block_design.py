"""A design matrix whose every column is looked up, as by the patient's profile or by the code.

Nothing is stored case by case but one index for each block, so a product costs a few passes over
the cases however many columns there are.
"""

from dataclasses import dataclass
from itertools import combinations, starmap
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array

from carebench.stats.arrays import Floats, Indices, Mask

# Rows at a time, so that a scaled copy stays in the cache.
_CHUNK = 2048


@dataclass(frozen=True)
class BlockDesign:
    """The matrix X = [tables[0][indices[0]], tables[1][indices[1]], ...], intercept first."""

    tables: tuple[Floats, ...]
    indices: tuple[Indices, ...]

    @classmethod
    def of(cls, *blocks: tuple[Floats, Indices]) -> Self:
        """An intercept, then `table[index]` of each block. The longest table is best put first."""
        (first, *others), indices = zip(*starmap(_used, blocks), strict=True)
        return cls((np.column_stack([np.ones(len(first)), first]), *others), indices)

    @property
    def width(self) -> int:
        return sum(table.shape[1] for table in self.tables)

    def select(self, is_kept: Mask) -> Self:
        """The same rows with some of the columns."""
        parts = zip(self.tables, self._split(is_kept), strict=True)
        return type(self)(tuple(table.compress(own, axis=1) for table, own in parts), self.indices)

    def take(self, rows: Indices) -> Self:
        """The same columns with some of the rows."""
        blocks = map(_used, self.tables, (index[rows] for index in self.indices), strict=True)
        return type(self)(*zip(*blocks, strict=True))

    def dot(self, coefficients: Floats) -> Floats:
        """X b"""
        parts = zip(self.tables, self.indices, self._split(coefficients), strict=True)
        product, *others = ((table @ own)[index] for table, index, own in parts)
        for other in others:
            product += other
        return np.asarray(product)

    def sums(self, weights: Floats) -> Floats:
        """X' w"""
        parts = zip(self.tables, self.indices, strict=True)
        return np.concatenate([np.bincount(index, weights) @ table for table, index in parts])

    def group_sums(self, weights: Floats, groups: Indices, group_count: int) -> Floats:
        """X' w within each group: one row a group."""
        blocks = range(len(self.tables))
        return np.hstack([self._sum_rows(i, weights, groups, group_count) for i in blocks])

    def gram(self, weights: Floats) -> Floats:
        """X' diag(w) X"""
        parts = {}
        for i, (table, index) in enumerate(zip(self.tables, self.indices, strict=True)):
            roots = np.sqrt(np.bincount(index, weights))[:, None]
            parts[i, i] = np.zeros((table.shape[1], table.shape[1]))
            for start in range(0, len(table), _CHUNK):
                scaled = table[start : start + _CHUNK] * roots[start : start + _CHUNK]
                parts[i, i] += scaled.T @ scaled
        blocks = range(len(self.tables))
        for i, j in combinations(blocks, 2):
            table = self.tables[i]
            parts[i, j] = table.T @ self._sum_rows(j, weights, self.indices[i], len(table))
            parts[j, i] = parts[i, j].T
        return np.block([[parts[i, j] for j in blocks] for i in blocks])

    def _sum_rows(self, block: int, weights: Floats, groups: Indices, group_count: int) -> Floats:
        table = self.tables[block]
        cells = coo_array((weights, (groups, self.indices[block])), (group_count, len(table)))
        return np.asarray(cells @ table).reshape(group_count, table.shape[1])

    def _split[T: np.generic](self, values: NDArray[T]) -> list[NDArray[T]]:
        return np.split(
            values, np.cumsum([table.shape[1] for table in self.tables[:-1]], dtype=int)
        )


def _used(table: Floats, index: Indices) -> tuple[Floats, Indices]:
    """The same block without the rows that no case looks up."""
    is_used = np.bincount(index, minlength=len(table)) > 0
    return table[is_used], (np.cumsum(is_used) - 1)[index]
