import numpy as np
import pandas as pd
from scipy.special import expit

from core import experts
from core.learning import Folds, Labels, Prior, deal, fit_logistic
from core.ranking import Rung


def problem():
    random = np.random.default_rng(0)
    x = random.normal(size=(200, 3))
    return x, random.random(200) < expit(x @ [1.5, -1, 0.5] - 1), random.choice([0.5, 1], 200)


def test_a_plain_prior_gives_scikit_learns_fit():
    from sklearn.linear_model import LogisticRegression

    x, yes, weights = problem()
    theirs = LogisticRegression(C=1 / 5, tol=1e-10).fit(x, yes, weights)
    ours = fit_logistic(x, yes, weights, [Prior(0, 5)] * 3 + [Prior(0, 0)])
    np.testing.assert_allclose(ours, [*theirs.coef_[0], *theirs.intercept_], atol=1e-4)


def test_no_small_step_within_the_bounds_improves_the_fit():
    x, yes, weights = problem()
    best = fit_logistic(x, yes, weights, [Prior(0.4, 5, lowest=0.1, cost=3)] * 3 + [Prior(-2, 0.1)])

    def objective(w):
        chance = expit(x @ w[:3] + w[3])
        loss = -weights @ np.log(np.where(yes, chance, 1 - chance))
        return loss + 5 / 2 * ((w[:3] - 0.4) ** 2).sum() + 3 * w[:3].sum() + 0.05 * (w[3] + 2) ** 2

    assert best[1] == 0.1
    steps = [step for step in np.vstack([np.eye(4), -np.eye(4)]) * 1e-3 if (best + step)[:3].min() >= 0.1]
    assert min(objective(best + step) for step in steps) > objective(best)


def test_groups_are_dealt_evenly_and_others_keep_their_fold():
    rows = np.arange(103)
    first, second = rows < 12, (rows >= 12) & (rows < 30)
    fold = deal(103, [first, second], seed=0)
    for group in (first, second, first | second):
        assert np.ptp(np.bincount(fold[group])) <= 1
    np.testing.assert_array_equal(fold[30:], deal(103, [], seed=0)[30:])


def test_nobody_is_scored_by_a_fit_that_saw_them():
    yes = np.random.default_rng(0).random(103) < 0.2
    folds = Folds.of(Labels(yes, ~yes, np.zeros(103, bool), np.ones(103, bool)), repeats=3)
    assert not (folds.weights * folds.mix).any()
    np.testing.assert_allclose(folds.mix.sum(axis=1), 1)
    assert np.ptp(folds.weights[yes].sum(axis=0)) <= 1


def test_a_topics_rung_follows_the_same_rule():
    def rung(blanks):
        return experts.Labels.of(pd.Series(["law"] * 6 + ["tax"] * 14 + [None] * blanks)).on(0).rung

    assert (rung(10), rung(30)) == (Rung.FULL, Rung.FEW)
