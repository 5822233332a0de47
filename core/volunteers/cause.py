"""Routing by cause, which the paper proposes in section 8.2."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from core.ranking import Rung
from core.signals import SOURCES, Signals
from core.signals.search import Match
from core.volunteers.result import Fit

ENOUGH_YESES = 20
_MOST = 0.95  # the rest orders people who match equally, or not at all


def with_cause(fit: Fit, match: Match) -> Fit:
    """Let only people who care about the cause be selected.

    With no yeses the match is the score. Its share falls with each yes, so that the first reply does not throw the
    cause away, and from `ENOUGH_YESES` on, or with full labels, the cause leaves the score alone.
    """
    labels, notes = fit.labels, list(fit.notes)
    yeses = labels.weights @ labels.yes
    share = 0 if labels.rung == Rung.FULL else _MOST * max(0, 1 - yeses / ENOUGH_YESES)
    if labels.rung == Rung.NONE:
        notes[0] = "Ranked by how well each person matches the cause. A score is a match, not a probability."
    elif share:
        notes.append(
            f"Until there are {ENOUGH_YESES} known volunteers, the match with the cause counts in the score too."
        )
    if not (match.found & labels.usable).any():
        notes.append("Nobody shows any sign of caring about that cause. Try other or broader words.")
    fit = replace(fit, matches=match.found, notes=tuple(notes))
    if not share:
        return fit
    user = (1 - share) * fit.user
    for source in match.parts:
        user[_factor(source)] += share * match.parts[source].to_numpy()
    return replace(fit, user=user, explain_user=_Explainer(fit.explain_user, match, share))


def _factor(source: str) -> str:
    """A match is either something that the person says, or something around them."""
    return "activators" if SOURCES[source].factor == "activators" else "personal"


@dataclass(frozen=True, eq=False)
class _Explainer:
    learned: Callable[[Signals, np.ndarray], pd.DataFrame]
    match: Match
    share: float

    def __call__(self, signals: Signals, rows: np.ndarray) -> pd.DataFrame:
        learned, matched = self.learned(signals, rows), self.match.explain(rows)
        factors = matched["source"].map({source: _factor(source) for source in SOURCES})
        learned = learned.assign(amount=(1 - self.share) * learned["amount"])
        both = pd.concat([learned, matched.assign(part=factors, amount=self.share * matched["amount"])])
        return both.groupby(["row", "part", "source", "term", "label"], as_index=False, sort=False)["amount"].sum()
