"""The default method's fast routines against slow, obvious ones."""

import numpy as np
import pytest
import scipy.sparse as sp
from scipy.special import expit

from core.learning import Labels
from core.signals.counts import unit_rows, with_values
from core.volunteers import clues
from core.volunteers.blend import in_score_units
from core.volunteers.circles import SPREAD, Circles


@pytest.fixture
def random():
    return np.random.default_rng(0)


def labels_of(yes):
    return Labels(yes, ~yes, np.zeros(len(yes), bool), np.ones(len(yes), bool))


def test_spreading_equals_the_dense_inverse(random):
    shared = {name: unit_rows(sp.csr_array((random.random((30, 12)) < 0.2).astype(float))) for name in "ab"}
    w = sum((b @ b.T).toarray() for b in shared.values())
    np.fill_diagonal(w, 0)
    scale = w.sum(axis=1) ** -0.5
    seeds = random.normal(size=(30, 2))
    f = np.linalg.solve(np.eye(30) - SPREAD * scale[:, None] * w * scale, seeds)
    np.testing.assert_allclose(seeds + sum(Circles(shared).spread(seeds, steps=50)), f, atol=1e-6)


def test_sparse_ridge_converges_to_scikit_learn(random):
    from sklearn.linear_model import Ridge

    x, weights = sp.random_array((40, 10), density=0.4, rng=0, format="csr"), random.choice([0, 0.5, 1], (40, 1))
    target = clues._centred(random.normal(size=(40, 1)), weights)
    expected = Ridge(4).fit(x.toarray(), target[:, 0], weights[:, 0]).coef_
    np.testing.assert_allclose(clues._sparse_ridge(x, target, weights, 4, 10)[:, 0], expected, atol=1e-6)


def test_shares_of_measures_are_shaps_values(sample_signals, random):
    import shap

    x = clues.standardised(sample_signals.measures["style"], "style")
    weights, rows = random.normal(size=x.shape[1]), np.arange(len(x))
    clue = clues.Clue(clues.Reads.MEASURES, "style", np.arange(x.shape[1]), weights[:, None], x @ weights, x @ weights)
    ours = with_values(
        sp.csr_array(x), clue.share_out(sp.csr_array(x), rows, np.ones((len(x), 1)), clue.value)
    ).toarray()
    theirs = shap.LinearExplainer((weights, 0.0), np.zeros((1, x.shape[1]))).shap_values(x)
    np.testing.assert_allclose(ours, theirs, atol=1e-9)


def test_score_units_add_up_and_keep_their_signs(random):
    terms = np.vstack([random.normal(size=(50, 3)) * 3, [1, -1, 0]])
    parts = in_score_units(terms, -1.2)
    np.testing.assert_allclose(expit(-1.2) + parts.sum(axis=1), expit(-1.2 + terms.sum(axis=1)))
    assert (np.sign(parts) == np.sign(terms)).all()
