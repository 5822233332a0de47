from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from core.learning import Labels
from core.pool import Pool
from core.ranking import Rung, shortlist
from core.signals import build_signals
from core.signals.search import search
from core.volunteers import Settings, fit_volunteers, with_cause
from core.volunteers.peers import Peers


def fit(pool, signals=None, **settings):
    return fit_volunteers(pool, signals or build_signals(pool), Settings(**settings))


def keeping(pool, yeses):
    volunteer = pool.people["volunteer"]
    return pool.labelled(volunteer=volunteer.where((volunteer == "yes") & ((volunteer == "yes").cumsum() <= yeses)))


def gardeners(size=1500, seed=0):
    """A list in which gardeners and the well connected volunteer more, with each person's true chance."""
    random = np.random.default_rng(seed)
    hobby, reach = random.choice(["gardening", "chess", "rowing", "baking"], size), random.normal(size=size)
    chance = expit(-2 + 2 * (hobby == "gardening") + 0.8 * reach)
    people = {"bio": hobby, "connections": np.exp(5 + reach).astype(int)}
    people["volunteer"] = np.where(random.random(size) < chance, "yes", "no")
    return Pool.of(pd.DataFrame(people, [f"{row:04}" for row in range(size)])), chance


@pytest.mark.parametrize(
    ("yes", "no", "blank", "rung"),
    [
        *((0, 0, 50, Rung.NONE), (0, 9, 50, Rung.NONE), (50, 0, 0, Rung.NONE), (1, 0, 50, Rung.FEW)),
        *((80, 3, 1900, Rung.FEW), (80, 3, 20, Rung.FEW), (30, 60, 20, Rung.FULL), (6, 6, 0, Rung.FULL)),
    ],
)
def test_rungs(yes, no, blank, rung):
    people = pd.DataFrame({"volunteer": ["yes"] * yes + ["no"] * no + [None] * blank, "do_not_contact": None})
    assert Labels.of(people, np.ones(len(people), bool)).rung == rung


@pytest.mark.parametrize(("yeses", "cause"), [(0, ""), (0, "food bank"), (1, ""), (6, "food bank"), (70, "")])
def test_features_add_up_to_factors_and_factors_to_the_score(sample, sample_signals, yeses, cause):
    fitted = fit(keeping(sample, yeses), sample_signals)
    fitted = with_cause(fitted, search(sample_signals, cause)) if cause else fitted
    rows = np.arange(0, len(sample.people), 9)
    for alpha in (0, 0.35, 1):
        ranking = fitted.ranking(sample_signals, alpha)
        np.testing.assert_allclose(ranking.parts.sum(axis=1), fitted.scores(alpha), atol=1e-9)
        assert ranking.parts.sum(axis=1).between(0, 1).all()
        factors = ranking.parts.iloc[rows, 1:].set_axis(rows)
        named = ranking.explain(rows).pivot_table("amount", "row", "part", "sum").reindex_like(factors).fillna(0)
        np.testing.assert_allclose(named, factors, atol=1e-5)


def test_row_order_changes_nothing(sample, sample_signals):
    tables = (
        table.sample(frac=1, random_state=1) for table in (sample.people, sample.posts, sample.links, sample.targets)
    )
    shuffled = Pool.of(*tables, sample.own, sample.evidence)
    np.testing.assert_allclose(fit(shuffled).scores(0.3), fit(sample, sample_signals).scores(0.3), atol=1e-6)


def test_shuffled_labels_cannot_be_predicted(sample, sample_signals):
    from sklearn.metrics import roc_auc_score

    areas = []
    for seed in range(4):
        yes = np.random.default_rng(seed).random(len(sample.people)) < 0.3
        fitted = fit(sample.labelled(volunteer=np.where(yes, "yes", "no")), sample_signals)
        areas.append([roc_auc_score(yes, fitted.scores(alpha)) for alpha in (0, 1)])
    np.testing.assert_allclose(np.mean(areas, axis=0), 0.5, atol=0.06)


def test_full_label_scores_are_probabilities_and_follow_a_stated_base_rate():
    pool, chance = gardeners()
    scores = fit(pool).scores(0)
    assert np.abs(scores - chance).mean() < 0.03
    seen = (pool.people["volunteer"] == "yes").mean()
    odds = scores / (1 - scores) * (0.04 / 0.96) / (seen / (1 - seen))
    np.testing.assert_allclose(fit(pool, base_rate=0.04).scores(0), odds / (1 + odds), atol=1e-3)


def test_a_missing_source_is_neutral_and_alpha_needs_links():
    pool, _ = gardeners()
    pool = replace(pool, people=pool.people.assign(bio=pool.people["bio"].mask(np.arange(1500) < 100)))
    fitted = fit(pool)
    assert (fitted.user["personal"].iloc[:100] == 0).all()
    assert (fitted.user["personal"].iloc[100:] != 0).all()
    assert "share a follow" in fitted.alpha_off
    np.testing.assert_array_equal(fitted.scores(1), fitted.scores(0))


def test_alpha_rises_when_only_circles_tell():
    """Each pair of friends shares one account, which is too rare to be a clue by itself."""
    random, ids = np.random.default_rng(0), np.array([f"{row:03}" for row in range(400)])
    pairs = np.column_stack([np.arange(400).repeat(4), (np.arange(400).repeat(4) + np.tile([1, 2, 3, 4], 400)) % 400])
    links = pd.DataFrame({"person_id": ids[pairs.ravel()], "relation": "follows", "target": np.arange(1600).repeat(2)})
    yes = (np.arange(400) // 40 % 3 == 0) ^ (random.random(400) < 0.05)
    assert fit(Pool.of(pd.DataFrame({"volunteer": np.where(yes, "yes", "no")}, ids), links=links)).alpha > 0.8


def test_sensitive_facts_and_switched_off_words_do_not_count():
    pool, _ = gardeners()
    people = pool.people
    marked = people.assign(gender=people["volunteer"], relationship_status=people["volunteer"])
    np.testing.assert_array_equal(fit(replace(pool, people=marked)).scores(0), fit(pool).scores(0))
    faith = replace(pool, people=people.assign(bio=people["bio"].replace("gardening", "Muslim")))
    signals = build_signals(faith)
    assert "muslim" not in set(fit(faith).ranking(signals).explain(np.arange(99))["term"])
    signals, rows = build_signals(pool), np.arange(99)
    terms = set(fit(pool).ranking(signals).explain(rows)["term"])
    assert terms - set(fit(pool, hidden=("chess",)).ranking(signals).explain(rows)["term"]) == {"chess"}


def test_with_labels_a_cause_only_filters(sample, sample_signals):
    fitted, match = fit(sample, sample_signals), search(sample_signals, "animal rescue")
    listed = shortlist(with_cause(fitted, match).ranking(sample_signals), top=10)
    pd.testing.assert_series_equal(listed["score"], shortlist(fitted.ranking(sample_signals))["score"])
    assert listed["selected"].sum() == 10
    assert match.found[listed.loc[listed["selected"], "row"]].all()


def test_the_first_yes_does_not_throw_the_cause_away(sample, sample_signals):
    match = search(sample_signals, "animal rescue")
    before, after = (with_cause(fit(keeping(sample, yeses), sample_signals), match).scores(0) for yeses in (0, 1))
    assert np.corrcoef(before, after)[0, 1] > 0.99


def test_do_not_contact_leaves_learning_and_the_list(sample, sample_signals):
    yes = sample.people["volunteer"] == "yes"
    ranking = fit(sample.labelled(do_not_contact=yes.map({True: "yes"})), sample_signals).ranking(sample_signals)
    assert ranking.rung == Rung.NONE
    assert not shortlist(ranking, include_known=True).index.isin(yes.index[yes]).any()


def test_one_more_opt_out_hardly_moves_the_rest(sample, sample_signals):
    blank = sample.people.index[sample.people["volunteer"].isna()][0]
    fewer = sample.labelled(do_not_contact=pd.Series("yes", [blank]).reindex(sample.people.index))
    assert np.abs(fit(fewer, sample_signals).scores(0) - fit(sample, sample_signals).scores(0)).mean() < 0.003


def test_peers_are_volunteers_other_than_the_person(sample, sample_signals):
    yes = (sample.people["volunteer"] == "yes").to_numpy()
    peers, row = Peers(sample_signals, yes), np.flatnonzero(yes)[0]
    alike = peers.most_like(row)
    assert len(alike) == 3
    assert yes[alike].all()
    assert row not in alike
    assert peers.linked(row).tolist() == np.flatnonzero(sample_signals.knows.toarray()[row] * yes).tolist()


def test_names_alone_are_all_listed_with_one_score():
    pool = Pool.of(pd.DataFrame({"name": ["Ana", "Bo", "Cy"], "volunteer": [None, None, "yes"]}, ["1", "2", "3"]))
    ranking = fit(pool).ranking(build_signals(pool))
    listed = shortlist(ranking, top=1)
    assert listed["selected"].tolist() == [True, False]
    assert listed["score"].nunique() == 1
    assert "nothing to rank by" in ranking.notes[0]
    assert ranking.explain(np.arange(3)).empty
