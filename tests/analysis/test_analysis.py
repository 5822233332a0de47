"""Each frame is checked against the short lists that its settings really give."""

import io
import threading
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from core import projects
from core.analysis import scenarios, scores, sweep
from core.analysis.circles import UNTIED, circles
from core.analysis.naming import group_names
from core.asks import Ask, Condition, Job, Status, Workspace, accuracy, background, exports, methods
from core.errors import InputError
from core.evaluation import metrics
from core.evaluation.answer import MODEL
from core.evaluation.findings import Finding, folded
from core.pool import Pool
from core.progress import reporting_to
from core.ranking import Ranking, Rung
from core.ranking.derived import without
from core.ranking.export import to_xlsx
from core.signals import build_signals
from dashboard.figures.waterfall import in_hundredths

NORTH = (Condition("neighbourhood", ("Northgate", "Eller Bank")),)
ASKS = [Ask(Job.VOLUNTEERS), Ask(Job.VOLUNTEERS, "food bank", conditions=NORTH), Ask(Job.EXPERTS, "nutrition")]


@pytest.fixture(scope="module")
def workspace(sample, sample_signals):
    return Workspace.unsaved(sample, sample_signals)


@pytest.mark.parametrize("ask", ASKS)
def test_the_whole_list_is_the_asks_own(workspace, ask):
    short = workspace.shortlist(ask)
    spread = scores.distribution(workspace, short)
    assert spread[scores.SHORT_LIST].sum() == len(short.chosen)
    assert spread.to_numpy().sum() == short.ranking.has_evidence.sum()

    compared = list(scores.groups(workspace, short).values())[:2]
    counts = scores.what_counts(short.ranking, compared)
    gain = short.chosen["score"].mean() - short.ranking.parts.loc[short.chosen.index, "baseline"].mean()
    assert counts.query("group == @scores.SHORT_LIST")["mean"].sum() == pytest.approx(gain, abs=0.005)

    strongest = scores.features(short.ranking, compared[:1]).iloc[0]
    named = short.ranking.explain(compared[0].rows).query("source != 'rest'")
    totals = named.groupby(["part", "source", "label"])["amount"].sum() / len(short.chosen)
    assert abs(strongest["mean"]) == pytest.approx(totals.abs().max())


@pytest.mark.parametrize("ask", ASKS)
def test_a_cell_of_the_map_is_the_short_list_of_its_setting(workspace, ask):
    short = workspace.shortlist(ask)
    swept = sweep.sweep(workspace, short)
    for (alpha, gamma), cell in swept.cells.sample(4, random_state=0).iterrows():
        there = workspace.shortlist(sweep.at(ask, alpha, gamma))
        assert cell[sweep.SIZE] == len(there.chosen)
        if ask == ASKS[0]:
            judged = accuracy.answer(workspace, there).questions[0]
            expected = metrics.measures(judged.yes, judged.scores[MODEL], gamma)
            assert [cell["Recall"], cell["F1"]] == pytest.approx([expected["Recall"], expected["F1"]])
    steady = swept.stays.index[swept.stays["verdict"] == sweep.ALWAYS]
    far = workspace.shortlist(replace(ask, alpha=swept.cells.index[-1][0], count=len(short.chosen)))
    assert len(steady) and steady.isin(far.chosen.index).all()


def test_a_part_that_is_off_leaves_the_log_odds():
    terms = np.random.default_rng(0).normal(size=(50, 3)) * 2
    amounts = terms * ((expit(terms.sum(axis=1) - 1) - expit(-1)) / terms.sum(axis=1))[:, None]
    parts = pd.DataFrame(amounts, columns=["a", "b", "c"]).assign(baseline=expit(-1))
    ranking = Ranking(parts, np.ones(50, bool), np.zeros(50, bool), lambda rows: pd.DataFrame(), Rung.FULL)
    np.testing.assert_allclose(without(ranking, ["b"]).scores, expit(terms[:, [0, 2]].sum(axis=1) - 1), atol=1e-6)


@pytest.mark.parametrize(("ask", "part"), [(ASKS[0], "personal"), (Ask(Job.EXPERTS, "river"), "from_posts")])
def test_a_part_that_is_off_gives_no_reason_and_moves_people(workspace, ask, part):
    off = replace(ask, parts_off=(part,))
    short = workspace.shortlist(off)
    assert not short.ranking.parts[part].any()
    assert part not in set(short.ranking.explain(short.chosen["row"].to_numpy())["part"])
    compared = scenarios.compare(workspace, ask, off)
    joins = compared.people.query("change == @scenarios.JOINS").index
    assert len(joins) and set(joins) == set(short.chosen.index) - set(workspace.shortlist(ask).chosen.index)
    assert compared.facts.loc["Switched off"].tolist() == ["None", methods.part_title(part)]


def test_a_scenario_is_stored_and_brings_back_only_its_settings(sample):
    project = projects.create("Town", sample)
    ask = project.asks.change(Ask(Job.VOLUNTEERS, "food bank", alpha=0.5, count=7, conditions=NORTH))
    for _ in range(2):
        project.asks.revise(ask, lambda stored: scenarios.keep(stored, " Near  by "))
    project.asks.change(ask, alpha=None, count=3, conditions=(), target=9)
    stored = project.asks.current(ask)
    assert [each.name for each in stored.scenarios] == ["Near by", "Near by (2)"]
    assert scenarios.under(stored, "Near by") == replace(ask, target=9, scenarios=stored.scenarios)
    assert len(scenarios.delete(stored, "Near by").scenarios) == 1


def test_circles_find_and_name_planted_clubs_and_draw_nobody_barred():
    clubs = np.repeat(["rowing; kayaks", "chess; puzzles", "baking; bread"], 20)
    people = pd.DataFrame({"bio": clubs, "volunteer": ["yes", None, None, None] * 15})
    project = projects.create("Clubs", Pool.of(people))
    ask = project.asks.change(Ask(Job.VOLUNTEERS, count=45))
    ids = project.people.current().people.index
    project.decisions.record(ask, {ids[0]: None}, Status.DO_NOT_CONTACT, "")
    workspace = project.workspace()
    drawn = circles(workspace, workspace.shortlist(ask))
    assert ids[0] not in drawn.people.index and UNTIED not in set(drawn.communities["name"])
    bios = workspace.pool.people.loc[drawn.people.index, "bio"]
    for number, name in enumerate(drawn.communities["name"]):
        (club,) = set(bios[drawn.people["community"] == number])
        assert set(name.split(", ")) == set(club.split("; "))


def test_a_circle_is_named_by_whole_answers_and_by_no_sensitive_one():
    skills = np.repeat(["First aid; Church choir", "Van driving; Heavy lifting"], 10)
    own = pd.DataFrame({"Skills": skills}, [f"p{number:02}" for number in range(20)])
    signals = build_signals(Pool.of(pd.DataFrame(index=own.index), own=own, evidence={"Skills": "personal"}))
    rows = np.arange(20)
    assert group_names(signals, rows, np.split(rows, 2), ()) == ["First aid", "Heavy lifting, Van driving"]


@pytest.mark.parametrize("chosen", methods.CHOICES[Job.EXPERTS][1:], ids=lambda each: each.learner)
def test_the_papers_expert_models_are_kept_with_their_contributions(sample, chosen):
    project = projects.create("Town", sample)
    ask = replace(chosen.on(ASKS[2]), alpha=0.002, agreement=0.002, sparsity=0.01, weighting="tfidf")
    first = project.workspace().shortlist(ask)
    projects.home._opened.cache_clear()
    steps = []
    reopened = replace(projects.home.open_project(project.id).workspace(), reporter=reporting_to(steps.append))
    ranking = reopened.ranking(ask)
    assert not steps
    np.testing.assert_array_equal(ranking.scores, first.ranking.scores)
    rows = first.chosen["row"].to_numpy()
    explained = ranking.explain(rows).groupby("row")["amount"].sum()[rows]
    np.testing.assert_allclose(explained, (ranking.scores - ranking.parts["baseline"]).iloc[rows], atol=1e-5)


def test_a_task_reports_fails_plainly_and_can_be_stopped(workspace):
    reached, go_on, finished = threading.Event(), threading.Event(), []

    def work(progress):
        progress("First")
        reached.set()
        go_on.wait(10)
        progress("Second")
        finished.append(True)

    task = background.start(workspace, "job", lambda working: working.quick("job", (), work))
    assert reached.wait(10) and task.step == "First"
    assert background.start(workspace, "job", print) is task
    background.drop(workspace, "job")
    go_on.set()
    assert task.is_done(10) and not finished and background.current(workspace, "job") is None

    def refuse(_):
        raise InputError("Too few.")

    failed = background.start(workspace, "other", refuse)
    assert failed.is_done(10) and str(failed.problem) == "Too few."


def test_studies_that_cannot_run_fold_into_one_line():
    done = Finding("Done", table=pd.DataFrame({"F1": [0.5]}), missing="Some rows need more.")
    shown, line = folded([Finding("A", missing="Needs posts."), done, Finding("B", missing="Needs posts.")])
    assert shown == [done] and line == "Not possible on this list. “A”, “B”: Needs posts."


def test_a_workbook_records_its_settings(workspace):
    short = workspace.shortlist(replace(ASKS[1], about="=food bank", alpha=0.25))
    book = to_xlsx(exports.ranked(workspace, short), settings=exports.settings(workspace, short))
    settings = pd.read_excel(io.BytesIO(book), "Settings", engine="calamine", index_col=0)["Value"]
    assert (settings["Cause"], settings["Weight on shared circles (α)"]) == ("=food bank", "0.25")


def test_a_waterfalls_figures_add_up_as_they_are_written():
    for parts in np.random.default_rng(0).normal(0.1, 0.2, (200, 5)):
        shown = in_hundredths(pd.Series([*parts, 0.0]))
        assert f"{shown.sum() / 100:.2f}" == f"{parts.sum():.2f}".replace("-0.00", "0.00")
        assert shown.iloc[-1] == 0 and np.abs(shown.iloc[:-1] - 100 * parts).max() < 1
