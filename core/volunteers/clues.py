"""Clues: small linear models, each on one source. The default method blends them.

A clue is centred on the people who have its source and is 0 for everyone else, so a missing source is neutral.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy.sparse as sp

from core.learning import Folds
from core.signals import SOURCES, Signals
from core.signals.counts import binary, inverse
from core.signals.wordlists import CIVIC

MEASURE_FACTORS = {"background": "demographics", "tags": "activators"}  # the rest are personal attributes
MEASURE_PRIOR = 0.4
_FEWEST_HOLDERS = 3
_NOTHING = 1e-12
_SHARES = ("style",)
_SCREEN = 2  # standard errors by which a term must be over-represented among volunteers
_RIDGE, _RIDGE_STEPS = 4, 4
_PLAIN_ACTIVITY = ("posts", "active days", "people mentioned", "different hashtags")


@dataclass(frozen=True, eq=False)
class Clue:
    """One linear model, fitted once a fold.

    Attributes:
        source: A key of `Signals.sources`, or of `Signals.measures` if `columns` is None.
        columns: The terms of the source that it reads.
        weights: Terms or measures by fits.
        raw: Each person's out-of-fold value, centred.
        value: The same scaled, with long tails drawn in.
        prior: Its weight in the blend before any label is seen.
    """

    source: str
    columns: np.ndarray | None
    weights: np.ndarray
    raw: np.ndarray
    value: np.ndarray
    prior: float = 0.0

    @property
    def factor(self) -> str:
        return MEASURE_FACTORS.get(self.source, "personal") if self.columns is None else SOURCES[self.source].factor

    def share_out(self, x: sp.csr_array, rows: np.ndarray, mix: np.ndarray, amounts: np.ndarray) -> np.ndarray:
        """These people's `amounts` over the cells of their rows `x`, in proportion to weight times value.

        For measures, which are centred, these are the linear model's Shapley values and add up to the amount. Terms
        are shown only where a person holds them, so the typical person's share is left over.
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
            models.append((np.outer(plain, np.ones(folds.mix.shape[1])), MEASURE_PRIOR))
        if folds.weights.any():
            models.append((np.column_stack([_ridge(x, yes, each * present, shrink) for each in folds.weights.T]), 0.0))
        for weights, prior in models:
            raw = folds.out_of_fold(x @ weights)
            clues.append(Clue(group, None, weights, raw, raw * per_spread(raw[present]), prior))
    return clues


def term_clues(signals: Signals, name: str, hidden: frozenset[str], surprise: np.ndarray, folds: Folds) -> list[Clue]:
    """Up to three readings of one source: its civic words, its most telling terms, and all its terms together.

    `surprise` is people by fits: the label less what activity alone predicts, so that a term earns no weight merely
    because busy people use more terms.
    """
    source = signals.sources[name]
    civic = source.terms.isin(list(CIVIC) if SOURCES[name].civic and source.matrix.nnz else [])
    columns = np.flatnonzero((source.holders >= _FEWEST_HOLDERS) | civic)
    columns = columns[~source.terms[columns].isin(list(hidden))]
    x, present = source.tfidf(None, columns), source.present
    models = []
    if civic[columns].any():
        models.append((np.outer(civic[columns], np.ones(folds.mix.shape[1], np.float32)), SOURCES[name].civic))
    if folds.weights.any() and x.nnz:
        weights = (folds.weights * present[:, None]).astype(np.float32)
        target = _centred(surprise.astype(np.float32), weights)
        models += [(_screen(binary(x), target, weights), 0.0), (_sparse_ridge(x, target, weights), 0.0)]
    clues = []
    for weights, prior in models:
        each = x @ weights
        scale = per_spread(each[present])  # so that the fits agree in scale
        raw = folds.out_of_fold(each * scale)
        raw = (raw - raw[present].mean()) * present
        value = np.arcsinh(2 * raw)
        value *= per_spread(value[present])
        clues.append(Clue(name, columns, weights * scale, raw, value, prior))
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


def _sparse_ridge(x: sp.csr_array, target: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Minimise Σ weight · (target - x w - intercept)² + λ |w|² for each fit, by a few conjugate-gradient steps."""
    residual = x.T @ (weights * target)
    solution, direction, size = np.zeros_like(residual), residual, (residual**2).sum(axis=0)
    for _ in range(_RIDGE_STEPS):
        pushed = x.T @ (weights * _centred(x @ direction, weights)) + _RIDGE * direction
        step = size / ((direction * pushed).sum(axis=0) + _NOTHING)
        solution, residual = solution + step * direction, residual - step * pushed
        size, before = (residual**2).sum(axis=0), size
        direction = residual + size / (before + _NOTHING) * direction
    return solution


def _centred(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return values - (values * weights).sum(axis=0) * inverse(weights.sum(axis=0))
