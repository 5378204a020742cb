"""A regression's design matrix, stored so that its products are cheap.

Risk factors are mostly classes, so a million cases share far fewer combinations of them. Each
combination, a profile, is stored once. Columns that vary freely are stored case by case.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import coo_array

from carebench.stats.arrays import Floats, Indices


@dataclass(frozen=True)
class DesignMatrix:
    """The matrix X = [profiles[index], columns]. Its first column is the intercept."""

    profiles: Floats
    index: Indices
    columns: Floats

    @classmethod
    def of(cls, columns: Floats) -> Self:
        """An intercept followed by `columns`, which has one row a case."""
        return cls(np.ones((1, 1)), np.zeros(len(columns), dtype=np.intp), columns)

    @classmethod
    def of_profiles(cls, profiles: Floats, index: Indices, columns: Floats) -> Self:
        """An intercept, then each case's row of `profiles`, then `columns`."""
        is_used = np.bincount(index, minlength=len(profiles)) > 0
        used = np.column_stack([np.ones(is_used.sum()), profiles[is_used]])
        return cls(used, (np.cumsum(is_used) - 1)[index], columns)

    @property
    def width(self) -> int:
        return int(self.profiles.shape[1] + self.columns.shape[1])

    def dot(self, coefficients: Floats) -> Floats:
        """X b"""
        shared, own = np.split(coefficients, [self.profiles.shape[1]])
        product: Floats = (self.profiles @ shared)[self.index]
        product += np.dot(self.columns, own)
        return product

    def sums(self, weights: Floats) -> Floats:
        """X' w"""
        return np.concatenate([self._by_profile(weights) @ self.profiles, weights @ self.columns])

    def group_sums(self, weights: Floats, groups: Indices, group_count: int) -> Floats:
        """X' w within each group: one row a group."""
        cells = coo_array((weights, (groups, self.index)), (group_count, len(self.profiles)))
        own = [np.bincount(groups, weights * column, group_count) for column in self.columns.T]
        return np.column_stack([cells @ self.profiles, *own])

    def gram(self, weights: Floats) -> Floats:
        """X' diag(w) X"""
        scaled = self.profiles * np.sqrt(self._by_profile(weights))[:, None]
        weighted = self.columns.T * weights
        mixed = np.reshape([self._by_profile(row) for row in weighted], (-1, len(self.profiles)))
        mixed = mixed @ self.profiles
        return np.block([[scaled.T @ scaled, mixed.T], [mixed, weighted @ self.columns]])

    def _by_profile(self, weights: Floats) -> Floats:
        if len(self.profiles) == 1:
            return weights.sum(keepdims=True)
        return np.asarray(np.bincount(self.index, weights, len(self.profiles)), dtype=np.float64)
