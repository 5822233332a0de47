"""Social pressure (S) for the default method: labels spread over the circles that people share."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from core.learning import Folds
from core.signals import Signals
from core.signals.counts import inverse, unit_rows, with_values

OVERLAPS = {
    "follows": "follows the same accounts as",
    "reposts": "reposts the same accounts as",
    "mentions": "talks with the same people as",
    "hashtag": "uses the same hashtags as",
    "likes": "likes the same pages as",
}
SPREAD = 0.5  # η
_STEPS = 4  # each step halves the error at least


@dataclass(frozen=True, eq=False)
class Circles:
    """The graph W = Σ B Bᵀ less its diagonal, over each relation's IDF-weighted B, which is never formed."""

    shared: dict[str, sp.csr_array]

    @classmethod
    def of(cls, signals: Signals) -> "Circles":
        shared = {}
        for relation in OVERLAPS:
            held = signals.held[relation]
            columns = np.flatnonzero(held.holders >= 2)
            if len(columns):
                matrix = held.matrix[:, columns]
                idf = np.log1p(len(signals.ids) / held.holders[columns], dtype=np.float32)
                shared[relation] = unit_rows(with_values(matrix, idf[matrix.indices]))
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
