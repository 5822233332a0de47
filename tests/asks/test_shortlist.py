from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core import projects
from core.asks import Ask, Condition, Job, Status, accuracy, outreach
from core.pool import Pool
from core.ranking.result import tiers

NORTH = Condition("neighbourhood", ("Northgate",))
HELP = Ask(Job.VOLUNTEERS, id="help", count=10)
WATER = Ask(Job.EXPERTS, "water sanitation", id="water")


@pytest.fixture
def town(sample, sample_signals):
    project = projects.create("Town", sample)
    project.workspace().slow("signals", (), lambda _: sample_signals)
    return project


def chosen(project, ask):
    return list(project.workspace().shortlist(ask).chosen.index)


def test_pins_stay_are_marked_and_count_and_random_picks_obey_the_filter(town, sample):
    ward = sample.own["neighbourhood"]
    everyone = town.workspace().shortlist(HELP).rows
    pinned, drawn = everyone.index[ward[everyone.index] != "Northgate"][-2:]
    town.decisions.record(HELP, {pinned: None}, "shortlisted")
    town.decisions.record(HELP, {drawn: None}, "shortlisted", random=True)
    assert {pinned, drawn} < set(chosen(town, HELP)) and len(chosen(town, HELP)) == 10

    workspace = town.workspace()
    short = workspace.shortlist(replace(HELP, conditions=(NORTH,)))
    assert len(short.chosen) == 10 and [person for person in short.chosen.index if ward[person] != "Northgate"] == [
        pinned
    ]
    assert (
        short.mark(short.rows.at[pinned, "row"], workspace.decisions.pinned(HELP)[pinned]) == "pinned, outside filter"
    )
    assert len(short.rows) == len(everyone) and set(ward[short.passing.index.drop(pinned)]) == {"Northgate"}
    assert set(ward[short.draw(30, workspace.decisions, seed=0).index]) == {"Northgate"}


def test_a_list_that_is_short_says_why(town):
    short = town.workspace().shortlist(replace(HELP, conditions=(NORTH,), count=500))
    said = short.why_this_long
    assert f"You asked for 500, and {len(short.chosen)} qualify." in said
    assert f"Left out: {(~short.passes).sum()} outside the filter" in said and "already labelled" in said
    assert not town.workspace().shortlist(HELP).why_this_long


def test_nobody_moves_until_a_rerank_and_the_next_to_try_moves_at_once(town):
    before = chosen(town, HELP)
    town.decisions.record(HELP, {before[0]: 1}, "contacted")
    town.decisions.record(HELP, {before[1]: 2}, "not a fit")
    town.decisions.record(HELP, {before[5]: 6}, "shortlisted")
    assert chosen(town, HELP) == before
    assert list(outreach.next_to_try(town.workspace(), HELP).index) == [before[5], before[2], before[3]]
    town.decisions.apply()
    assert not set(before[:2]) & set(chosen(town, HELP))


def test_once_the_wait_is_over_neither_a_yes_nor_a_no_keeps_anyone_from_a_later_ask(town):
    later = Ask(Job.VOLUNTEERS, count=1000)
    willing, unwilling = chosen(town, HELP)[:2]
    town.decisions.record(HELP, {willing: 1}, "said yes")
    town.decisions.record(HELP, {unwilling: 2}, "said no")
    town.decisions.apply()
    assert not {willing, unwilling} & set(chosen(town, later))
    town.settings.change(wait_days=0)
    assert {willing, unwilling} < set(chosen(town, later))
    assert not {willing, unwilling} & set(chosen(town, replace(HELP, count=1000)))


def test_a_confirmed_expert_stays_and_one_who_is_barred_or_ruled_out_goes(town):
    confirmed, wrong, barred = chosen(town, WATER)[:3]
    town.decisions.record(WATER, {confirmed: 1}, Status.KNOWS)
    town.decisions.record(WATER, {confirmed: 1, wrong: 2}, "shortlisted")
    town.decisions.record(WATER, {wrong: 2}, Status.DOES_NOT_KNOW)
    town.decisions.record(HELP, {barred: 3}, "do not contact")
    assert barred not in town.workspace().shortlist(replace(WATER, include_known=True)).rows.index
    town.decisions.apply()
    assert confirmed in chosen(town, WATER) and wrong not in chosen(town, WATER)


def test_accuracy_judges_the_asks_own_ranking(town):
    def answer(**fields):
        workspace = town.workspace()
        return accuracy.answer(workspace, workspace.shortlist(replace(HELP, **fields)))

    assert answer().doubt() is None and answer(alpha=1.0).auc() != answer().auc()
    assert answer(conditions=(NORTH,)).people < answer().people / 2
    assert "can select nobody" in answer(about="xqzvbn").verdict()


def test_equal_scores_share_a_tier_and_have_none_where_all_are_equal():
    assert list(tiers(np.array([0.9, *[0.5] * 7, *[0.1] * 12, np.nan]))) == [
        *("Top 5%", *["Top half"] * 7, *["Lower half"] * 12, "No evidence")
    ]
    alike = pd.DataFrame({"bio": "Gardener"}, [f"p{number}" for number in range(60)])
    short = projects.create("Alike", Pool.of(alike)).workspace().shortlist(HELP)
    assert len(short.chosen) == 10 and set(short.rows["tier"]) == {""} and "order means nothing" in short.notes[-1]


def test_the_accuracy_of_an_ask_follows_a_bar_at_once_and_a_yes_at_the_next_rerank(town):
    def judged():
        workspace, short = town.shortlist(HELP)
        return accuracy.answer(workspace, short).questions[0].yes

    town.asks.change(HELP)
    before = judged()
    first, second, *_ = chosen(town, HELP)
    town.decisions.record(HELP, {first: None}, Status.SAID_YES)
    assert judged() is before
    town.decisions.record(HELP, {second: None}, Status.DO_NOT_CONTACT)
    assert len(judged()) == len(before) - 1
    town.decisions.apply()
    assert judged().sum() == before.sum() + 1
