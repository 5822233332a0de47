"""Turn out-of-fold values into probabilities, and probabilities into shares that add up."""

import numpy as np
from scipy.special import expit, logit

from core.learning import Folds, Prior, fit_logistic

_LEAST_WEIGHT = 0.015
_INTERCEPT_STIFFNESS = 0.1


def rate_of(yes: np.ndarray, weights: np.ndarray) -> float:
    """The weighted share of yeses, kept off 0 and 1."""
    return (weights @ yes + 0.5) / (weights.sum() + 1)


def blend(
    x: np.ndarray, yes: np.ndarray, folds: Folds, prior: np.ndarray, stiffness: float, doubt: np.ndarray
) -> tuple[np.ndarray, float]:
    """Each person's terms of log-odds, from fits that did not see them; and how far the intercept lies from the
    log-odds of the rate of yeses.

    A clue is never reversed, since out of fold a useless one looks slightly worse than chance. Nor is it dropped:
    faint clues still order the people whom the strong ones leave tied.
    """
    slopes = [Prior(centre, stiffness, _LEAST_WEIGHT, cost) for centre, cost in zip(prior, doubt, strict=True)]
    fits = np.zeros((folds.weights.shape[1], len(slopes) + 1))
    for fit, weights in zip(fits, folds.weights.T, strict=True):
        taught = weights > 0
        usual = logit(rate_of(yes, weights))
        fit[:] = fit_logistic(x[taught], yes[taught], weights[taught], [*slopes, Prior(usual, _INTERCEPT_STIFFNESS)])
        fit[-1] -= usual
    return x * (folds.mix @ fits[:, :-1]), fits[:, -1].mean()


def in_score_units(terms: np.ndarray, intercept: float) -> np.ndarray:
    """Rescale terms of log-odds so that they add up to the probability less the baseline, expit(intercept)."""
    total, baseline = terms.sum(axis=1), expit(intercept)
    flat = np.abs(total) < 1e-9
    slope = np.where(flat, baseline * (1 - baseline), (expit(intercept + total) - baseline) / (total + flat))
    return terms * slope[:, None]
