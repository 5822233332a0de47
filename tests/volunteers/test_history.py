import datetime as dt
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from core.asks import Ask, Condition, Job, Workspace, accuracy, exports
from core.evaluation.answer import LATEST, OFTENEST
from core.pool import Pool
from core.ranking import Rung
from core.ranking.export import reasons_for
from core.signals import build_signals
from core.signals.history import History, day_number
from core.volunteers.history.facts import facts
from core.volunteers.history.record import ANY_SHIFT, HALF_LIVES, Goal, Record
from core.volunteers.peers import Peers
from core.volunteers.result import Basis
from tests.histories import END, charity

DATE = END - dt.timedelta(days=90)
ASK = Ask(Job.VOLUNTEERS, as_of=DATE)


@pytest.fixture(scope="module")
def pool():
    return charity()


def workspace_of(pool):
    return Workspace.unsaved(pool, build_signals(pool))


def came(pool, rows=None):
    rows = pool.history[pool.history["kind"] == "volunteered"] if rows is None else rows
    return pool.people.index.isin(rows.loc[rows["date"] >= pd.Timestamp(DATE), "person_id"])


def history_of(*rows):
    table = pd.DataFrame(rows, columns=["person_id", "date", "kind", "detail"])
    ids = sorted({*table["person_id"], "z"})
    return Pool.of(pd.DataFrame(index=ids), history=table.assign(date=pd.to_datetime(table["date"])))


def without_shifts(pool, but=0):
    """Those who had shifts are labelled, and only the last few shifts stay."""
    is_shift = (pool.history["kind"] == "volunteered") & (pool.history["date"] < pd.Timestamp(DATE))
    labels = pd.Series("yes", pool.history.loc[is_shift, "person_id"].astype("str").unique())
    rows = pd.concat([pool.history[pool.history["kind"] != "volunteered"], pool.history[is_shift].tail(but)])
    return pool.with_history(rows).labelled(volunteer=labels)


def test_the_forecast_beats_latest_first_and_its_scores_are_chances(pool):
    ranking, truth = workspace_of(pool).shortlist(ASK).ranking, came(pool)
    shifts = pool.history[(pool.history["kind"] == "volunteered") & (pool.history["date"] < pd.Timestamp(DATE))]
    latest = shifts.groupby("person_id", observed=False)["date"].max().rank().fillna(0)
    assert roc_auc_score(truth, ranking.scores) > roc_auc_score(truth, latest) + 0.02
    for band in (ranking.scores < 0.1, ranking.scores > 0.5):
        assert ranking.scores[band].mean() == pytest.approx(truth[band].mean(), abs=0.06)
    assert ranking.rung == Rung.HISTORY
    assert not ranking.known.any()


@pytest.mark.parametrize("shifts", [None, 6, 0])
@pytest.mark.parametrize("cause", ["", "river"])
def test_no_row_on_or_after_the_date_and_no_amount_changes_a_score(pool, shifts, cause):
    pool = pool if shifts is None else without_shifts(pool, shifts)
    earlier = pool.history[pool.history["date"] < pd.Timestamp(DATE)]
    strange = {"kind": ["volunteered", "attended", "joined", "abseiled"], "detail": ["River race", "A river", "", "Z"]}
    later = pd.DataFrame(strange).merge(pd.DataFrame({"person_id": pool.people.index[::3]}), "cross")
    everything = pd.concat([later.assign(date=pd.Timestamp(DATE)), pool.history.assign(amount=1e6)])
    cut, whole = (
        workspace_of(pool.with_history(rows)).shortlist(replace(ASK, about=cause))
        for rows in (earlier, everything.sample(frac=1, random_state=0))
    )
    np.testing.assert_array_equal(cut.ranking.scores, whole.ranking.scores)
    pd.testing.assert_frame_equal(cut.rows, whole.rows)


def test_the_record_equals_a_slow_count(pool):
    record, day = Record.of(History.of(pool.history, END), ANY_SHIFT, 90), day_number(DATE)
    x = pd.DataFrame(record.on(day), pool.people.index, pd.MultiIndex.from_frame(record.columns))
    rows = pool.history.assign(age=(pd.Timestamp(DATE) - pool.history["date"]).dt.days).query("age > 0")
    for strand, kind in enumerate(record.kinds):
        ages = rows[rows["kind"] == kind].groupby("person_id", observed=False)["age"]
        np.testing.assert_allclose(np.expm1(x[strand, "often"]), ages.size(), rtol=1e-5)
        faded = ages.apply(lambda age: (0.5 ** (age / HALF_LIVES["season"])).sum()).fillna(0)
        np.testing.assert_allclose(np.expm1(x[strand, "season"]), faded, rtol=1e-4, atol=1e-6)
        assert x[strand, "lately"].rank().tolist() == (-ages.min()).fillna(-np.inf).rank().tolist()


@pytest.mark.parametrize("shifts", [None, 6, 0])
def test_facts_add_up_to_factors_and_factors_to_the_score(pool, shifts):
    workspace = workspace_of(pool if shifts is None else without_shifts(pool, shifts))
    rows = np.arange(0, len(pool.people), 7)
    for alpha in (0, 0.4):
        ranking = workspace.ranking(replace(ASK, alpha=alpha))
        assert ranking.parts.sum(axis=1).between(0, 1).all()
        factors = ranking.parts.iloc[rows, 1:].set_axis(rows)
        named = ranking.explain(rows).pivot_table("amount", "row", "part", "sum").reindex_like(factors).fillna(0)
        np.testing.assert_allclose(named, factors, atol=1e-5)
    assert factors[["personal", "activators", "social_pressure"]].any().all()


def test_newcomers_are_ranked_by_what_first_timers_looked_like_and_by_the_sheet(pool):
    workspace = workspace_of(pool)
    short = workspace.shortlist(replace(ASK, conditions=(Condition("standing", ("new",)),), count=20))
    table = exports.ranked(workspace, short)
    assert set(table["standing"]) == {"new"}
    assert table["why"].str.contains("(?i)came to").mean() > 0.8
    assert (table["Has a car"] == "Yes").mean() > 0.8


def test_a_total_on_the_sheet_cannot_leak_into_the_forecast(pool):
    total = pool.history.groupby("person_id", observed=False).size().astype("str").to_numpy()
    leaky = replace(pool, own=pool.own.assign(Total=total), evidence={**pool.evidence, "Total": "personal"})
    np.testing.assert_allclose(
        workspace_of(leaky).ranking(ASK).scores, workspace_of(pool).ranking(ASK).scores, atol=1e-5
    )


def test_people_who_are_listed_only_because_they_came_do_not_make_strangers_look_keen(pool):
    shifts = pool.history[pool.history["kind"] == "volunteered"]
    listed = Pool.of(pd.DataFrame(index=[*shifts["person_id"].unique(), "stranger"]), history=shifts)
    rows = workspace_of(listed).shortlist(replace(ASK, as_of=END)).rows
    assert rows.at["stranger", "score"] < rows["score"].quantile(0.4)


def test_one_job_as_the_goal(pool):
    scores = workspace_of(pool).ranking(replace(ASK, goal=Goal(detail="Van run"))).scores
    truth = came(pool, pool.history[pool.history["detail"] == "Van run"])
    assert scores.mean() == pytest.approx(truth.mean(), abs=0.03)
    assert roc_auc_score(truth, scores) > 0.9


def test_gifts_that_come_at_random_give_everyone_about_the_same_chance(pool):
    scores = workspace_of(pool).ranking(replace(ASK, goal=Goal("gave"))).scores
    assert np.median(np.abs(scores - (1 - 0.97**3))) < 0.03


def test_without_shifts_history_is_evidence_for_the_label_and_an_induction_is_not(pool):
    pool = without_shifts(pool)
    yes = (pool.people["volunteer"] == "yes").to_numpy()
    induction = pd.DataFrame({"person_id": pool.people.index[yes], "kind": "attended", "detail": "Induction"})
    inducted = pool.with_history(pd.concat([pool.history, induction.assign(date=pd.Timestamp("2024-01-01"))]))
    workspace = workspace_of(inducted)
    scores = workspace.ranking(ASK).scores
    bare = workspace_of(pool.with_history(pool.history[:0])).ranking(ASK).scores
    assert roc_auc_score(yes, scores) > roc_auc_score(yes, bare) + 0.03
    np.testing.assert_allclose(scores, workspace_of(pool).ranking(ASK).scores, atol=1e-6)
    assert not yes[workspace.shortlist(ASK).rows["row"]].any()
    assert yes[workspace.shortlist(replace(ASK, include_known=True)).chosen["row"]].any()


def test_with_a_few_shifts_everyone_is_a_candidate_and_the_test_is_blind_to_them(pool):
    pool = without_shifts(pool, but=6)
    workspace = workspace_of(pool.labelled(volunteer=None))
    short = workspace.shortlist(ASK)
    assert workspace.fit(ASK).basis == Basis.SHORT_HISTORY
    assert short.rows["score"].count() == len(pool.people)
    had_shifts = workspace.past(ASK).standing["standing"] == "active"
    assert short.rows.loc[had_shifts[had_shifts].index, "rank"].max() <= 20
    assert accuracy.answer(workspace, short).auc() < 0.95


def test_with_no_labels_events_count_for_more_than_an_old_gift_or_no_shows():
    rows = [("a", f"2024-0{month}-01", "attended", "Fair") for month in (3, 6)]
    rows += [("b", f"2024-0{month}-01", "missed", "Fair") for month in (3, 6, 8)]
    pool = history_of(*rows, ("c", "2019-01-01", "gave", ""))
    short = workspace_of(pool).shortlist(ASK)
    assert short.rows.index.tolist() == ["a", "c", "b", "z"]
    assert reasons_for(short.ranking, short.rows[:1], pool).item() == "Came to “Fair” twice, the last in June."


def test_facts():
    pool = history_of(
        *(("a", f"2024-03-{day:02}", "volunteered", job) for day, job in enumerate(["Van", "Desk"] * 7, 1)),
        ("a", "2021-05-01", "joined", ""),
        ("a", "2024-02-01", "attended", "Mosque open day"),
        ("a", "2024-02-01", "cancer screening", ""),
    )
    history = History.of(pool.history, DATE)
    assert facts(history, ANY_SHIFT, np.array([0, 1])) == {
        (0, ""): "14 shifts, the last in March",
        (0, "joined"): "joined in May 2021",
        (0, "attended"): "came to 1 event in February",
    }
    said = facts(history, Goal(detail="Van"), np.array([0]))
    assert said[0, ""] == "7 shifts at “Van”, the last in March"
    assert said[0, "volunteered"].startswith("7 other shifts")


def test_jobs_and_events_count_towards_a_cause(pool):
    short = workspace_of(pool).shortlist(replace(ASK, about="river clean-up"))
    rows = pool.history[(pool.history["detail"] == "River clean-up") & (pool.history["date"] < pd.Timestamp(DATE))]
    assert set(pool.people.index[short.ranking.matches]) == set(rows["person_id"])


def test_those_who_were_there_too_could_introduce_you():
    rows = [(person, "2024-03-01", "attended", "Quiz") for person in "abcd"]
    pool = history_of(*rows, *((person, "2024-04-01", "volunteered", "Van") for person in "ac"))
    peers = Peers(workspace_of(pool).dated(ASK), yes=pool.people.index.isin(["a", "b", "c", "z"]))
    assert peers.linked(0).tolist() == [2, 1]


def test_accuracy_is_the_ranking_of_an_earlier_date_against_who_then_came(pool):
    workspace = workspace_of(pool)
    answer = accuracy.answer(workspace, workspace.shortlist(replace(ASK, as_of=END)))
    assert answer.auc() == pytest.approx(roc_auc_score(came(pool), workspace_of(pool).ranking(ASK).scores))
    assert answer.auc() > max(answer.auc(LATEST), answer.auc(OFTENEST))
    assert "on 3 October 2024 would have reached" in answer.sentence(40)
