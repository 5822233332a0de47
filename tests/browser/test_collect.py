"""The dashboard uses the real transport, so only Bluesky handles appear here, served from the loopback server."""

import threading

import pytest
from playwright.sync_api import expect

from benchmarks.browser import (
    press,
    unfold,
    visit,
)
from benchmarks.networks import serving
from core.projects import home as projects


@pytest.fixture
def networks(monkeypatch):
    with serving() as served:
        monkeypatch.setenv("WHOTOASK_BLUESKY_URL", f"http://127.0.0.1:{served.port}")
        yield served


def test_found_people_start_a_project_and_are_collected_stopped_resumed_and_deleted(networks, app):
    networks.add("ida.test", "I dig wells ![x](http://127.0.0.1:9/x)", ["Pumps today"])
    networks.add("jo.test", "Mends wells", ["Valves"])
    networks.add("shy.test", "Private wells", more={"labels": [{"val": "!no-unauthenticated"}]})
    released = threading.Event()

    def hold(request):
        if request.query.get("actor") == "jo.test":
            released.wait(60)

    networks.fault = hold
    visit(app, "People")
    app.get_by_text("Find people on Bluesky").click()
    app.get_by_placeholder("water sanitation").fill("wells")
    assert not networks.requests
    press(app, "Find people")
    expect(app.get_by_text("2 found. 1 left out")).to_be_visible()
    app.get_by_test_id("stDataFrame").first.click(position={"x": 17, "y": 18})
    expect(app.get_by_text("These people get a new project.")).to_be_visible()
    assert all("search" in request.path for request in networks.requests)
    press(app, "Add and collect 2")
    expect(app.get_by_text("1 of 2 accounts done")).to_be_visible()
    project = projects.open_project(projects.last_opened())
    assert project.name == "wells"
    assert (project.folder / "cache" / "collecting.jsonl").exists()
    press(app, "Stop")
    expect(app.get_by_text("1 collected, 1 not collected yet.")).to_be_visible()

    networks.requests.clear()
    press(app, "Collect 1 account")
    visit(app, "Outreach")
    released.set()
    expect(app.get_by_text("The collection has finished.")).to_be_visible(timeout=30_000)
    assert project.workspace().everyone.posts["text"].tolist() == ["Pumps today"]
    press(app, "Add the evidence")
    expect(app.get_by_text("The collection has finished.")).to_be_hidden()
    assert sorted(project.workspace().everyone.posts["text"]) == ["Pumps today", "Valves"]
    assert not any("ida.test" in str(request.query) for request in networks.requests)

    visit(app, "People")
    expect(app.get_by_text("2 collected.")).to_be_visible()
    unfold(app, "Delete collected evidence")
    press(app, "Delete it")
    expect(app.get_by_role("button", name="Collect 2 accounts")).to_be_visible()
    assert (len(project.workspace().everyone.people), len(project.workspace().everyone.posts)) == (2, 0)
    assert not list(project.folder.rglob("*.jsonl"))
    assert projects.open_project("sample").workspace().everyone.people["bluesky"].isna().all()
