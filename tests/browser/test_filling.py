"""Asks filled from a list of hundreds: by conditions and distance, by phone as a team, and as a balanced panel."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.browser import download, fold, pick, press, redrawing, save, type_in, unfold, visit
from core.projects import home as projects
from core.ranking.export import to_xlsx
from core.readers import read_pool
from tests.lists import members


@pytest.fixture
def ohio(home, tmp_path):
    (tmp_path / "members.csv").write_bytes(members(600))
    projects.note_opened(projects.create("Members", read_pool(tmp_path / "members.csv").pool).id)


def only(page, column, *values, first=True):
    pick(page, "Only people whose" if first else "And whose", column)
    for value in values:
        pick(page, f"{column} is one of", value)
    page.get_by_role("tab", name="Columns").click()  # which closes the list of values


def short_list(page):
    return pd.read_csv(download(page, "as CSV"), dtype=str, keep_default_na=False)


def test_twelve_saturday_places_within_ten_miles_and_then_three_trustees(ohio, app):
    type_in(app, "I can contact", "12")
    unfold(app, "Filter")
    only(app, "Availability", "Saturdays")
    app.get_by_role("tab", name="Distance").click()
    type_in(app, "Near", "43215")
    fold(app)
    expect(app.get_by_role("button", name="Within 10 mi of 43215, Columbus, OH")).to_be_visible()
    expect(app.get_by_text("cannot be placed").first).to_be_visible()
    chosen = short_list(app)
    assert len(chosen) == 12 and chosen["Availability"].str.contains("Saturdays").all()
    assert set(chosen["City"].str.title()) <= {"Columbus", "Bexley", "Grove City"}
    assert (chosen["distance"].astype(float) <= 10).all()
    press(app, "Availability is Saturdays")
    assert not short_list(app)["Availability"].str.contains("Saturdays").all()

    unfold(app, "Add")
    app.get_by_label("Name of the new ask").fill("Trustees")
    press(app, "Start a new ask")
    type_in(app, "I can contact", "3")
    unfold(app, "Filter")
    only(app, "Job Title", "Accountant", "Solicitor")
    fold(app)
    trustees = short_list(app)
    assert len(trustees) == 3 and set(trustees["Job Title"]) <= {"Accountant", "Solicitor"}
    assert set(trustees["outreach_ask"]) == {"Trustees"} and "distance" not in trustees


def test_a_spanish_speaking_phone_bank_split_between_two_colleagues(ohio, app, tmp_path):
    type_in(app, "I can contact", "20")
    unfold(app, "Filter")
    only(app, "Languages", "Spanish")
    app.get_by_role("tab", name="More").click()
    press(app, "Phone", "radio")
    fold(app)
    chosen = short_list(app)
    assert len(chosen) == 20 and (chosen["Phone"] != "").all() and set(chosen["Do Not Phone"]) == {"0"}

    visit(app, "Outreach")
    type_in(app, "Colleagues", "Kim, Lee")
    press(app, "Deal 20 people")
    sheets = []
    for button in app.get_by_role("button", name="Workbook").all():
        with app.expect_download() as started:
            button.click()
        sheets.append(pd.read_excel(started.value.path(), engine="calamine", dtype=str))
    assert [(len(sheet), *set(sheet["outreach_owner"])) for sheet in sheets] == [(10, "Kim"), (10, "Lee")]
    assert set(pd.concat(sheets)["person_id"]) == set(chosen["person_id"])

    sheets[0].loc[:2, "outreach_status"] = ["said yes", "said no", "do not contact"]
    (tmp_path / "Kim.xlsx").write_bytes(to_xlsx(sheets[0]))
    for button in ("Record for 3 people", "Close"):
        with redrawing(app):
            app.get_by_test_id("stMain").locator("input[type=file]").set_input_files(tmp_path / "Kim.xlsx")
        press(app, button)
    expect(app.get_by_text("Said yes · 1")).to_be_visible()
    statuses = pd.read_csv(save(app, "Statuses for your CRM"), dtype=str)
    assert len(statuses) == 19 and sheets[0].at[2, "person_id"] not in set(statuses["person_id"])

    press(app, "Next person")
    with redrawing(app):
        app.get_by_role("button", name="No reply", exact=True).click()
    expect(app.get_by_text("No reply · 1")).to_be_visible()


def test_a_panel_of_five_with_one_for_each_employer(ohio, app):
    visit(app, "Experts")
    type_in(app, "Topic", "privacy law")
    type_in(app, "I need", "5")
    unfold(app, "Filter")
    app.get_by_role("tab", name="Panel").click()
    pick(app, "At most one person for each", "Employer")
    fold(app)
    panel = short_list(app)
    assert len(panel) == panel["Employer"].nunique() == 5
    type_in(app, "I need", "7")
    expect(app.get_by_text("gave way").first).to_be_visible()
