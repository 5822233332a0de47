"""The mathematics, against slow and obvious references."""

from dataclasses import replace
from itertools import combinations, permutations

import numpy as np
import pytest
import scipy.sparse as sp
from scipy.optimize import approx_fprime, minimize
from sklearn.linear_model import Lasso, Ridge

from core.experts import screened, solver
from core.experts.solver import Penalties, Problem, solve

PENALTIES = Penalties(alpha=0.7, beta=0.4, gamma=0.05)


def problem(sizes=(5, 3, 4), seed=0):
    random = np.random.default_rng(seed)
    views = [sp.csc_array(random.random((30, size)) * (random.random((30, size)) < 0.5)) for size in sizes]
    edges = np.array([[0, 1, 0], [1, 0, 1], [0, 1, 0]], bool)
    return Problem(views, random.choice([-1.0, 1.0], (30, 3)), random.random((30, 3)), edges)


def smooth_part(flat, given, penalties):
    """Eq. 4 less its L1 term, as the paper writes it."""
    w = flat.reshape(-1, 3)
    each = [view @ block for view, block in zip(given.views, np.split(w, given.starts[1:-1]), strict=True)]
    loss = 0.5 * (given.signs - sum(each) / len(each)) ** 2
    disagreement = sum((one - other) ** 2 for one, other in permutations(each, 2))
    graph = sum(((w[:, t] - w[:, u]) ** 2).sum() for t, u in combinations(range(3), 2) if given.edges[t, u])
    return (given.weights * (loss + penalties.gamma * disagreement)).sum() + penalties.alpha * graph


def test_the_gradient_matches_finite_differences():
    given, w = problem(), np.random.default_rng(1).normal(size=(12, 3))
    numerical = approx_fprime(w.ravel(), smooth_part, 1e-6, given, PENALTIES)
    np.testing.assert_allclose(given.gradient(w, PENALTIES).ravel(), numerical, atol=1e-4)


@pytest.mark.parametrize("first_weights", [2, 100])
def test_the_optimum_matches_an_independent_solver(monkeypatch, first_weights):
    monkeypatch.setattr(solver, "_FIRST_WEIGHTS", first_weights)
    given = problem()

    def split(halves):
        return smooth_part(halves[:36] - halves[36:], given, PENALTIES) + PENALTIES.beta * halves.sum()

    reference = minimize(split, np.zeros(72), method="L-BFGS-B", bounds=[(0, None)] * 72, tol=1e-12).x
    solution = solve(given, PENALTIES)
    assert solution.converged
    assert 0 < np.count_nonzero(solution.weights) < 36
    np.testing.assert_allclose(solution.weights.ravel(), reference[:36] - reference[36:], atol=0.005)


@pytest.mark.parametrize("sizes", [(12,), (5, 3, 4)])
def test_without_alpha_and_gamma_it_is_the_lasso(sizes):
    given = problem(sizes)
    ours, people = solve(given, Penalties(0, 0.2, 0)).weights, sp.hstack(given.views).toarray() / len(sizes)
    for topic, weights in enumerate(given.weights.T):
        lasso = Lasso(0.2 / weights.sum(), fit_intercept=False, tol=1e-10).fit(people, given.signs[:, topic], weights)
        np.testing.assert_allclose(ours[:, topic], lasso.coef_, atol=0.02)


def test_a_large_alpha_gives_joined_topics_one_model():
    given = replace(problem(), edges=np.array([[0, 1, 0], [1, 0, 0], [0, 0, 0]], bool))
    w = solve(given, Penalties(500, 0.1, 0)).weights
    assert np.abs(w[:, 0] - w[:, 1]).max() < 0.01 < np.abs(w[:, 0] - w[:, 2]).max()


def test_a_warm_start_saves_steps_and_an_unfinished_fit_says_so(monkeypatch):
    given = problem()
    cold = solve(given, PENALTIES)
    assert solve(given, PENALTIES, cold.weights).steps == 0 < cold.steps
    monkeypatch.setattr(solver, "_MOST_STEPS", 1)
    monkeypatch.setattr(solver, "_MOST_ROUNDS", 2)
    assert not solve(given, PENALTIES).converged


@pytest.mark.parametrize("gamma", [0, 0.5])
def test_the_default_ridge_minimises_its_objective(gamma):
    random = np.random.default_rng(0)
    source, present = np.array([0, 0, 1, 2, 2]), random.random((40, 3)) < 0.7
    design, targets = random.normal(size=(5, 40)) * present.T[source], 1.0 * (np.arange(40) < 8)
    balanced = np.where(targets, 5, 1) / 72
    penalty = screened._RIDGE * (design**2).sum() / 40 / 9

    def objective(both):
        each = [both[:5][source == s] @ design[source == s] for s in range(3)]
        apart = sum((each[s] - each[t]) ** 2 * present[:, s] * present[:, t] for s, t in combinations(range(3), 2))
        return balanced @ ((targets - sum(each) - both[5]) ** 2 + gamma * apart) + penalty * both[:5] @ both[:5]

    ours = screened.ridge(design, source, present, targets, np.ones(40), gamma)
    np.testing.assert_allclose(ours, minimize(objective, np.zeros(6)).x[:5], atol=1e-5)
    if not gamma:
        np.testing.assert_allclose(ours, Ridge(penalty).fit(design.T, targets, balanced).coef_, atol=1e-6)
