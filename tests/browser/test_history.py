"""From a CRM's three files to a short list of lapsed volunteers."""

import io

import pandas as pd
from playwright.sync_api import expect

from benchmarks.browser import download, pick, press, visit
from tests.histories import charity, files


def test_asking_lapsed_volunteers_back(app, server):
    contents = files(charity(300))
    events = pd.read_csv(io.BytesIO(contents["events.csv"]), dtype={"Contact ID": str}, parse_dates=["Event Date"])
    contents["events.csv"] = events.to_csv(index=False, date_format="%d/%m/%Y").encode()  # always on the 1st
    visit(app, "People")
    uploads = [{"name": name, "mimeType": "text/csv", "buffer": content} for name, content in contents.items()]
    app.get_by_test_id("stMain").locator("input[type=file]").set_input_files(uploads[::2])
    expect(app.get_by_text("could have the day or the month first")).to_be_visible()
    pick(app, "Order in dates", "Day first")
    press(app, "Start a project with these people")
    app.get_by_text("Add people or files").click()
    app.get_by_test_id("stMain").locator("input[type=file]").set_input_files(uploads[1])
    press(app, "Add to my list")
    expect(app.get_by_text("Who starts, stays and lapses")).to_be_visible()

    visit(app, "Volunteers")
    expect(app.get_by_text("A score is the chance of volunteering in the 90 days")).to_be_visible()
    pick(app, "Only people who are", "Lapsed")
    server.restart(app)
    expect(app.get_by_text("What they did · lapsed")).to_be_visible()
    table = pd.read_csv(download(app, "as CSV"))
    assert set(table["standing"]) == {"lapsed"}
    assert table["why"].head(10).str.match(r"\d+ shifts?").all()
    visit(app, "Accuracy")
    expect(app.get_by_text("who came within 90 days")).to_be_visible()
