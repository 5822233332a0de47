"""Projects that earlier releases saved. Each `.json` beside one holds what that release read from it."""

import json
import os
import shutil
import signal
import sqlite3
import sys
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest

from core import projects
from core.asks import Condition, Job, Message
from core.projects import Project, formats, home, portable, records
from core.projects.settings import Settings

SAVED = Path(__file__).parent / "saved"
THEN = json.loads((SAVED / "format-1-long.json").read_text())


def opened(name, form):
    if form == "folder":
        shutil.copytree(SAVED / name, home.folder() / "old")
        return projects.open_project("old")
    with (SAVED / f"{name}.whotoask").open("rb") as file:
        return portable.upload(file)


@pytest.fixture(params=["folder", "file"])
def long(request):
    return opened("format-1-long", request.param)


@pytest.mark.parametrize("form", ["folder", "file"])
def test_an_erasure_still_holds(form, club, left_out):
    project = opened("format-1", form)
    (ask,) = project.asks.all()
    pool = project.workspace().everyone
    assert (project.name, ask.name, ask.about) == ("Club", "the food bank", "the food bank")
    assert pool.people["volunteer"].dropna().to_dict() == {"007": "yes", "b": "yes"}
    assert pool.people.at["c", "bio"] == "Cook\nChef to [erased] and [erased]"
    assert left_out(project, club) == 1


def test_people_labels_and_evidence_are_whole(long):
    pool = long.workspace().everyone
    assert (long.name, len(pool.people), len(pool.posts), len(pool.accounts)) == ("Valley Helpers", 299, 90, 30)
    assert THEN["erased"] not in pool.people.index
    assert pool.people["volunteer"].dropna().to_dict() == THEN["volunteer"]
    assert pool.people["expertise"].dropna().str.lower().to_dict() == {
        person: topics.lower().rstrip(".") for person, topics in THEN["expertise"].items()
    }
    assert set(pool.people.index[pool.barred]) >= set(THEN["do_not_contact"])


def test_every_decision_is_filed_under_its_ask(long):
    decisions = long.decisions.current()
    names = {"volunteering": "Food bank", "water": "Water", "grant writing.": "grant writing"}
    names["volunteering."] = "volunteering"
    now = [[each.at.isoformat(), each.person, decisions.ask_name(each), *each[5:]] for each in decisions.log]
    assert now == [[at, person, names.get(ask, ask), *rest] for at, person, ask, *rest in THEN["decisions"]]


def test_loose_settings_become_asks(long):
    asks = {ask.name: ask for ask in long.asks.all()}
    assert asks.keys() == {"Food bank", "Water", "grant writing", "volunteering", "first aid"}
    food, water = asks.pop("Food bank"), asks["Water"]
    assert long.ask_in_hand() == food and long.ask_in_hand(Job.EXPERTS) == water
    assert (food.job, food.about, food.count, food.alpha, food.base_rate) == ("volunteers", "Food bank", 12, 0.3, 0.125)
    assert (food.include_known, food.include_organisations, food.supposed) == (True, True, 30)
    assert (food.conditions, food.topics_off) == ((Condition("Mailing City", ("Millbrook",)),), (("cook", "soup"),))
    assert food.message == Message(subject="Can you help?", cause="Saturday shifts")
    assert (water.struck, water.added, water.message.body) == (("pump",), ("sewer",), "Dear {name}")
    assert asks["first aid"].added == ("cpr",)
    for ask in asks.values():
        assert (ask.job, ask.count, ask.alpha, ask.agreement) == ("experts", 5, 0.6, 0.2)
        assert ask.conditions == (Condition("Email", ("example",), "contains"),)
    settings = long.settings.current()
    assert (settings.source, settings.collect_depth, settings.report_names) == (
        "our newsletter list",
        (50, 60, 70),
        True,
    )
    assert (settings.topic_names, settings.group_by) == ({"posts: water, pump": "Pumps"}, "Mailing City")
    assert settings.wait_days == Settings().wait_days
    assert len(long.workspace().shortlist(food).chosen) == 12


def test_stored_columns_get_todays_rules_and_the_user_is_told():
    project = opened("format-1-columns", "file")
    pool = project.people.current()
    assert pool.evidence == {"Job": "demographics", "Shoe size": "demographics"}
    assert pool.people.index[pool.barred].tolist() == ["2", "4", "5"]
    assert pool.people.loc["1", ["phone", "volunteer"]].tolist() == ["020 7946 0001", "yes"]
    sources = pool.stops.set_index("person_id")["source"].to_dict()
    assert sources == {"2": "On Hold", "4": "an earlier file", "5": "Deceased"}
    barred, freed, labelled, waiting = project.settings.current().notice
    assert all(line.endswith(": 1") for line in (barred, freed, labelled))
    assert waiting.endswith("“Demo”, “Favourite bird”")


def dump(folder):
    with closing(sqlite3.connect(folder / records.FILE)) as db:
        return records.format_of(db), list(db.iterdump())


def upgrade_until(step, folder):
    """In a child process, which is killed at the `step`-th distinct line of the migration."""
    seen = set()

    def trace(frame, event, arg):
        if Path(frame.f_code.co_filename).parent.name != "formats":
            return None
        if frame.f_code.co_name in ("upgrade", "migrate", "_make_asks"):
            seen.add((frame.f_code.co_name, frame.f_lineno))
        if len(seen) > step:
            os.kill(os.getpid(), signal.SIGKILL)
        return trace

    try:
        sys.settrace(trace)
        formats.upgrade(Project(folder))
    finally:
        os._exit(0)


@pytest.mark.filterwarnings("ignore:.*fork.*")
def test_a_kill_at_any_step_leaves_format_1_as_it_was(tmp_path):
    before = dump(shutil.copytree(SAVED / "format-1-long", tmp_path / "untouched"))
    for step in count():
        folder = shutil.copytree(SAVED / "format-1-long", tmp_path / str(step))
        if not (child := os.fork()):
            upgrade_until(step, folder)
        was_killed = os.WIFSIGNALED(os.waitpid(child, 0)[1])
        if (state := dump(folder)) != before:
            assert state[0] == records.FORMAT
        formats.upgrade(project := Project(folder))
        assert (len(project.asks.all()), len(project.decisions.current().log)) == (5, len(THEN["decisions"]))
        if not was_killed:
            break
    assert step > 10
