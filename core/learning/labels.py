"""The answers to one question, such as who volunteers or who knows a topic, and how much they can teach."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.ranking import Rung

_ENOUGH_YESES, _ENOUGH_NOES = 5, 10  # for full labels
_BLANK_WEIGHT = 0.5  # of a real no, while labels are few


@dataclass(frozen=True, eq=False)
class Labels:
    """Boolean masks over people. `usable` people have evidence and may be contacted.

    `complete` says that every answer was observed, as in a history, and so the rung is full whatever the counts.
    """

    yes: np.ndarray
    no: np.ndarray
    left_out: np.ndarray
    usable: np.ndarray
    complete: bool = False

    @classmethod
    def of(cls, people: pd.DataFrame, has_evidence: np.ndarray) -> "Labels":
        """From the `volunteer` column."""
        left_out = (people["do_not_contact"] == "yes").to_numpy()
        yes = (people["volunteer"] == "yes").to_numpy() & ~left_out
        no = (people["volunteer"] == "no").to_numpy() & ~left_out
        return cls(yes, no, left_out, has_evidence & ~left_out)

    @property
    def rung(self) -> Rung:
        """Blanks stay weak noes until most people are labelled, and real noes are more than a few."""
        if self.complete:
            return Rung.FULL
        yeses = (self.yes & self.usable).sum()
        noes = (self.no & self.usable).sum()
        blanks = self.usable.sum() - yeses - noes
        if yeses == 0 or noes + blanks == 0:
            return Rung.NONE
        most_answered = yeses + noes > blanks
        enough_noes = blanks == 0 or noes >= max(_ENOUGH_NOES, blanks / 2)
        return Rung.FULL if yeses >= _ENOUGH_YESES and most_answered and enough_noes else Rung.FEW

    @property
    def judged(self) -> np.ndarray:
        """Whom a ranking is tested on. Short of full labels, blanks count as noes."""
        return self.usable & (self.yes | self.no) if self.rung == Rung.FULL else self.usable

    @property
    def weights(self) -> np.ndarray:
        """How much each person counts in learning."""
        if self.rung == Rung.NONE:
            return np.zeros(len(self.yes))
        return np.where(self.yes | self.no, 1.0, _BLANK_WEIGHT) * self.judged
