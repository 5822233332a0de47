"""An organiser brings a capture of X without labels, and leaves with experts to write to."""

import json
import random

import pandas as pd
from playwright.sync_api import expect

from benchmarks.browser import (
    click_row,
    download,
    fold,
    press,
    record,
    redrawing,
    save,
    settle,
    type_in,
    unfold,
    upload,
    visit,
)

EXPERTS = ["Ada Okoro", "Bo Lindqvist", "Cy Mehta", "Di Alvarez", "Ed Tanaka", "Flo Mwangi"]
WORK = [
    "Our water sanitation trial cut cholera in forty villages",
    "I teach water and sanitation engineers how to empty latrines",
    "Sanitation fails when sewage reaches the drinking water",
    "My survey of rural water supply and sanitation is out",
]
CHAT = ["What a goal last night", "My train is late again", "I baked bread", "Reading a novel", "Walking the dog"]


def write_capture(file):
    """One twarc2 page an account."""
    rng = random.Random(0)
    accounts = [(name, "Sanitation engineer", rng.sample(WORK, 3) + rng.sample(CHAT, 2)) for name in EXPERTS]
    headlines = [f"Water sanitation plan for district {n} https://example.org/{n}" for n in range(30)]
    accounts += [("AquaWire", "Water sanitation", headlines), ("Water News", "Breaking news", headlines)]
    accounts += [("Gus Once", "", ["Water sanitation matters"])]
    accounts += [(f"Pat Other{n}", "Teacher", rng.sample(CHAT, 4)) for n in range(500)]
    with file.open("w") as lines:
        for n, (name, bio, texts) in enumerate(accounts, 1):
            user = {"id": str(n), "username": f"user{n}", "name": name, "description": bio}
            posts = [{"id": str(100 * n + k), "author_id": str(n), "text": text} for k, text in enumerate(texts)]
            print(json.dumps({"data": posts, "includes": {"users": [user]}}), file=lines)


def short_list(page):
    return pd.read_csv(download(page, "as CSV"))["name"].tolist()


def test_from_an_unlabelled_capture_to_a_draft(app, server, tmp_path):
    write_capture(tmp_path / "capture.jsonl")
    upload(app, tmp_path / "capture.jsonl")
    visit(app, "Experts")
    expect(app.get_by_text("Type a topic above")).to_be_visible()
    type_in(app, "Topic", "water sanitation")
    expect(app.get_by_text("No labels", exact=True)).to_be_visible()
    found = short_list(app)
    assert sorted(found[:6]) == EXPERTS
    assert set(found[6:]) <= {"Gus Once"}

    card = app.locator(".st-key-card-name")
    expect(card).to_have_text(found[0])
    press(app, "Does not")
    press(app, "Re-rank")
    expect(card).not_to_have_text(found[0])
    settle(app)
    left = short_list(app)
    assert sorted(left[:5]) == sorted(found[1:6])
    assert not {found[0], "AquaWire", "Water News"} & set(left)

    press(app, "Knows it")
    press(app, "Decide", "tab")
    record(app, "Shortlisted")
    click_row(app, 1)
    record(app, "Do not contact")
    press(app, "Re-rank")

    server.restart(app)
    expect(app.get_by_label("Topic", exact=True)).to_have_value("water sanitation")
    assert left[0] in short_list(app)
    unfold(app, "Export")
    with redrawing(app):
        app.get_by_test_id("stPopoverBody").get_by_text("Everyone", exact=True).click()
    everyone = pd.read_csv(save(app, "as CSV"))["name"].tolist()
    fold(app)
    assert len(everyone) > 500 and left[1] not in everyone
    visit(app, "Outreach")
    draft = app.get_by_test_id("stCode").filter(has_text=f"Hello {left[0].split()[0]},")
    expect(draft).to_contain_text("water sanitation")
