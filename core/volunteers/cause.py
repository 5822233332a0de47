"""Routing by cause, which the paper proposes in section 8.2."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np
import pandas as pd

from core.ranking import Rung
from core.ranking.reasons import what_matched
from core.signals import SOURCES, Signals
from core.signals.search import Match
from core.volunteers.result import Fit

_BEST_MATCHES, _ENOUGH_UNRELATED = 0.67, 10  # a quantile of the match, and a number of volunteers below it
_HALVING = 60  # yeses that halve the match's share
NOBODY = "Nobody matches what you typed. Try other or broader words, or leave some out."
_MOST = 0.95  # the rest orders people who match equally, or not at all


def with_cause(fit: Fit, *matches: Match) -> Fit:
    """Let only people who match be selected: the cause, the skills, or both, which then count half each.

    With no yeses the match is the score. With full labels, or enough volunteers who have little to do with the cause,
    it leaves the score alone. In between its share falls slowly: people who were asked because they matched say
    nothing against the match, and dropping it then would make replies worsen the ranking.
    """
    labels = fit.labels
    notes = [*fit.notes, *dict.fromkeys(note for match in matches for note in match.notes)]
    parts = reduce(pd.DataFrame.add, (match.parts for match in matches)) / len(matches)
    strength = parts.sum(axis=1).to_numpy()
    yes = labels.yes * labels.weights
    unrelated = yes @ (strength <= np.quantile(strength[labels.usable], _BEST_MATCHES))
    share = _MOST * max(0, 1 - unrelated / _ENOUGH_UNRELATED) * _HALVING / (_HALVING + yes.sum())
    share *= labels.rung != Rung.FULL
    if labels.rung == Rung.NONE:
        notes[0] = "Ranked by how well each person matches what you typed. A score is a match, not a probability."
    elif share:
        notes.append("The match with what you typed counts in the score too, until you have more answers.")
    fit = replace(fit, matches=np.all([match.found for match in matches], axis=0), notes=tuple(notes))
    user = (1 - share) * fit.user
    for source in parts:
        user[_factor(source)] += share * parts[source].to_numpy()
    return replace(fit, user=user, explain_user=_Explainer(fit.explain_user, matches, share))


def _factor(source: str) -> str:
    """A match is either something that the person says, or something around them."""
    return "activators" if SOURCES[source].factor == "activators" else "personal"


@dataclass(frozen=True, eq=False)
class _Explainer:
    learned: Callable[[Signals, np.ndarray], pd.DataFrame]
    matches: tuple[Match, ...]
    share: float

    def __call__(self, signals: Signals, rows: np.ndarray) -> pd.DataFrame:
        learned = self.learned(signals, rows)
        tables = [learned.assign(amount=(1 - self.share) * learned["amount"])]
        for match in self.matches:
            lines = match.explain(rows)
            lines["part"] = lines.pop("origin").map(_factor)
            tables.append(what_matched(match, lines))
            if self.share:
                tables.append(lines.assign(amount=self.share / len(self.matches) * lines["amount"]))
        lines = pd.concat(tables)
        return lines.groupby(["row", "part", "source", "term", "label"], as_index=False, sort=False)["amount"].sum()
