"""A volunteer coordinator's month, in the guide's order, from her CRM's export to the next one."""

import json
import re

import pandas as pd
from playwright.sync_api import expect

from benchmarks.browser import click_row, download, pick, press, record, redrawing, save, type_in, unfold, upload, visit
from tests.lists import KEEN, crm_export, name_of


def short_list(page):
    expect(page.locator(".st-key-ranked")).to_be_visible()
    return pd.read_csv(download(page, "as CSV"), dtype=str, index_col="person_id")


def open_card(page, person):
    type_in(page, "Search", person["Email"])
    click_row(page, 0)
    expect(page.locator(".st-key-card-name")).to_have_text(person["name"])


def test_from_one_months_export_to_the_next(app, server, tmp_path):
    (tmp_path / "January.csv").write_bytes(crm_export(600))
    upload(app, tmp_path / "January.csv")
    visit(app, "Volunteers")
    expect(app.get_by_text("Learned from 75 known volunteers")).to_be_visible()
    type_in(app, "Your cause", "cooking")
    type_in(app, "I can contact", "10")
    type_in(app, "Yeses needed", "4")
    click_row(app, 2)
    first = short_list(app)
    assert len(first) == 10 and first["Skills"].isin(KEEN[1]).all() and first["why"].notna().all()
    assert (first[["Has Volunteered", "Do Not Contact"]] == "0").all(axis=None)
    assert first["name"].tolist() == [" ".join(name_of(int(person))) for person in first.index]
    willing, forgotten, unsubscribed = (person for _, person in first[first.index > "00128"].head(3).iterrows())
    press(app, "Decide", "tab")
    for person in (willing, forgotten):
        open_card(app, person)
        record(app, "Shortlisted")

    server.restart(app)
    expect(app.get_by_label("Your cause", exact=True)).to_have_value("cooking")
    visit(app, "Outreach")
    expect(app.get_by_test_id("stCode")).to_contain_text(f"Hello {willing['First Name']},")
    app.get_by_role("button", name="Mark as contacted").dblclick(delay=200)
    expect(app.get_by_text("Contacted · 1")).to_be_visible()
    expect(app.get_by_text("Shortlisted · 1")).to_be_visible()
    pick(app, "Record an answer", willing["name"])
    record(app, "Said yes")
    expect(app.get_by_text("1 of 4 said yes, 0 waiting").first).to_be_visible()
    pick(app, "Record an answer", forgotten["name"])
    assert json.loads(save(app, "Download their data").read_text())["details"][0]["name"] == forgotten["name"]
    press(app, "Re-rank")
    unfold(app, "Erase")
    press(app, "Erase this person for good")
    expect(app.get_by_text("Shortlisted · 1")).to_be_hidden()

    visit(app, "Accuracy")
    expect(app.get_by_label("If I had asked", exact=True)).to_have_value("10")
    assert "<td>cooking</td>" in save(app, "Download the report").read_text()

    visit(app, "People")
    app.get_by_text("Add people or files").click()
    (tmp_path / "February.csv").write_bytes(crm_export(610, opted_out=[unsubscribed.name]))
    with redrawing(app):
        app.get_by_test_id("stMain").locator("input[type=file]").set_input_files(tmp_path / "February.csv")
    expect(app.get_by_text("609 people, 10 of them new")).to_be_visible()
    press(app, "Add to my list “January”")
    expect(app.get_by_text("Your list is ready, with 609 people")).to_be_visible()
    visit(app, "Volunteers")
    expect(app.get_by_text(re.compile("Learned from 78 known volunteers"))).to_be_visible()
    second = short_list(app)
    assert len(second) == 10 and not {willing.name, forgotten.name, unsubscribed.name} & set(second.index)
    visit(app, "Outreach")
    statuses = pd.read_csv(save(app, "Statuses for your CRM"), dtype=str)
    assert statuses[["person_id", "outreach_ask", "outreach_status"]].values.tolist() == [
        [willing.name, "cooking", "said yes"]
    ]


def test_each_tab_keeps_its_project_and_an_upload_stays_with_its_own(app, tmp_path):
    (tmp_path / "Club.csv").write_bytes(crm_export(200))
    upload(app, tmp_path / "Club.csv")
    other = app.context.new_page()
    other.goto(app.url)
    other.get_by_text("Add people or files").click()
    other.get_by_test_id("stMain").locator("input[type=file]").set_input_files(tmp_path / "Club.csv")
    expect(other.get_by_role("button", name="Add to my list “Club”")).to_be_visible()
    pick(other, "Project", "Sample")
    visit(app, "Volunteers")
    app.reload()
    expect(app.get_by_text("Learned from 25 known volunteers")).to_be_visible()
    expect(other.get_by_role("heading", name="The fictional sample")).to_be_visible()
    expect(other.get_by_text("Club.csv")).to_be_hidden()
