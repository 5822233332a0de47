"""Each equation against a slow, obvious version of it."""

import math

import numpy as np
import pandas as pd
import pytest

from core.pool import Pool
from core.signals import build_signals
from core.signals.tokens import tokenize
from core.volunteers.circles import OVERLAPS
from core.volunteers.paper import categories, network
from core.volunteers.paper.cleaning import clean
from core.volunteers.paper.learners import as_score

PEOPLE = 40


@pytest.fixture(params=range(3))
def graph(request, monkeypatch):
    """Sets of objects by relation and person, and their network, in several blocks and with some objects dense."""
    monkeypatch.setattr(network, "_BLOCK", 16)
    monkeypatch.setattr(network, "_POPULAR", 0.15)
    random = np.random.default_rng(request.param)
    held = {
        name: [set(random.choice(25, random.integers(0, 7) * (person > 0))) for person in range(PEOPLE)]
        for name in OVERLAPS
    }
    rows = [(f"{u:02}", name, f"t{item}") for name in held for u, items in enumerate(held[name]) for item in items]
    links = pd.DataFrame(rows, columns=["person_id", "relation", "target"])
    pool = Pool.of(pd.DataFrame(index=[f"{u:02}" for u in range(PEOPLE)]), links=links)
    return held, network.Network.of(build_signals(pool)), random.choice([-1.0, 0, 1], PEOPLE)


def overlap(sets):
    return np.array([[len(u & v) / len(u) if u else 0 for v in sets] for u in sets])


def smoothed(q, y):
    w = q @ q.T
    np.fill_diagonal(w, 0.0001)
    d = np.diag(w.sum(axis=1) ** -0.5)
    eta = 1 / (1 + 0.5)
    return np.array([(1 - eta) * np.linalg.inv(np.eye(len(q)) - eta * d @ w @ d) @ row for row in y])


def test_overlap_is_equation_6(graph):
    held, built, _ = graph
    for name, sets in held.items():
        np.testing.assert_allclose(built.overlaps[name].rows(slice(None)), overlap(sets), atol=1e-6)


def test_relevance_is_equations_7_9_and_12(graph):
    held, built, _ = graph
    q = sum(0.2 * overlap(sets) for sets in held.values())
    np.testing.assert_allclose(built.relevance, smoothed(q, q), atol=1e-5)


def test_vote_is_equation_13_and_splits_by_relation(graph):
    held, built, signs = graph
    q = sum(0.2 * overlap(sets) for sets in held.values())
    f, each = smoothed(q, q), [smoothed(q, 0.2 * overlap(sets)) for sets in held.values()]
    votes, parts = built.vote(signs), built.vote_by_relation(signs)
    for u in range(PEOPLE):
        voters = sorted((v for v in range(PEOPLE) if signs[v] and v != u), key=lambda v: -f[u, v])
        k = 1 + max(range(len(voters) - 1), key=lambda i: f[u, voters[i]] - f[u, voters[i + 1]])
        assert votes[u] == pytest.approx(sum(signs[v] * f[u, v] for v in voters[:k]) / k, abs=1e-5)
        assert parts[u] == pytest.approx([sum(signs[v] * g[u, v] for v in voters[:k]) / k for g in each], abs=1e-5)


def test_nobody_votes_on_themselves(graph):
    _, built, signs = graph
    for u in np.flatnonzero(signs):
        assert built.vote(np.where(np.arange(PEOPLE) == u, -signs, signs))[u] == built.vote(signs)[u]


def test_emotion_ratio_is_equation_3():
    words = tokenize(pd.Series(["love love awful table", "table chair", ""])).words
    balance = categories.category_table(words, {}, sensitive=False)[categories.BALANCE]
    assert balance[:2].tolist() == pytest.approx([0.5 * math.log(0.5001 / 0.2501), 0])
    assert np.isnan(balance[2])


def test_gain_ratio_matches_its_definition():
    def entropy(values):
        return -sum(p * math.log(p) for p in pd.Series(values).value_counts(normalize=True))

    random = np.random.default_rng(0)
    x = random.normal(size=(200, 4))
    yes = x[:, 1] + random.normal(size=200) > 0.5
    for column, ratio in zip(x.T, categories.gain_ratios(x, yes), strict=True):
        cuts = [column > np.quantile(column, tenth / 10) for tenth in range(1, 10)]
        gains = [entropy(yes) - sum(side.mean() * entropy(yes[side]) for side in (cut, ~cut)) for cut in cuts]
        assert ratio == pytest.approx(max(gains) / entropy(cuts[np.argmax(gains)]))


@pytest.mark.parametrize(
    ("text", "lemmas"),
    [
        ("We planted many trees yesterday", {"plant", "tree", "yesterday"}),
        ("Planted four trees today", set()),
        ("Apples, pears, plums, figs, limes, dates", set()),
        ("And so it was with the river", set()),
        ("Too short. We cleaned the old river! @sam", {"clean", "old", "river"}),
        ("ppl like @ann make the soup https://a.b/c,d,e,f,g,h", {"people", "like", "make", "soup"}),
        (None, set()),
    ],
)
def test_cleaning(text, lemmas):
    _, found = clean(pd.Series([text], dtype="str"))
    assert set(found.terms[found.matrix.indices]) == lemmas


def test_the_scale_keeps_order_and_moves_to_a_base_rate():
    scores = as_score(np.linspace(-3, 3, 601))
    assert (np.diff(scores) > 0).all() and scores[0] > 0 and scores[-1] < 1
    assert as_score(np.array([-0.14])) == pytest.approx(0.43)
    assert as_score(np.array([0.0]), 0.04) == pytest.approx(0.04)
