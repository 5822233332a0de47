import io
import json
import re
import zipfile

from playwright.sync_api import expect

import sample_data
from benchmarks.browser import (
    pick,
    press,
    redrawing,
    settle,
    type_in,
    unfold,
    visit,
)
from core.projects import home as projects

EXAMPLE = sample_data.FOLDER / "examples" / "crm_export.csv"


def upload(page, name, content):
    area = page.get_by_test_id("stMain")
    area.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})


def use_as(page, header, label):
    page.get_by_role("combobox", name=f"Use {header} as").click()
    page.keyboard.type(label)
    with redrawing(page):
        page.get_by_role("option", name=label).click()


def opened():
    return projects.open_project(projects.last_opened())


def test_a_crm_export_becomes_a_project_that_takes_more_files(app):
    visit(app, "People")
    upload(app, "contacts.csv", EXAMPLE.read_bytes())
    expect(app.get_by_text("Your list will hold 300 people")).to_be_visible()
    settle(app)
    use_as(app, "Title", "Not scored")
    press(app, "Start a project with these people")
    expect(app.get_by_text("Your list is ready, with 300 people on it.")).to_be_visible()
    pool = opened().workspace().everyone
    assert opened().name == "contacts"
    assert "Interests" in pool.evidence and "Title" not in pool.evidence
    assert opened().settings.current().columns == {"Title": "ignore"}

    app.get_by_text("Add people or files").click()
    upload(app, "broken.xlsx", b"PK\x03\x04 cut short")
    expect(app.get_by_text("is cut short or damaged")).to_be_visible()
    app.reload()
    app.get_by_text("Add people or files").click()

    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as members:
        account = [{"account": {"accountId": "7", "username": "wren", "accountDisplayName": "![x](/tracker.png)"}}]
        members.writestr("data/account.js", f"window.YTD.account.part0 = {json.dumps(account)}")
        members.writestr("data/tweets.js", 'x = [{"tweet": {"id_str": "1", "full_text": "Planting trees today"}}]')
    asked = []
    app.on("request", lambda request: asked.append(request.url))
    upload(app, "wren.zip", archive.getvalue())
    expect(app.get_by_text("301 people")).to_be_visible()
    app.get_by_role("combobox", name="Whose is").click()
    app.keyboard.type(pool.people.at["00002", "email"])
    app.get_by_role("option").first.click()
    expect(app.get_by_text("0 of them new")).to_be_visible()
    press(app, "Add to my list")
    expect(app.get_by_text("Your list is ready")).to_be_visible()
    assert opened().workspace().everyone.posts[["person_id", "text"]].to_numpy().tolist() == [
        ["00002", "Planting trees today"]
    ]
    assert not [url for url in asked if "tracker" in url]
    assert "wren" not in json.dumps(opened().settings.current().imports)

    use_as(app, "Title", "Background")
    assert opened().workspace().everyone.evidence["Title"] == "demographics"
    press(app, "Find volunteers")
    expect(app).not_to_have_url(re.compile("people"))


def test_pasted_handles_and_a_pool_opened_from_its_path(app):
    visit(app, "People")
    app.get_by_role("tab", name="Paste handles").click()
    app.get_by_label("Handles or profile links").fill("@wren\nhttps://www.linkedin.com/in/ana-b/")
    press(app, "Read these handles")
    press(app, "Start a project with these people")
    expect(app.get_by_role("status").filter(has_text="bring no evidence without a file")).to_be_visible()
    app.get_by_text("Add people or files").click()
    app.get_by_role("tab", name="Open a large list").click()
    app.get_by_role("textbox", name="Path of a folder").fill(f'"{sample_data.FOLDER}"')
    app.get_by_role("button", name="Read it").click()
    expect(app.get_by_text("602 people")).to_be_visible()
    press(app, "Cancel")
    assert len(opened().workspace().everyone.people) == 2


def test_counts_say_whom_opt_outs_remove(app):
    visit(app, "People")
    rows = ["Name,Volunteer,Do not contact,Bluesky", "Ann,yes,yes,ann.test", "Bo,yes,,bo.test", "Cy,,,cy.test"]
    upload(app, "club.csv", "\n".join(rows).encode())
    press(app, "Start a project with these people")
    expect(app.get_by_text("That leaves 2 people, with 1 known volunteer.")).to_be_visible()
    expect(app.get_by_text("of 2 Bluesky accounts")).to_be_visible()
    expect(app.get_by_role("button", name="Collect 2 accounts")).to_be_visible()


def test_an_import_is_reviewed_put_right_and_undone(app):
    app.set_viewport_size({"width": 1366, "height": 2000})  # Scrolling to a list would close it as it opens.
    visit(app, "People")
    header = "ID,Name,Email,Bird,Code,Opted out\n"
    upload(app, "may.csv", f"{header}1,Ida Roe,i@example.org,Wren,A,\n2,Jo Fry,,Rook,Z,\n3,Kit Orr,,,A,\n".encode())
    expect(app.get_by_text("Nobody is held back")).to_be_visible()
    with redrawing(app):
        app.get_by_test_id("stCheckbox").get_by_text("Bird").click()
    pick(app, "Say which values mean stop", "Code")
    pick(app, "Values that mean stop", "z (1)")
    app.keyboard.press("Escape")
    expect(app.get_by_text("Held back by “Code”: 1 person")).to_be_visible()
    press(app, "Start a project with these people")
    assert list(opened().people.current().evidence) == ["Bird"]

    app.get_by_text("Add people or files").click()
    upload(app, "june.csv", f"{header}1,Ida Roe,i@example.org,,A,yes\n4,Ida Roe,i@example.org,Tit,A,\n".encode())
    expect(app.get_by_role("radio", name="Missing from this file: 2")).to_be_visible()
    press(app, "Add to my list")
    press(app, "On the list twice", "tab")
    press(app, "One person")
    expect(app.get_by_text("Nobody seems to be on the list twice")).to_be_visible()

    press(app, "Files you added", "tab")
    with redrawing(app):
        app.get_by_text(re.compile("june.*1 new")).click()
    unfold(app, "Undo this import")
    expect(app.get_by_text("1 later step will be undone too")).to_be_visible()
    press(app, re.compile("^Undo$"))
    pool = opened().people.current()
    assert pool.people.index.tolist() == ["1", "2", "3"] and pool.barred.tolist() == [True, True, False]

    press(app, "Held back", "tab")
    type_in(app, "Search those held back", "Ida")
    with redrawing(app):
        table = app.get_by_role("tabpanel", name="Held back").locator(".dvn-scroller")
        table.hover(position={"x": 16, "y": 48})
        app.wait_for_timeout(200)
        table.click(position={"x": 16, "y": 48}, delay=60)
    press(app, "Allow contact with 1 person")
    assert opened().people.current().barred.tolist() == [False, True, False]
