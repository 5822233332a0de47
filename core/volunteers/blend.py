"""Turn out-of-fold values into probabilities, and probabilities into shares that add up."""

import numpy as np
from scipy.special import expit, logit

from core.volunteers.labels import Folds

FLOOR = 0.015
_STEPS = 25


def rate_of(yes: np.ndarray, weights: np.ndarray) -> float:
    """The weighted share of yeses, kept off 0 and 1."""
    return (weights @ yes + 0.5) / (weights.sum() + 1)


def logistic(
    x: np.ndarray, yes: np.ndarray, weights: np.ndarray, prior: np.ndarray, stiffness: float, doubt: np.ndarray
) -> np.ndarray:
    """Minimise Σ weight · log-loss + stiffness/2 · |w - prior|² + doubt · w over w ≥ FLOOR, by projected Newton steps.

    A clue is never reversed, since out of fold a useless one looks slightly worse than chance. Nor is it dropped:
    faint clues still order the people whom the strong ones leave tied.
    Returns w, then the intercept's distance from the log-odds of the rate of yeses.
    """
    rate = rate_of(yes, weights)
    x, centre = np.column_stack([x, np.ones(len(x))]), np.r_[prior, 0]
    bounded = np.arange(len(centre)) < len(prior)
    ridge, cost = np.where(bounded, stiffness, 0.1), np.r_[doubt, 0]

    def loss(w: np.ndarray) -> float:
        z = x @ w + logit(rate)
        return weights @ (np.logaddexp(0, z) - yes * z) + ridge @ (w - centre) ** 2 / 2 + cost @ w

    lowest = np.where(bounded, FLOOR, -np.inf)
    w = np.maximum(centre, lowest)
    for _ in range(_STEPS):
        p = expit(x @ w + logit(rate))
        gradient = x.T @ (weights * (p - yes)) + ridge * (w - centre) + cost
        free = (w > lowest) | (gradient < 0)
        if np.abs(gradient[free]).max() < 1e-6:
            break
        step = np.zeros_like(w)
        curvature = x[:, free].T * (weights * p * (1 - p)) @ x[:, free] + np.diag(ridge[free])
        step[free] = np.linalg.solve(curvature, gradient[free])
        trials = (np.maximum(w - step / 2**halvings, lowest) for halvings in range(20))
        now = loss(w)
        w = next((trial for trial in trials if loss(trial) <= now), w)
    return w


def blend(
    x: np.ndarray, yes: np.ndarray, folds: Folds, prior: np.ndarray, stiffness: float, doubt: np.ndarray
) -> tuple[np.ndarray, float]:
    """Each person's terms of log-odds, from fits that did not see them; and the intercept, as `logistic` gives it."""
    fits = np.array([logistic(x[w > 0], yes[w > 0], w[w > 0], prior, stiffness, doubt) for w in folds.weights.T])
    return x * (folds.mix @ fits[:, :-1]), fits[:, -1].mean()


def in_score_units(terms: np.ndarray, intercept: float) -> np.ndarray:
    """Rescale terms of log-odds so that they add up to the probability less the baseline, expit(intercept)."""
    total, baseline = terms.sum(axis=1), expit(intercept)
    flat = np.abs(total) < 1e-9
    slope = np.where(flat, baseline * (1 - baseline), (expit(intercept + total) - baseline) / (total + flat))
    return terms * slope[:, None]
