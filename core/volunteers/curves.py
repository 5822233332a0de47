"""Precision, recall and F1 along each slider, from the out-of-fold scores of the people who were learned from."""

import numpy as np
import pandas as pd

from core.learning import FOLDS
from core.volunteers.default import ALPHAS
from core.volunteers.result import Fit


def has_curves(fit: Fit) -> bool:
    return bool(fit.labels.weights @ fit.labels.yes >= FOLDS)


def along_gamma(fit: Fit, alpha: float) -> pd.DataFrame:
    """By γ, from 0 to 1. With yeses only, blanks count as noes, so precision is a lower bound."""
    return _measures(fit, alpha, np.linspace(0, 1, 101))


def along_alpha(fit: Fit, alpha_now: float, gamma_now: float) -> pd.DataFrame:
    """By α, each time selecting as many people as now, since a fixed γ would select ever fewer."""
    judged = fit.labels.weights > 0
    share = (fit.scores(alpha_now)[judged] >= gamma_now).mean()
    rows = [_measures(fit, alpha, np.quantile(fit.scores(alpha)[judged], [1 - share])) for alpha in ALPHAS]
    return pd.concat(rows).set_axis(ALPHAS)


def _measures(fit: Fit, alpha: float, gammas: np.ndarray) -> pd.DataFrame:
    judged = fit.labels.weights > 0
    scores, yes = fit.scores(alpha)[judged], fit.labels.yes[judged]
    asked, reached = (len(some) - np.searchsorted(np.sort(some), gammas) for some in (scores, scores[yes]))
    precision = reached / np.where(asked > 0, asked, np.nan)
    table = {"precision": precision, "recall": reached / yes.sum(), "F1": 2 * reached / (asked + yes.sum())}
    return pd.DataFrame(table, gammas)
