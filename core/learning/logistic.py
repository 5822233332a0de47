"""Logistic regression that starts from a belief about each weight."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit


class Prior(NamedTuple):
    """What is believed of one weight before any label is seen.

    Attributes:
        centre: Its likeliest value, and `stiffness` how firmly it is held there.
        lowest: The least that it may be.
        cost: The log-likelihood that each unit of it must earn.
    """

    centre: float
    stiffness: float
    lowest: float = -np.inf
    cost: float = 0.0


def fit_logistic(x: np.ndarray, yes: np.ndarray, weights: np.ndarray, priors: list[Prior]) -> np.ndarray:
    """Minimise Σ weight · log-loss + Σ (stiffness/2 · (w - centre)² + cost · w) over w ≥ lowest.

    `priors` and the result have an entry for each column of `x`, and then one for the intercept.
    """
    from scipy.optimize import Bounds, minimize

    centre, stiffness, lowest, cost = np.array(priors).T
    design = np.column_stack([x, np.ones(len(x))])

    def loss_and_gradient(w: np.ndarray) -> tuple[float, np.ndarray]:
        log_odds = design @ w
        pull = stiffness * (w - centre)
        loss = weights @ (np.logaddexp(0, log_odds) - yes * log_odds) + pull @ (w - centre) / 2 + cost @ w
        return loss, design.T @ (weights * (expit(log_odds) - yes)) + pull + cost

    return minimize(loss_and_gradient, centre, jac=True, method="L-BFGS-B", bounds=Bounds(lowest), tol=1e-11).x
