"""What there is to learn from, and the folds that keep a person's own label out of their score."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.ranking import Rung

FOLDS = 5
_ENOUGH_NOES = 10
_SMALL_CLASS, _SMALL_LIST = 40, 200
_BLANK_WEIGHT = 0.5


@dataclass(frozen=True, eq=False)
class Labels:
    """Boolean masks over people. `usable` people have evidence and may be contacted."""

    yes: np.ndarray
    no: np.ndarray
    left_out: np.ndarray
    usable: np.ndarray

    @classmethod
    def of(cls, people: pd.DataFrame, has_evidence: np.ndarray) -> "Labels":
        left_out = (people["do_not_contact"] == "yes").to_numpy()
        yes, no = ((people["volunteer"] == answer).to_numpy() & ~left_out for answer in ("yes", "no"))
        return cls(yes, no, left_out, has_evidence & ~left_out)

    @property
    def rung(self) -> Rung:
        """Blanks stay weak noes until most people are labelled, and real noes are more than a few."""
        yes, no, blank = ((mask & self.usable).sum() for mask in (self.yes, self.no, ~self.yes & ~self.no))
        if yes == 0 or no + blank == 0:
            return Rung.NONE
        full = yes >= FOLDS and yes + no > blank and (no >= max(_ENOUGH_NOES, blank / 2) or blank == 0)
        return Rung.FULL if full else Rung.FEW

    @property
    def weights(self) -> np.ndarray:
        """How much each person counts in learning."""
        rung = self.rung
        blank = _BLANK_WEIGHT if rung == Rung.FEW else 0
        return np.where(self.yes | self.no, 1.0, blank) * self.usable * (rung != Rung.NONE)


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
        """Deal people into folds, `repeats` times over.

        A person's fold is fixed by their row, so that one more reply does not reshuffle everyone's score. Only a
        small class or list is dealt out evenly, since chance could make its folds very unlike.
        """
        random, weights = np.random.default_rng(seed), labels.weights
        held_out = []
        for _ in range(repeats):
            place = random.permutation(len(weights))
            for side in (labels.yes & (weights > 0), ~labels.yes & (weights > 0)):
                if side.sum() < _SMALL_CLASS or np.count_nonzero(weights) < _SMALL_LIST:
                    place[side] = np.argsort(np.argsort(place[side]))
            held_out.append(place[:, None] % FOLDS == np.arange(FOLDS))
        unseen = np.hstack(held_out) | (weights == 0)[:, None]
        return cls(weights[:, None] * ~unseen, unseen / unseen.sum(axis=1, keepdims=True))

    def out_of_fold(self, each: np.ndarray) -> np.ndarray:
        """From people by fits to one value a person."""
        return (each * self.mix).sum(axis=1)
