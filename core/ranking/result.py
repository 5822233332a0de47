"""A ranking, and the short list that is cut from it."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np
import pandas as pd

TIERS = {0.05: "Top 5%", 0.2: "Top 20%", 0.5: "Top half", 1.0: "Lower half"}
DECIMALS = 8


class Rung(StrEnum):
    """How much the ranking had to learn from. Only with full labels or history is a score a probability."""

    NONE = "no labels"
    FEW = "some labels"
    FULL = "full labels"
    HISTORY = "from history"


@dataclass(frozen=True, eq=False)
class Ranking:
    """Everyone's score for one ask. All arrays are in the order of `Signals.ids`.

    Attributes:
        parts: By person id: `baseline`, then one column per factor or source. A row adds up to the score, in 0..1.
        has_evidence: Who can be scored at all. The rest come last, without rank or score.
        known: Who is labelled for this ask. Their scores are out-of-fold, and they are not candidates.
        explain: Given row numbers, the named features behind those people's parts, as `named_features`.
        rung: How much there was to learn from.
        notes: What the user should know about this ranking, in plain sentences.
        topic: The field, for experts.
        matches: Who shows any sign of the typed cause or topic; only they can be selected. None: anyone can.
        left_out: Who must not be contacted. They appear nowhere.
    """

    parts: pd.DataFrame
    has_evidence: np.ndarray
    known: np.ndarray
    explain: Callable[[np.ndarray], pd.DataFrame]
    rung: Rung
    notes: tuple[str, ...] = ()
    topic: str | None = None
    matches: np.ndarray | None = None
    left_out: np.ndarray | None = None

    @cached_property
    def scores(self) -> np.ndarray:
        """Rounded, so that ties are ties whatever order the sums were made in."""
        return self.parts.to_numpy(float).sum(axis=1).clip(0, 1).round(DECIMALS)

    @property
    def listed(self) -> np.ndarray:
        return np.ones(len(self.parts), bool) if self.left_out is None else ~self.left_out

    @property
    def matching(self) -> np.ndarray:
        return np.ones(len(self.parts), bool) if self.matches is None else self.matches

    @property
    def everyone_known(self) -> bool:
        """With no candidate left, the labelled people are ranked instead."""
        return bool(self.known[self.listed].all())


def shortlist(
    ranking: Ranking,
    top: int | None = None,
    gamma: float | None = None,
    include_known: bool = False,
    allowed: np.ndarray | None = None,
    pinned: np.ndarray | None = None,
) -> pd.DataFrame:
    """The candidates, best first and ties by id, with `row`, `rank`, `score`, `tier` and `selected`.

    Those who are `pinned` are selected come what may. The rest of the `top` places go to the first people who score
    at least `gamma`, among those who match and are `allowed`.
    """
    if pinned is None:
        pinned = np.zeros(len(ranking.parts), bool)
    is_candidate = ~ranking.known | pinned | include_known | ranking.everyone_known
    scores = np.where(ranking.has_evidence, ranking.scores, np.nan)
    rows = np.flatnonzero(ranking.listed & is_candidate)
    rows = rows[np.argsort(-scores[rows], kind="stable")]  # ids are sorted, and NaN sorts last

    qualifies = (scores >= (gamma or 0)) & ranking.matching & ~pinned
    if allowed is not None:
        qualifies &= allowed
    selected = qualifies[rows]
    if top is not None:
        selected &= selected.cumsum() <= top - pinned[rows].sum()
    selected |= pinned[rows]

    rank = pd.array(np.arange(1, len(rows) + 1), "Int64")
    rank[~ranking.has_evidence[rows]] = pd.NA
    columns = {"row": rows, "rank": rank, "score": scores[rows], "tier": tiers(scores[rows]), "selected": selected}
    return pd.DataFrame(columns, ranking.parts.index[rows])


def tiers(scores: np.ndarray) -> pd.Categorical:
    """The tier of each score, given best first with NaN last. Equal scores share the tier of the last of them.

    Where several people all score the same, their tier is "".
    """
    names = [*TIERS.values(), "No evidence", ""]
    scored = scores[~np.isnan(scores)]
    share_ahead = (np.searchsorted(-scored, -scored, side="right") - 1) / max(len(scored), 1)
    codes = np.full(len(scores), names.index("No evidence"))
    all_alike = len(scored) > 1 and scored[0] == scored[-1]
    codes[: len(scored)] = names.index("") if all_alike else np.searchsorted(list(TIERS), share_ahead, side="right")
    return pd.Categorical.from_codes(codes, names)
