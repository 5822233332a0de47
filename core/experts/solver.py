"""Eq. 4 of Xu, Zhou and Lawless (2017), by accelerated proximal gradient on a working set of weights.

With zᵢₛₜ = xᵢₛ·wₛₜ, the score that source s gives person i on topic t, and cᵢₜ that example's weight, it minimises

    Σᵢₜ cᵢₜ [½ (yᵢₜ − meanₛ zᵢₛₜ)² + γ Σₛ Σᵣ≠ₛ (zᵢₛₜ − zᵢᵣₜ)²] + α Σ₍ₜ,ᵤ₎ ‖wₜ − wᵤ‖² + β ‖W‖₁

With one source it is Eq. 1. W is features by topics, with the sources one under another.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

_FIRST_WEIGHTS = 100  # for each topic, in the first working set
_TOLERANCE = 0.01  # of β, on the optimality conditions
_MOST_STEPS, _MOST_ROUNDS = 3000, 12


class Penalties(NamedTuple):
    alpha: float
    beta: float
    gamma: float


class Solution(NamedTuple):
    weights: np.ndarray
    converged: bool
    steps: int


@dataclass(frozen=True, eq=False)
class Problem:
    """`views` are people by features, one a source. `signs` (y) and `weights` (c) are people by topics."""

    views: list[sp.csc_array]
    signs: np.ndarray
    weights: np.ndarray
    edges: np.ndarray

    @cached_property
    def starts(self) -> np.ndarray:
        return np.cumsum([0, *(view.shape[1] for view in self.views)])

    @cached_property
    def laplacian(self) -> sp.csr_array:
        return sp.csr_array(np.diag(self.edges.sum(axis=1)) - self.edges, dtype=np.float32)

    @cached_property
    def pull(self) -> np.ndarray:
        """Minus the gradient at zero. A β above its largest size leaves every weight at zero."""
        return np.vstack([view.T @ (self.weights * self.signs) for view in self.views]) / len(self.views)

    def scores(self, w: np.ndarray) -> list[np.ndarray]:
        """Each source's z, as people by topics."""
        blocks = np.split(w, self.starts[1:-1])
        used = [np.flatnonzero(block.any(axis=1)) for block in blocks]
        return [view[:, rows] @ block[rows] for view, block, rows in zip(self.views, blocks, used, strict=True)]

    def gradient(self, w: np.ndarray, penalties: Penalties) -> np.ndarray:
        """Of everything but the L1 term."""
        each, count = self.scores(w), len(self.views)
        mean = np.mean(each, axis=0)
        errors = ((mean - self.signs) / count + 4 * penalties.gamma * count * (z - mean) for z in each)
        loss = np.vstack([view.T @ (self.weights * error) for view, error in zip(self.views, errors, strict=True)])
        return loss + 2 * penalties.alpha * (self.laplacian @ w.T).T


class WorkingSet:
    """The problem with only some weights free: a small quadratic, whose steps never touch the data."""

    def __init__(self, problem: Problem, free: np.ndarray) -> None:
        self.problem, (self.topic, self.feature) = problem, np.nonzero(free.T)
        count = len(problem.views)
        grams, within = [], []
        for topic in range(free.shape[1]):
            chosen = self.feature[self.topic == topic]
            source = np.searchsorted(problem.starts, chosen, side="right") - 1
            columns = [
                view[:, chosen[source == s] - problem.starts[s]].toarray() for s, view in enumerate(problem.views)
            ]
            rooted = np.hstack(columns) * np.sqrt(problem.weights[:, [topic]])
            grams.append(rooted.T @ rooted)
            within.append(grams[-1] * (source == source[:, None]))
        gram = sp.block_diag(grams, "csr")
        self.loss, self.disagreement = gram / count**2, 4 * (count * sp.block_diag(within, "csr") - gram)
        place = sp.csr_array(
            (np.ones(len(self.topic)), (np.arange(len(self.topic)), self.feature)), (len(self.topic), len(free))
        )
        pairs = (place @ place.T).tocoo()  # the same feature under two topics
        coupling = problem.laplacian.toarray()[self.topic[pairs.row], self.topic[pairs.col]]
        self.graph = sp.csr_array((2 * coupling, (pairs.row, pairs.col)), pairs.shape)

    def solve(self, penalties: Penalties, start: np.ndarray) -> Solution:
        """FISTA with restarts, until the optimality conditions hold for the free weights."""
        hessian = self.loss + penalties.gamma * self.disagreement + penalties.alpha * self.graph
        pull, beta = self.problem.pull[self.feature, self.topic], penalties.beta
        # Gershgorin's bound, after scaling by the diagonal, gives each weight a safe step of its own.
        root = np.sqrt(hessian.diagonal()) + 1e-12
        step = 1 / (root * (abs(hessian) @ (1 / root)) + 1e-12)
        w = ahead = start[self.feature, self.topic].astype(hessian.dtype)
        momentum, steps = 1.0, 0
        while not (
            done := steps % 10 == 0 and _violation(w, hessian @ w - pull, beta).max(initial=0) <= _TOLERANCE * beta / 2
        ):
            if steps == _MOST_STEPS:
                break
            moved = ahead - step * (hessian @ ahead - pull)
            new = np.sign(moved) * np.maximum(np.abs(moved) - step * beta, 0)
            if (ahead - new) @ ((new - w) / step) > 0:
                momentum = 1.0
            following = (1 + (1 + 4 * momentum**2) ** 0.5) / 2
            w, ahead, momentum, steps = new, new + (momentum - 1) / following * (new - w), following, steps + 1
        weights = np.zeros_like(start)
        weights[self.feature, self.topic] = w
        return Solution(weights, bool(done), steps)


def solve(problem: Problem, penalties: Penalties, start: np.ndarray | None = None) -> Solution:
    """Grow the working set until no weight at all breaks the optimality conditions. `start` is a warm start."""
    w, steps = np.zeros_like(problem.pull) if start is None else start, 0
    for _ in range(_MOST_ROUNDS):
        violation = _violation(w, problem.gradient(w, penalties) if w.any() else -problem.pull, penalties.beta)
        if violation.max() <= _TOLERANCE * penalties.beta:
            return Solution(w, True, steps)
        more = max(_FIRST_WEIGHTS, int(np.count_nonzero(w, axis=0).mean()))
        w, _, taken = WorkingSet(problem, (w != 0) | largest(violation * (w == 0), more)).solve(penalties, w)
        steps += taken
    return Solution(w, False, steps)


def largest(values: np.ndarray, count: int) -> np.ndarray:
    """Where each column's `count` largest positive values are."""
    place = max(len(values) - count, 0)
    return (values >= np.partition(values, place, axis=0)[place]) & (values > 0)


def _violation(w: np.ndarray, gradient: np.ndarray, beta: float) -> np.ndarray:
    """How far zero is from each weight's subgradient."""
    return np.where(w == 0, np.abs(gradient) - beta, np.abs(gradient + beta * np.sign(w))).clip(0)
