"""Clues: small linear models, each on one source. The default method blends them.

A clue is centred on the people who have its source and is 0 for everyone else, so a missing source is neutral.
"""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
import pandas as pd
import scipy.sparse as sp
from scipy.sparse.linalg import LinearOperator, aslinearoperator

from core.learning import Folds
from core.pool.history import JOINED
from core.signals import SOURCES, Signals
from core.signals.counts import binary, inverse, tally
from core.signals.form import Form
from core.signals.sources import OWN_COLUMNS
from core.signals.wordlists import CIVIC
from core.volunteers.history.record import GOAL, Record, factor_of

MEASURE_FACTORS = {"background": "demographics"}  # the rest are personal attributes
_MEASURE_PRIOR = 0.4
_EXPECTED = {"activity": 0.4, "form": 0.4, "history": 0.4, "background": 0.2}  # as in `Clue`
_FEWEST_HOLDERS = 3
_NOTHING = 1e-12
_SHARES = ("style",)
_SCREEN = 2  # standard errors by which a term must be over-represented among volunteers
_RIDGE, _RIDGE_STEPS = 4, 4
_FORM_STEPS = 10
_AFFIRMING_PRIOR, _INVOLVED_PRIOR = 0.5, 0.8
_GIVEAWAY, _FEWEST_TO_TELL = 0.9, 5  # the share of volunteers among those who have some rows, and their number
_LASTING = ("lately", "often", "year")  # the measures of a record that a label without a date can bear on
_PLAIN_ACTIVITY = ("posts", "active days", "people mentioned", "different hashtags")


class Reads(Enum):
    """What a clue is a model on."""

    MEASURES = auto()  # a table of `Signals.measures`
    TERMS = auto()  # a source of `Signals.sources`
    FORM = auto()  # a source's answers in `Signals.form`
    HISTORY = auto()  # one strand of `Signals.history`


@dataclass(frozen=True, eq=False)
class Clue:
    """One linear model, fitted once a fold.

    Attributes:
        source: A key of `Signals.measures` or of `SOURCES`, or the name of a strand of history.
        columns: The terms, measures or answers that it reads.
        weights: Those by fits.
        raw: Each person's out-of-fold value, centred.
        value: The same scaled, with long tails drawn in.
        prior: Its weight in the blend before any label is seen.
        expected: The weight that it moves towards as yeses come in, without having to earn it.
    """

    reads: Reads
    source: str
    columns: np.ndarray
    weights: np.ndarray
    raw: np.ndarray
    value: np.ndarray
    prior: float = 0.0
    expected: float = 0.0

    @classmethod
    def of_strand(cls, name: str, value: np.ndarray, prior: float = 0.0, expected: float = 0.0) -> "Clue":
        """A strand is given as one fact, so it keeps no weights to be opened by."""
        return cls(Reads.HISTORY, name, np.zeros(0, int), np.zeros(0), value, value, prior, expected)

    @property
    def factor(self) -> str:
        if self.reads == Reads.MEASURES:
            return MEASURE_FACTORS.get(self.source, "personal")
        return factor_of(self.source) if self.reads == Reads.HISTORY else SOURCES[self.source].factor

    @property
    def unproven(self) -> bool:
        """Whether it is one of the many clues that could look good by luck, and so must earn its weight."""
        return not (self.expected or self.source == "activity" or self.reads in (Reads.FORM, Reads.HISTORY))

    def share_out(self, x: sp.csr_array, rows: np.ndarray, mix: np.ndarray, amounts: np.ndarray) -> np.ndarray:
        """These people's `amounts` over the cells of their rows `x`, in proportion to weight times value.

        For measures and answers, which are centred, these are the linear model's Shapley values and add up to the
        amount. Terms are shown only where a person holds them, so the typical person's share is left over.
        """
        mixed = mix * (amounts * inverse(self.raw[rows]))[:, None]
        pieces = zip(np.split(x.indices, x.indptr[1:-1]), mixed.astype(self.weights.dtype), strict=True)
        return x.data * np.concatenate([self.weights.take(terms, axis=0) @ fits for terms, fits in pieces])


def standardised(table: pd.DataFrame, group: str) -> np.ndarray:
    """Counts on a log scale and shares on a root scale, as z-scores. Unknown is 0, the mean."""
    x = table.to_numpy(float)
    x = np.sqrt(x) if group in _SHARES else np.sign(x) * np.log1p(np.abs(x))
    spread = np.nanstd(x, axis=0)
    return np.nan_to_num((x - np.nanmean(x, axis=0)) * inverse(spread * (spread > 1e-9))).clip(-4, 4)


def per_spread(values: np.ndarray) -> np.ndarray:
    """What scales each column to unit variance; 0 for one that varies only by rounding."""
    spread = values.std(axis=0, keepdims=True)
    return inverse(spread * (spread > 1e-6))


def measure_clues(signals: Signals, yes: np.ndarray, folds: Folds, shrink: float) -> list[Clue]:
    """A ridge regression on each group of measures; and plain activity and nonprofit ties, which need no labels.

    A measure's weight is halved when there are `shrink` volunteers.
    """
    clues = []
    for group, table in signals.measures.items():
        if table.empty:
            continue
        x, present = standardised(table, group), table.notna().any(axis=1).to_numpy()
        models = []
        if group in ("activity", "nonprofits"):
            plain = table.columns.isin(_PLAIN_ACTIVITY) | (group == "nonprofits")
            models.append((np.outer(plain, np.ones(folds.mix.shape[1])), _MEASURE_PRIOR))
        if folds.weights.any():
            models.append((np.column_stack([_ridge(x, yes, each * present, shrink) for each in folds.weights.T]), 0.0))
        for weights, prior in models:
            raw = folds.out_of_fold(x @ weights)
            value = raw * per_spread(raw[present])
            expected = 0.0 if prior else _EXPECTED.get(group, 0.0)
            clues.append(Clue(Reads.MEASURES, group, np.arange(x.shape[1]), weights, raw, value, prior, expected))
    return clues


def form_clues(form: Form, hidden: frozenset[str], yes: np.ndarray, folds: Folds, shrink: float) -> list[Clue]:
    """How often someone says yes, which needs no labels; and one ridge regression on all answers, numbers and dates.

    Each is cut into a clue for each source, on one scale, so that the factors stay apart.
    """
    given, present = form.given.matrix, form.given.present
    shown = np.array([hidden.isdisjoint(lemmas) for lemmas in form.lemmas], np.float32)[:, None]
    models = []
    if form.affirms.any():
        models.append(
            (shown * np.outer(form.affirms, np.ones(folds.mix.shape[1])).astype(np.float32), _AFFIRMING_PRIOR, 0.0)
        )
    weights = (folds.weights * present[:, None]).astype(np.float32)
    if weights[yes].any():
        x = aslinearoperator(given) @ aslinearoperator(form.basis)
        penalty = shrink * weights.sum(axis=0) / weights[yes].sum(axis=0).clip(1)
        solution = _sparse_ridge(x, _centred(yes[:, None].astype(np.float32), weights), weights, penalty, _FORM_STEPS)
        models.append((shown * (form.basis @ solution), 0.0, _EXPECTED["form"]))
    of_source = {source: form.given.terms == source for source in form.given.terms.unique()}
    clues = []
    for weights, prior, expected in models:
        raws = {source: folds.out_of_fold(given @ (weights * mask[:, None])) for source, mask in of_source.items()}
        scale = per_spread(np.sum(list(raws.values()), axis=0)[present])
        for source, raw in raws.items():
            columns = np.flatnonzero(of_source[source])
            clues.append(Clue(Reads.FORM, source, columns, weights[columns], raw, raw * scale, prior, expected))
    return sorted(clues, key=lambda clue: clue.source)


def history_clues(record: Record, yes: np.ndarray, folds: Folds, shrink: float) -> list[Clue]:
    """General involvement, which needs no labels; and a ridge regression on how often and how lately."""
    record = without_giveaways(record, yes)
    x = record.on(record.history.end)
    x -= x.mean(axis=0)
    models = [(x * record.beliefs, _INVOLVED_PRIOR, 0.0)]
    if folds.weights.any():
        # Those who joined lately have had no time to earn the label, which says nothing against them.
        joining = [strand for strand, kind in enumerate(record.kinds) if kind == JOINED]
        is_learned = record.columns["measure"].isin(_LASTING) & ~record.columns["strand"].isin(joining)
        x *= per_spread(x) * is_learned.to_numpy()
        weights = np.array([_ridge(x, yes, each, shrink) for each in folds.weights.T])
        models.append((x * (folds.mix @ weights), 0.0, _EXPECTED["history"]))
    clues = []
    for terms, prior, expected in models:
        strands = record.by_strand(terms)
        strands *= per_spread(strands.sum(axis=1))
        for strand in np.flatnonzero(strands.any(axis=0)).tolist():
            clues.append(Clue.of_strand(record.name(strand), strands[:, strand], prior, expected))
    return sorted(clues, key=lambda clue: clue.source)


def without_giveaways(record: Record, yes: np.ndarray) -> Record:
    """Less the rows that give the label away: shifts, and whatever else only volunteers have, such as an induction."""
    history = record.history
    group, groups = pd.factorize(history.kind.astype(np.int64) * len(history.details) + history.detail)
    held = binary(tally(group, history.person, (len(groups), history.people)))
    holders = np.diff(held.indptr)
    gives_away = (holders >= _FEWEST_TO_TELL) & (held @ yes >= _GIVEAWAY * holders) & (yes.mean() < 0.5)
    return record.only((record.strand != GOAL) & ~gives_away[group])


def term_clues(signals: Signals, name: str, hidden: frozenset[str], surprise: np.ndarray, folds: Folds) -> list[Clue]:
    """Up to three readings of one source: its civic words, its most telling terms, and all its terms together.

    `surprise` is people by fits: the label less what activity alone predicts, so that a term earns no weight merely
    because busy people use more terms.
    """
    source = signals.sources[name]
    civic = source.terms.isin(list(CIVIC) if SOURCES[name].civic and source.matrix.nnz else [])
    common = source.holders >= _FEWEST_HOLDERS
    if name in OWN_COLUMNS:  # fixed answers are learned from whole
        common &= ~source.labels.str.startswith(tuple(f"{column}: " for column in signals.form.columns))
    columns = np.flatnonzero(common | civic)
    columns = columns[~source.terms[columns].isin(list(hidden))]
    x, present = source.tfidf(None, columns), source.present
    models = []
    if civic[columns].any():
        models.append((np.outer(civic[columns], np.ones(folds.mix.shape[1], np.float32)), SOURCES[name].civic))
    if folds.weights.any() and x.nnz:
        weights = (folds.weights * present[:, None]).astype(np.float32)
        target = _centred(surprise.astype(np.float32), weights)
        models.append((_screen(binary(x), target, weights), 0.0))
        models.append((_sparse_ridge(x, target, weights, _RIDGE, _RIDGE_STEPS), 0.0))
    clues = []
    for weights, prior in models:
        each = x @ weights
        scale = per_spread(each[present])  # so that the fits agree in scale
        raw = folds.out_of_fold(each * scale)
        raw = (raw - raw[present].mean()) * present
        value = np.arcsinh(2 * raw)
        value *= per_spread(value[present])
        clues.append(Clue(Reads.TERMS, name, columns, weights * scale, raw, value, prior))
    return clues


def _ridge(x: np.ndarray, yes: np.ndarray, weights: np.ndarray, shrink: float) -> np.ndarray:
    if not weights[yes].any():
        return np.zeros(x.shape[1])
    x = x - np.average(x, axis=0, weights=weights)
    penalty = weights.sum() * shrink / weights[yes].sum()
    return np.linalg.solve(x.T * weights @ x + penalty * np.eye(x.shape[1]), x.T @ (weights * yes))


def _screen(held: sp.csr_array, target: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """How far each term's holders do better than the rest, beyond `_SCREEN` standard errors."""
    total, holders = weights.sum(axis=0), held.T @ weights
    variance = (weights * target**2).sum(axis=0) * inverse(total)
    error = np.sqrt(variance * (holders * (1 - holders * inverse(total)).clip(0) + 1))
    return np.maximum(held.T @ (weights * target) * inverse(error) - _SCREEN, 0)


def _sparse_ridge(
    x: sp.csr_array | LinearOperator, target: np.ndarray, weights: np.ndarray, penalty: float | np.ndarray, steps: int
) -> np.ndarray:
    """Minimise Σ weight · (target - x w - intercept)² + penalty · |w|² for each fit, by conjugate gradients."""
    residual = x.T @ (weights * target)
    solution, direction, size = np.zeros_like(residual), residual, (residual**2).sum(axis=0)
    for _ in range(steps):
        pushed = x.T @ (weights * _centred(x @ direction, weights)) + penalty * direction
        step = size / ((direction * pushed).sum(axis=0) + _NOTHING)
        solution, residual = solution + step * direction, residual - step * pushed
        size, before = (residual**2).sum(axis=0), size
        direction = residual + size / (before + _NOTHING) * direction
    return solution


def _centred(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return values - (values * weights).sum(axis=0) * inverse(weights.sum(axis=0))
