import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.browser import (
    press,
    settle,
    visit,
)
from core.pool import Pool
from core.projects import home as projects

HOSTILE = "<img src=//example.invalid/a> ![a](//example.invalid/b)"


@pytest.fixture
def no_signal(home):
    """A list on which nothing tells volunteers from the rest, with markup in a column's name and cells."""
    ids = [f"p{number:03}" for number in range(120)]
    own = pd.DataFrame({"name": [f"Person {i}" for i in ids], HOSTILE: [HOSTILE] * 60 + ["plain"] * 60}, ids)
    people = own[["name"]].assign(bio="Keen gardener", volunteer=["yes", None, None, None] * 30)
    projects.note_opened(projects.create(HOSTILE, Pool.of(people, own=own)).id)


def test_the_answer_the_groups_and_the_report(no_signal, app, tmp_path):
    expect(app.get_by_text("no better than")).to_be_visible()
    visit(app, "Accuracy")
    expect(app.get_by_role("heading", name="of your 30 known volunteers")).to_be_visible()
    expect(app.get_by_test_id("stAlert").filter(has_text="no better than")).to_be_visible()
    press(app, "Groups", "tab")
    app.get_by_role("combobox", name="Compare who is selected").click()
    app.get_by_role("option", name="img src").click()
    expect(app.get_by_text("holds 40 of 90 candidates")).to_be_visible()
    press(app, "Studies", "tab")
    app.get_by_role("button", name="Run the studies").click()
    expect(app.get_by_text("finds nothing here")).to_be_visible()
    settle(app)
    with app.expect_download() as download:
        app.get_by_role("button", name="Download the report").click()
    download.value.save_as(tmp_path / "report.html")

    app.set_content((tmp_path / "report.html").read_text())
    expect(app.get_by_role("cell", name=HOSTILE)).to_be_visible()
    expect(app.get_by_role("img", name="Against simple rules")).to_be_visible()
    assert app.locator("img, script").count() == 0 and "Person p" not in app.content()


@pytest.fixture
def only_experts(home):
    people = pd.DataFrame({"bio": ["Digs wells", "Bakes bread"] * 15, "expertise": ["water", None] * 15})
    projects.note_opened(projects.create("Wells", Pool.of(people)).id)


def test_an_expert_ask_is_judged_on_its_own_topic_and_then_field_by_field(only_experts, app):
    visit(app, "Experts")
    visit(app, "Accuracy")
    expect(app.get_by_role("heading", name="of your 15 known experts")).to_be_visible()
    press(app, "Field by field", "tab")
    expect(app.get_by_text("every field with five known experts")).to_be_visible()
