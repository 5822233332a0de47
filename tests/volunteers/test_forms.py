"""Sheets of fixed answers, numbers and dates."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from core.pool import Pool
from core.ranking.reasons import why
from core.signals import build_signals
from core.volunteers import Settings, fit_volunteers

SIZE = 600
DONE, NOT_DONE = "Have done this", "Have not done this"


def ranked(columns, yes=None, **settings):
    own = pd.DataFrame(columns).set_axis([f"{row:03}" for row in range(SIZE)])
    people = own[[]] if yes is None else own[[]].assign(volunteer=np.where(yes, "yes", "no"))
    pool = Pool.of(people, own=own, evidence=dict.fromkeys(own, "personal"))
    signals = build_signals(pool)
    return pool, fit_volunteers(pool, signals, Settings(**settings)).ranking(signals)


@pytest.fixture
def random():
    return np.random.default_rng(0)


def test_answers_that_share_their_words_are_told_apart_and_given_as_reasons(random):
    signed = random.random(SIZE) < 0.4
    yes = random.random(SIZE) < np.where(signed, 0.7, 0.1)
    pool, ranking = ranked(
        {"Signed": np.where(signed, DONE, NOT_DONE), "Day": random.choice(["Mon", "Sun"], SIZE)}, yes
    )
    assert ranking.scores[signed].min() > ranking.scores[~signed].max()
    rows = np.flatnonzero(signed)[:5]
    named = ranking.explain(rows)
    assert all(reason.startswith(f"Signed: “{DONE}”") for reason in why(named, rows, pool))
    np.testing.assert_allclose(named.groupby("row")["amount"].sum(), ranking.parts["personal"].iloc[rows], atol=1e-6)


def test_saying_yes_counts_without_labels_until_the_labels_disagree(random):
    ticked = random.random(SIZE) < 0.5
    columns = {"Works weekends": np.where(ticked, "x", None), "Town": random.choice(["Ely", "Rye"], SIZE)}
    assert roc_auc_score(ticked, ranked(columns)[1].scores) == 1
    assert roc_auc_score(ticked, ranked(columns, random.random(SIZE) < np.where(ticked, 0.1, 0.6))[1].scores) == 0


@pytest.mark.parametrize(
    "written",
    [
        lambda days: (days**4).astype(str),
        lambda days: (pd.Timestamp("2020-01-01") + pd.to_timedelta(days, "D")).strftime("%d/%m/%Y"),
        lambda days: (pd.Timestamp("2020-01-01") + pd.to_timedelta(days, "D")).strftime("%b %d, %Y"),
    ],
)
def test_numbers_and_dates_count_by_their_order_alone(random, written):
    days = random.integers(0, 2000, SIZE)
    yes = random.random(SIZE) < expit((days - 1200) / 300)
    plain = ranked({"Seen": days.astype(str)}, yes)[1].scores
    assert roc_auc_score(yes, plain) > roc_auc_score(yes, days) - 0.01
    np.testing.assert_allclose(ranked({"Seen": list(written(days))}, yes)[1].scores, plain)


def test_sensitive_and_switched_off_answers_are_no_reason(random):
    answers = random.choice(["Muslim", "Chess", "Rowing"], SIZE)
    _, ranking = ranked({"Club": answers}, answers != "Rowing", hidden=("chess",))
    assert set(ranking.explain(np.arange(SIZE))["label"]) == {"Club: rowing"}


def test_cells_of_several_choices_stay_words(random):
    pool, _ = ranked({"Skills": random.choice(["cooking", "driving", "cooking, driving"], SIZE)})
    assert not build_signals(pool).form.columns
