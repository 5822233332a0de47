import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

from core.errors import InputError
from core.experts import DEFAULT, PAPER, SETRL, SVM, TRL, Labels, Settings, rank_topic, rank_topics
from core.pool import Pool
from core.ranking import Rung, shortlist
from core.signals import build_signals

FIXED = replace(PAPER, alpha=0.002, beta=0.05, gamma=0.002)


@pytest.fixture(scope="module")
def labels(sample):
    return Labels.of(sample.people["expertise"])


def only(sample, rows, topic="Group A"):
    return pd.Series(topic, sample.people.index).where(np.isin(np.arange(len(sample.people)), rows))


def test_labels_ignore_case_and_a_thumbs_down_wins():
    cells = pd.Series(["Tax; law", "tax ;", "Tax", None, "law"], list("abcde"))
    labels = Labels.of(cells, {"TAX": ["c", "d"]}, left_out=cells.index == "e")
    assert labels.topics == ("law", "Tax")
    assert labels.yes.toarray().T.tolist() == [[1, 0, 0, 0, 0], [1, 1, 0, 0, 0]]
    assert labels.non_experts(labels.column(" tAx")).tolist() == [0, 0, 1, 1, 0]
    assert labels.column("art") is None


def test_related_topics_are_correlated_labels(labels):
    correlation = np.corrcoef(labels.yes.toarray()[labels.labelled].T)
    graph = np.array([labels.related(column) for column in range(len(labels.topics))])
    assert graph.any()
    np.testing.assert_allclose(graph[graph > 0], correlation[graph > 0])


@pytest.mark.parametrize(
    "settings",
    [
        *(DEFAULT, Settings(("bio", "lists"), gamma=0.5), PAPER, SETRL, replace(TRL, beta=0.1), SVM),
        *(replace(FIXED, weighting=name) for name in ("binary", "tfidf")),
        replace(FIXED, weighting="lda", topic_count=30, sources=("lists",)),
    ],
)
def test_every_method_finds_hidden_experts_and_its_reasons_add_up(sample_signals, labels, settings):
    rankings = list(rank_topics(sample_signals, labels, settings=settings))
    assert [ranking.topic for ranking in rankings] == list(labels.topics)
    assert np.mean([roc_auc_score(ranking.known, ranking.scores) for ranking in rankings]) > 0.62
    parts, rows = rankings[0].parts, np.arange(0, len(sample_signals.ids), 7)
    assert parts.sum(axis=1).between(0, 1).all()
    sums = rankings[0].explain(rows).pivot_table("amount", "row", "part", "sum")
    np.testing.assert_allclose(sums.reindex(rows, columns=parts.columns[1:]).fillna(0), parts.iloc[rows, 1:], atol=1e-5)


@pytest.mark.parametrize("settings", [DEFAULT, FIXED])
def test_random_labels_score_no_better_than_chance(sample, sample_signals, settings):
    cells = pd.Series(np.random.default_rng(0).choice(["zzq", "qqz"], len(sample.people)), sample.people.index)
    [ranking] = rank_topics(sample_signals, Labels.of(cells), ["zzq"], settings)
    assert ranking.rung == Rung.FULL
    assert 0.4 < roc_auc_score(ranking.known, ranking.scores) < 0.58
    assert ranking.scores.mean() == pytest.approx(0.5, abs=0.05)


def test_a_few_experts_teach_a_topic_whose_name_says_nothing(sample, sample_signals, labels):
    known, hidden = np.split(np.flatnonzero(labels.experts(labels.column("nutrition"))), [5])
    ranking = rank_topic(sample_signals, Labels.of(only(sample, known, "zzq")), "ZZQ")
    assert ranking.rung == Rung.FEW
    assert shortlist(ranking, 20).query("selected")["row"].isin(hidden).sum() >= 3


def test_thumbs_down_lower_those_who_are_alike(sample, sample_signals, labels):
    topic, blank = "nutrition, housing", only(sample, [])
    housing = labels.experts(labels.column("housing"))
    rejected, alike = np.split(np.flatnonzero(housing), [4])
    before, after = (
        pd.Series(rank_topic(sample_signals, Labels.of(blank, noes), topic).scores).rank(ascending=False)[alike].sum()
        for noes in ({}, {topic: sample_signals.ids[rejected]})
    )
    assert after > before


def test_bios_and_lists_matter(sample_signals, labels):
    def precision(sources):
        rankings = rank_topics(sample_signals, labels, settings=Settings(sources))
        return np.mean([average_precision_score(ranking.known, ranking.scores) for ranking in rankings])

    assert precision(("posts", "bio", "friends", "followers", "lists")) > precision(("posts",)) + 0.03


@pytest.mark.parametrize("moved", [Settings(alpha=1), Settings(gamma=1)])
def test_each_slider_changes_the_scores(sample_signals, labels, moved):
    before, after = (rank_topic(sample_signals, labels, "charity finance", each).scores for each in (DEFAULT, moved))
    assert np.abs(before - after).max() > 0.01


def test_people_left_out_are_neither_learned_from_nor_listed(sample, sample_signals):
    expertise = sample.people["expertise"]
    left_out = expertise.str.contains("housing", na=False).to_numpy()
    ranking = rank_topic(sample_signals, Labels.of(expertise, left_out=left_out), "housing")
    assert ranking.rung == Rung.NONE
    assert not left_out[shortlist(ranking, include_known=True)["row"]].any()


@pytest.mark.parametrize("experts", [1, 10_000])
def test_a_topic_that_one_person_or_everyone_has_is_ranked(sample, sample_signals, experts):
    ranking = rank_topic(sample_signals, Labels.of(only(sample, np.arange(experts), "housing")), "housing")
    assert shortlist(ranking, 5)["selected"].sum() == 5
    assert ranking.parts.notna().all(axis=None)


@pytest.mark.parametrize("people", [1, 2, 3])
def test_tiny_pools_are_ranked(people):
    table = pd.DataFrame({"bio": ["Tax lawyer", "Tax adviser", None], "expertise": ["tax", None, "art"]})[:people]
    pool = Pool.of(table)
    for ranking in rank_topics(build_signals(pool), Labels.of(pool.people["expertise"])):
        assert np.isfinite(ranking.scores).all()
        assert ranking.explain(np.arange(people))["amount"].notna().all()


def test_what_cannot_be_ranked_says_why(sample_signals, labels):
    with pytest.raises(InputError, match="topic is empty"):
        rank_topic(sample_signals, labels, " ")
    with pytest.raises(InputError, match="marked as experts on “chess”"):
        list(rank_topics(sample_signals, labels, ["chess"], PAPER))
    bare = Pool.of(pd.DataFrame({"name": ["Ann", "Bo"]}))
    signals, none = build_signals(bare), Labels.of(bare.people["expertise"])
    with pytest.raises(InputError, match="no text"):
        list(rank_topics(signals, none, ["chess"]))
    with pytest.raises(InputError, match="--topic"):
        list(rank_topics(signals, none))


def test_labels_take_room_for_what_is_said_and_not_for_every_topic():
    labels = Labels.of(pd.Series([f"topic {row}" for row in range(3000)]))
    assert len(pickle.dumps(labels)) < 3000 * 100
    hidden = labels.hiding(np.arange(3000) > 0)
    assert (hidden.sizes.sum(), hidden.column("topic 0"), hidden.column("topic 1")) == (1, 0, None)
