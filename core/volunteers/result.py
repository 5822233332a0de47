"""A fitted volunteer model: the arrays that the sliders re-mix."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial

import numpy as np
import pandas as pd

from core.learning import Labels
from core.ranking import Ranking, Rung
from core.ranking.reasons import named_features
from core.signals import Signals
from core.volunteers.circles import OVERLAPS, TOGETHER

CAN_CONTACT = 40  # the length of the short list, until the user says otherwise
FACTORS = {
    "demographics": "Background (D)",
    "personal": "What they say and do (P)",
    "activators": "What is around them (V)",
    "social_pressure": "Shared circles (S)",
}


class Basis(Enum):
    """What a fit learned from. With either kind of history, everyone is a candidate."""

    LABELS = auto()
    SHORT_HISTORY = auto()  # too little to learn a forecast from: it gives the labels, and a head start
    HISTORY = auto()


@dataclass(frozen=True, eq=False)
class Fit:
    """What either method gives. It holds no signals, so it is small and can be cached.

    Attributes:
        user: By person id: `baseline`, `demographics`, `personal` and `activators`, which add up to P_user.
        explain_user: The named features behind `user`, for some rows.
        net: By relation, what adds up to P_net less `net_baseline`. Without columns, α is off.
        alpha: The default α.
        gamma: The method's own threshold, if it has one.
        matches: Who cares about the typed cause, if there is one.
    """

    labels: Labels
    user: pd.DataFrame
    explain_user: Callable[[Signals, np.ndarray], pd.DataFrame]
    net: pd.DataFrame
    net_baseline: float = 0.0
    alpha: float = 0.0
    gamma: float | None = None
    matches: np.ndarray | None = None
    notes: tuple[str, ...] = ()
    basis: Basis = Basis.LABELS

    @property
    def alpha_off(self) -> str | None:
        """Why α cannot be moved, if it cannot."""
        if not self.net.columns.empty:
            return None
        if self.labels.rung == Rung.NONE:
            return "There are no known volunteers to share circles with yet."
        return "No two people on this list share a follow, mention, hashtag, like, shift or event."

    def scores(self, alpha: float) -> np.ndarray:
        """Eq. 1: (1 - α) · P_user + α · P_net."""
        p_user, p_net = self.user.to_numpy().sum(axis=1), self.net_baseline + self.net.to_numpy().sum(axis=1)
        return p_user if self.alpha_off else (1 - alpha) * p_user + alpha * p_net

    def ranking(self, signals: Signals, alpha: float | None = None) -> Ranking:
        """Mix at this α, or the default."""
        alpha = 0.0 if self.alpha_off else self.alpha if alpha is None else alpha
        parts = ((1 - alpha) * self.user).assign(social_pressure=alpha * self.net.to_numpy().sum(axis=1))
        parts["baseline"] += alpha * self.net_baseline
        labels = self.labels
        return Ranking(
            parts=parts,
            has_evidence=labels.usable,
            known=(labels.yes | labels.no) & (self.basis == Basis.LABELS),
            explain=partial(self._explain, signals, alpha),
            rung=Rung.HISTORY if self.basis == Basis.HISTORY else labels.rung,
            notes=self.notes,
            matches=self.matches,
            left_out=labels.left_out,
        )

    def _explain(self, signals: Signals, alpha: float, rows: np.ndarray) -> pd.DataFrame:
        named = self.explain_user(signals, rows)
        batches = []
        for relation, overlap in (OVERLAPS | TOGETHER).items():
            if relation in self.net:
                amounts = alpha * self.net[relation].to_numpy()[rows]
                labels = np.where(amounts > 0, f"{overlap} your volunteers", f"{overlap} others")
                batches.append((rows, "social_pressure", "", "", labels, amounts))
        named = named.assign(amount=(1 - alpha) * named["amount"])
        return pd.concat([named, named_features(*batches)], ignore_index=True)
