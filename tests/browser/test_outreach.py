import json
import re
import shutil
from urllib.parse import unquote

import pandas as pd
from playwright.sync_api import expect

from benchmarks.browser import (
    fold,
    pick,
    press,
    record,
    save,
    settle,
    type_in,
    unfold,
    visit,
)
from core import projects
from core.asks import Ask, Job
from core.pool import Pool

HELP = Ask(Job.VOLUNTEERS, id="help")

NAME = "Ann ![x](http://pictures.invalid/a.png)"


def test_from_short_list_to_answer_backup_and_erasure(app, tmp_path):
    people = pd.DataFrame({"name": [NAME, "Bo Berg"], "email": ["ann@example.org", None]}, ["007", "008"])
    project = projects.create("Club", Pool.of(people, own=people))
    project.decisions.record(HELP, {"007": 1}, "shortlisted")
    visit(app, "Outreach")
    expect(app.get_by_text("Nobody has a status on this ask")).to_be_visible()
    pick(app, "Project", "Club")

    type_in(app, "What you are asking for help with", "soup & bread")
    link = unquote(app.get_by_role("link", name="Open in my mail program").get_attribute("href"))
    assert link.startswith("mailto:ann@example.org?subject=Could you help with soup & bread?")
    assert "Hello Ann," in link and "rather not hear from us" in link
    press(app, "Mark as contacted")

    app.get_by_test_id("stDataFrame").click(position={"x": 16, "y": 50})
    app.get_by_role("textbox", name="Note").fill("=Saturdays")
    record(app, "Said yes")
    app.reload()
    expect(app.get_by_text("Ranks 1–10: 1 of 1")).to_be_visible()
    expect(app.get_by_label("What you are asking for help with")).to_have_value("soup & bread")
    sheet = pd.read_csv(save(app, "Statuses for your CRM"), dtype=str)
    assert sheet.loc[0, ["person_id", "outreach_status", "outreach_note"]].tolist() == [
        "007",
        "said yes",
        "'=Saturdays",
    ]
    press(app, "Undo “said yes”")
    expect(app.get_by_text("Ranks 1–10: 0 of 1")).to_be_visible()

    unfold(app, "Manage")
    backup = shutil.copy(save(app, "Download as one file"), tmp_path / "Club.whotoask")
    fold(app)
    pick(app, "Record an answer", "007")
    assert json.loads(save(app, "Download their data").read_text())["details"][0]["name"] == NAME
    unfold(app, "Erase")
    press(app, "Erase this person for good")
    expect(app.get_by_text("Nobody has a status on this ask")).to_be_visible()
    assert list(project.workspace().everyone.people.index) == ["008"]

    unfold(app, "New")
    app.get_by_test_id("stPopoverBody").locator("input[type=file]").set_input_files(backup)
    expect(app.get_by_text("Contacted · 1")).to_be_visible()
    unfold(app, "Manage")
    app.get_by_role("combobox", name="Delete a project").fill("Club (2)")
    app.get_by_role("option", name="Club (2)").click()
    app.get_by_text("Delete its people and decisions for good").click()
    press(app, re.compile("Delete$"))
    expect(app.get_by_text("Nobody has a status on this ask")).to_be_visible()
    assert [entry.name for entry in projects.listing()] == ["Club", "Sample (fictional)"]


def test_ticks_clear_once_something_is_recorded(app):
    people = pd.DataFrame({"name": ["Ann", "Bo", "Cy"], "bluesky": ["ann.test", "bo.test", None]}, list("abc"))
    project = projects.create("Club", Pool.of(people))
    project.decisions.record(HELP, {"a": 1, "b": 2, "c": 3}, "shortlisted")
    visit(app, "Outreach")
    pick(app, "Project", "Club")
    profile = app.get_by_role("link", name="Open their Bluesky profile")
    expect(profile).to_have_attribute("href", "https://bsky.app/profile/ann.test")

    def tick(row):
        expect(app.get_by_text("Tick people in the table")).to_be_visible()
        app.get_by_test_id("stDataFrame").click(position={"x": 16, "y": 50 + 35 * row})
        expect(app.get_by_text("Status of this person")).to_be_visible()
        settle(app)

    tick(2)
    press(app, "Mark as contacted")
    press(app, "Undo “contacted”")
    for row, status in enumerate(["Said yes", "Said no"]):
        tick(row)
        record(app, status)
    press(app, "Re-rank")
    assert project.workspace().everyone.people["volunteer"].dropna().to_dict() == {"a": "yes", "b": "no"}
