import zipfile

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from benchmarks.browser import (
    card_name,
    click_row,
    download,
    fold,
    nudge,
    pick,
    press,
    record,
    redrawing,
    settle,
    table_names,
    type_in,
    unfold,
    upload,
    visit,
)


def test_sliders_move_the_list_but_not_the_selection(app):
    expect(app.get_by_text("Fictional sample")).to_be_visible()
    before = table_names(app)
    click_row(app, 3)
    assert card_name(app) == before[3]
    expect(app.get_by_text("Volunteers most like them")).to_be_visible()

    nudge(app, "(α)", "End")
    assert table_names(app)[3] != before[3]
    assert card_name(app) == before[3]
    expect(app.get_by_text("Moved in:")).to_be_visible()

    type_in(app, "I can contact", "12")
    app.reload()
    expect(app.get_by_text("12 people.")).to_be_visible()
    settle(app)
    rows = pd.read_csv(download(app, "as CSV"))
    assert rows["name"].tolist()[:5] == table_names(app)[:5]
    assert len(rows) == 12
    np.testing.assert_allclose(rows["baseline"] + rows["social_pressure"], rows["score"], atol=1e-6)

    score = app.get_by_role("table", name="From the starting score").get_by_role("cell").last
    expect(score).to_have_text(f"{rows['score'][0]:.2f}")

    nudge(app, "(γ)", "Home")
    assert int(app.get_by_label("I can contact").input_value()) > 400
    for tab, charts in (("What counts", 3), ("Circles", 1)):
        app.get_by_role("tab", name=tab).click()
        expect(app.get_by_test_id("stPlotlyChart")).to_have_count(charts)


def test_a_decision_lands_only_on_the_people_picked_for_it(app):
    names = table_names(app)
    click_row(app, 0)
    for _ in range(2):
        with redrawing(app):
            app.keyboard.press("ArrowDown")
    assert card_name(app) == names[2]
    click_row(app, 0, x=16)
    click_row(app, 1, x=16)
    record(app, "Said yes")
    click_row(app, 3, x=16)
    press(app, "Decide", "tab")
    record(app, "Said no")
    statuses = pd.read_csv(download(app, "as CSV"))["outreach_status"].fillna("")
    assert statuses.tolist()[:5] == ["said yes", "said yes", "", "said no", ""]

    press(app, "Re-rank")
    expect(app.get_by_text("What moved")).to_be_visible()
    type_in(app, "Search", names[0].upper())
    expect(app.get_by_text("their answer is already known")).to_be_visible()


def test_a_switched_off_topic_is_kept_and_changes_the_ranking(app):
    before = pd.read_csv(download(app, "as CSV"))["score"]
    visit(app, "Topics")
    with redrawing(app):
        app.get_by_label("Name", exact=True).first.fill("Good neighbours")
        app.keyboard.press("Enter")
    with redrawing(app):
        app.get_by_text("Counts in this ask's ranking").first.click()
    app.reload()
    expect(app.get_by_label("Name", exact=True).first).to_have_value("Good neighbours")
    expect(app.get_by_text("(1 off)")).to_be_visible()
    visit(app, "Volunteers")
    assert not before.equals(pd.read_csv(download(app, "as CSV"))["score"])


def test_hostile_text_stays_text_from_upload_to_download(app, server, tmp_path):
    trap, asked = f"{server.address}/trap", []
    app.on("request", lambda request: asked.append(request.url))
    hostile = f"![x]({trap}) <img src='{trap}'> <a href='{trap}'>c</a> **d**"
    ids = [str(number) for number in range(12)]
    people = pd.DataFrame({"person_id": ids, "name": hostile, "bio": hostile, hostile: "=1+1"})
    posts = pd.DataFrame({"person_id": ids, "text": f"I volunteer {hostile}", "kind": ["post", hostile] * 6})
    with zipfile.ZipFile(tmp_path / "pool.zip", "w") as pool:
        pool.writestr("people.csv", people.assign(volunteer=["yes"] * 3 + [""] * 9).to_csv(index=False))
        pool.writestr("posts.csv", posts.to_csv(index=False))
    upload(app, tmp_path / "pool.zip")
    visit(app, "Volunteers")
    assert card_name(app) == hostile
    type_in(app, "I can contact", "5")
    unfold(app, "Edit")
    type_in(app, "Name of this ask", f"]![x]({trap})")
    fold(app)
    for tab in ("Details", "Decide", "Why", "What counts", "Circles", "What if", "Scenarios", "Short list"):
        press(app, tab, "tab")
        assert not app.locator("img[src*='trap'], a[*|href*='trap']").count()
    assert trap not in asked
    assert set(pd.read_csv(download(app, "as CSV"))[hostile]) == {"'=1+1"}
    assert set(pd.read_excel(download(app, "as Excel"), engine="calamine")[hostile]) == {"=1+1"}

    click_row(app, 1)
    pick(app, "Project", "Sample")
    expect(app.get_by_text("Fictional sample")).to_be_visible()
    settle(app)
    assert card_name(app) == table_names(app)[0]
