"""Section 5: overlaps (Eq. 6, 7), smoothing (Eq. 9, 12) and the vote cut at the largest drop (Eq. 13)."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np
import scipy.linalg
import scipy.sparse as sp

from core.errors import InputError
from core.signals import Signals
from core.signals.counts import binary, inverse
from core.volunteers.circles import OVERLAPS

MOST_PEOPLE = 10_000  # three dense people-by-people matrices, 400 MB each at this size
LAMBDA, DIAGONAL = 0.5, 0.0001
_ETA = 1 / (1 + LAMBDA)
_BLOCK = 512
_POPULAR, _MOST_POPULAR = 0.03, 5000


def check_size(people: int) -> None:
    if people > MOST_PEOPLE:
        raise InputError(
            f"The paper's method compares everyone with everyone, and takes at most {MOST_PEOPLE:,} people. "
            f"This list has {people:,}. Use the default method, or a part of the list."
        )


class Overlap:
    """Eq. 6 for one relation. Objects that many people hold are multiplied densely, which is far quicker."""

    def __init__(self, held: sp.csr_array, holders: np.ndarray) -> None:
        popular = np.argsort(-holders, kind="stable")[: min((holders > _POPULAR * held.shape[0]).sum(), _MOST_POPULAR)]
        self._dense = held[:, popular].toarray()
        self._sparse = held[:, np.setdiff1d(np.flatnonzero(holders), popular)]
        self._transposed = self._sparse.T.tocsr()
        self._scale = inverse(np.diff(held.indptr).astype(np.float32))[:, None]

    def rows(self, block: slice) -> np.ndarray:
        shared = self._dense[block] @ self._dense.T + (self._sparse[block] @ self._transposed).toarray()
        return shared * self._scale[block]


@dataclass(frozen=True, eq=False)
class Network:
    """What the vote needs that no label affects.

    Attributes:
        overlaps: The relations in which any two people share an object. Eq. 7 weighs them equally.
        smoother: (1 - η)(I - η W̃)⁻¹, which is symmetric.
        relevance: Row u is Eq. 12's f, with u's row of Q for y.
    """

    overlaps: dict[str, Overlap]
    smoother: np.ndarray
    relevance: np.ndarray

    @classmethod
    def of(cls, signals: Signals, relations: Collection[str] = OVERLAPS) -> "Network | None":
        """None if nobody shares anything."""
        held = {relation: signals.held[relation] for relation in relations}
        overlaps = {name: Overlap(binary(of.matrix), of.holders) for name, of in held.items() if (of.holders > 1).any()}
        if not overlaps:
            return None
        size = len(signals.ids)
        q = np.empty((size, size), np.float32)
        for block in _blocks(size):
            q[block] = sum(overlap.rows(block) for overlap in overlaps.values()) / len(overlaps)
        w = q @ q.T
        np.fill_diagonal(w, DIAGONAL)
        scale = w.sum(axis=1) ** -0.5
        w *= -_ETA * scale[:, None]
        w *= scale
        w[np.diag_indices(size)] += 1
        smoother = scipy.linalg.inv(w.T, overwrite_a=True, check_finite=False)
        smoother *= 1 - _ETA
        for block in _blocks(size):
            q[block] = q[block] @ smoother
        return cls(overlaps, smoother, q)

    def vote(self, signs: np.ndarray) -> np.ndarray:
        """Eq. 13. `signs` is 1 for a yes, -1 for a no and 0 for anyone who has no vote."""
        return np.concatenate([(ballots * self.relevance[block]).sum(axis=1) for block, ballots in self._cast(signs)])

    def vote_by_relation(self, signs: np.ndarray) -> np.ndarray:
        """People by relations. Rows add up to the vote, since f is linear in y, and y is a mean over relations."""
        parts = np.zeros((len(signs), len(self.overlaps)))
        for block, ballots in self._cast(signs):
            pull = sp.csr_array(ballots) @ self.smoother.T / len(self.overlaps)
            parts[block] = np.column_stack([(each.rows(block) * pull).sum(axis=1) for each in self.overlaps.values()])
        return parts

    def _cast(self, signs: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
        """For blocks of people, s(v) / k at each of their k nearest voters. Nobody votes on themselves."""
        voters = np.flatnonzero(signs)
        for block in _blocks(len(signs)):
            f = self.relevance[block][:, voters]
            f[np.arange(len(signs))[block, None] == voters] = np.nan
            ordered = -np.sort(-np.column_stack([f, np.full(len(f), np.nan)]), axis=1)
            cut = np.nan_to_num(ordered[:, :-1] - ordered[:, 1:], nan=-1).argmax(axis=1)
            nearest = f >= ordered[np.arange(len(f)), cut, None]
            ballots = np.zeros((len(f), len(signs)), np.float32)
            ballots[:, voters] = nearest * signs[voters] / nearest.sum(axis=1, keepdims=True).clip(1)
            yield block, ballots


def _blocks(size: int) -> Iterator[slice]:
    return (slice(start, start + _BLOCK) for start in range(0, size, _BLOCK))
