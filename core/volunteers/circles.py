"""Social pressure (S) for the default method: labels spread over the circles that people share."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from core.learning import Folds
from core.pool.history import ATTENDED, VOLUNTEERED
from core.signals import Signals
from core.signals.counts import binary, inverse, unit_rows, with_values
from core.signals.history import History

OVERLAPS = {
    "follows": "follows the same accounts as",
    "reposts": "reposts the same accounts as",
    "mentions": "talks with the same people as",
    "hashtag": "uses the same hashtags as",
    "likes": "likes the same pages as",
}
TOGETHER = {VOLUNTEERED: "has done shifts with", ATTENDED: "came to the same events as"}  # by kind of row
SPREAD = 0.5  # η
_STEPS = 4  # each step halves the error at least


@dataclass(frozen=True, eq=False)
class Circles:
    """The graph W = Σ B Bᵀ less its diagonal, over each relation's IDF-weighted B, which is never formed."""

    shared: dict[str, sp.csr_array]

    @classmethod
    def of(cls, signals: Signals) -> "Circles":
        """The circles that people share online."""
        return cls._among({relation: signals.held[relation].matrix for relation in OVERLAPS})

    def with_occasions(self, history: History, kinds: Collection[str]) -> "Circles":
        """These circles, and those of being at the same shift or event."""
        held = {kind: history.occasions(history.of_kind(kind)) for kind in kinds}
        return Circles(self.shared | self._among(held).shared)

    @classmethod
    def _among(cls, held: dict[str, sp.csr_array]) -> "Circles":
        shared = {}
        for relation, matrix in held.items():
            holders = np.ones(matrix.shape[0], np.float32) @ binary(matrix)
            columns = np.flatnonzero(holders >= 2)
            if len(columns):
                common = matrix[:, columns]
                idf = np.log1p(matrix.shape[0] / holders[columns], dtype=np.float32)
                shared[relation] = unit_rows(with_values(common, idf[common.indices]))
        return cls(shared)

    def pull(self, values: np.ndarray) -> list[np.ndarray]:
        """W · values, one term a relation."""
        return [b @ (b.T @ values) - (np.diff(b.indptr) > 0)[:, None] * values for b in self.shared.values()]

    def spread(self, seeds: np.ndarray, steps: int = _STEPS) -> list[np.ndarray]:
        """η W̃ f, one term a relation, where f = seeds + η W̃ f and W̃ = D^-½ W D^-½: Eq. 12 with labels for y.

        For a person whose seed is 0, as in every fit that scores them, the terms add up to their f.
        """
        degree = sum(self.pull(np.ones((len(seeds), 1), np.float32)))
        scale = inverse(np.sqrt(degree * (degree > 1e-4)))
        terms: list[np.ndarray] = []
        for _ in range(steps):
            terms = [SPREAD * scale * term for term in self.pull(scale * (seeds + sum(terms)))]
        return terms


def pressure(circles: Circles, yes: np.ndarray, folds: Folds) -> np.ndarray:
    """People by relations, out-of-fold: how much more of each circle volunteers than of the list as a whole."""
    rate = (folds.weights * yes[:, None]).sum(axis=0) * inverse(folds.weights.sum(axis=0))
    seeds = (folds.weights * (yes[:, None] - rate)).astype(np.float32)
    return np.column_stack([folds.out_of_fold(term) for term in circles.spread(seeds)])
