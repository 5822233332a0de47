"""The folds that keep a person's own label out of their score."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from core.learning.labels import Labels

FOLDS = 5
_SMALL_CLASS, _SMALL_LIST = 40, 200  # people: below these, chance could make the folds very unlike


def deal(people: int, groups: Iterable[np.ndarray], seed: int | np.random.Generator, folds: int = FOLDS) -> np.ndarray:
    """Each person's fold, from 0. Each of the `groups`, masks that do not overlap, is spread evenly over the folds.

    Anyone else's fold is fixed by their row, so that one more reply does not reshuffle everyone's score.
    """
    place = np.random.default_rng(seed).permutation(people)
    dealt = 0
    for group in groups:
        place[group] = dealt + np.argsort(np.argsort(place[group]))
        dealt += group.sum()
    return place % folds


@dataclass(frozen=True, eq=False)
class Folds:
    """Several fits at once, one a column.

    Attributes:
        weights: People by fits: how much each person counts in each fit; 0 where they are held out.
        mix: People by fits: how to average the fits that did not see each person. Rows add up to 1.
    """

    weights: np.ndarray
    mix: np.ndarray

    @classmethod
    def of(cls, labels: Labels, repeats: int = 1, seed: int = 0) -> "Folds":
        """Deal people into folds, `repeats` times over."""
        weights = labels.weights
        taught = weights > 0
        classes = (labels.yes & taught, ~labels.yes & taught)
        small = [group for group in classes if group.sum() < _SMALL_CLASS or taught.sum() < _SMALL_LIST]
        random = np.random.default_rng(seed)
        held_out = [deal(len(weights), small, random)[:, None] == np.arange(FOLDS) for _ in range(repeats)]
        unseen = np.hstack(held_out) | ~taught[:, None]
        return cls(weights[:, None] * ~unseen, unseen / unseen.sum(axis=1, keepdims=True))

    def out_of_fold(self, each: np.ndarray) -> np.ndarray:
        """From people by fits to one value a person."""
        return (each * self.mix).sum(axis=1)
