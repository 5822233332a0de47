"""Open the default method's factors into named features."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import groupby, pairwise

import numpy as np
import pandas as pd
import scipy.sparse as sp
from numpy.typing import ArrayLike

from core.ranking.reasons import FACT, MEASURE, named_features
from core.signals import SOURCES, Signals
from core.signals.counts import with_values
from core.volunteers.clues import Clue, Reads, standardised
from core.volunteers.figures import measure_phrase, own_figures
from core.volunteers.history.facts import facts
from core.volunteers.history.record import ANY_SHIFT, Goal

_TERMS = 6
_Batch = tuple[ArrayLike, ...]
_Group = list[tuple[Clue, np.ndarray]]  # the clues on one source, each with its amounts for some people


@dataclass(frozen=True, eq=False)
class Explainer:
    """`amounts` is people by clues, in score units. Clues on one source stand together."""

    clues: list[Clue]
    amounts: np.ndarray
    mix: np.ndarray
    goal: Goal = ANY_SHIFT

    def __call__(self, signals: Signals, rows: np.ndarray) -> pd.DataFrame:
        batches: list[_Batch] = []
        pairs = zip(self.clues, self.amounts[rows].T, strict=True)
        known = facts(signals.history, self.goal, rows) if signals.history else {}
        openings: dict[Reads, Callable[[Signals, np.ndarray, _Group], list[_Batch]]] = {
            Reads.MEASURES: self._measures,
            Reads.FORM: self._answers,
            Reads.TERMS: self._terms,
            Reads.HISTORY: partial(_strand, known),
        }
        for (reads, _), group in groupby(pairs, lambda pair: (pair[0].reads, pair[0].source)):
            batches += openings[reads](signals, rows, list(group))
        return named_features(*batches)

    def _measures(self, signals: Signals, rows: np.ndarray, group: _Group) -> list[_Batch]:
        clue = group[0][0]
        table = signals.measures[clue.source]
        z = standardised(table, clue.source)[rows]
        above = [measure_phrase(measure, True) for measure in table]
        below = [measure_phrase(measure, False) for measure in table]
        amounts = self._shared_out(sp.csr_array(z), rows, group).toarray()
        figures = own_figures(table, rows, amounts * (z > 0))
        return [(rows[:, None], clue.factor, MEASURE, figures, np.where(z > 0, above, below), amounts)]

    def _answers(self, signals: Signals, rows: np.ndarray, group: _Group) -> list[_Batch]:
        clue, given = group[0][0], signals.form.given
        cells = self._shared_out(given.matrix[rows][:, clue.columns], rows, group).tocoo()
        labels = given.labels.to_numpy()[clue.columns[cells.col]]
        return [(rows[cells.row], clue.factor, clue.source, "", labels, cells.data)]

    def _terms(self, signals: Signals, rows: np.ndarray, group: _Group) -> list[_Batch]:
        clue = group[0][0]
        source = signals.sources[clue.source]
        person, column, amount = _strongest(self._shared_out(source.tfidf(rows, clue.columns), rows, group))
        held = clue.columns[column]
        rest = sum(amounts for _, amounts in group) - np.bincount(person, amount, len(rows))
        return [
            (rows[person], clue.factor, clue.source, source.terms[held], source.labels[held], amount),
            (rows, clue.factor, "rest", "", f"{SOURCES[clue.source].title}: all else", rest),
        ]

    def _shared_out(self, x: sp.csr_array, rows: np.ndarray, group: _Group) -> sp.csr_array:
        shares = [clue.share_out(x, rows, self.mix[rows], amounts) for clue, amounts in group]
        return with_values(x, np.sum(shares, axis=0))


def _strand(known: dict[tuple[int, str], str], _: Signals, rows: np.ndarray, group: _Group) -> list[_Batch]:
    """Having no rows of a kind is no reason to give."""
    clue = group[0][0]
    theirs = [known.get((row, clue.source), "") for row in rows.tolist()]
    sources = [FACT if fact else "rest" for fact in theirs]
    label = f"their record under “{clue.source}”" if clue.source else "how often and how lately they have done it"
    return [(rows, clue.factor, sources, theirs, label, sum(amounts for _, amounts in group))]


def _strongest(amounts: sp.csr_array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The row, column and value of each row's largest and smallest cells: nobody reads a thousand words' worth."""
    keep = np.ones(amounts.nnz, bool)
    for start, end in pairwise(amounts.indptr):
        if end - start > 2 * _TERMS:
            keep[start + np.argpartition(amounts.data[start:end], [_TERMS, -_TERMS])[_TERMS:-_TERMS]] = False
    cells = amounts.tocoo()
    return cells.row[keep], cells.col[keep], cells.data[keep]
