"""A paper's method, and the studies, on the page."""

import threading
import time

import pandas as pd
import pytest

from core import projects
from core.asks import Job, methods
from core.evaluation import volunteer_studies
from core.evaluation.findings import Finding
from core.pool import Pool
from tests.dashboard.tab import Tab


def wait_for(tab, is_there):
    deadline = time.monotonic() + 120
    while not is_there():
        assert time.monotonic() < deadline
        time.sleep(0.2)
        tab.run()


@pytest.mark.parametrize("choice", methods.CHOICES[Job.EXPERTS][1::3], ids=lambda each: each.learner)
def test_an_expert_model_fills_every_tab_and_can_be_a_scenario(choice):
    tab = Tab()
    tab.visit("experts")
    tab.set("radio", "Method", choice.title)
    wait_for(tab, lambda: len(tab.ranked))
    tab.open_tab("card-tab", "Details")
    for title in ("What counts", "Circles", "What if", "Scenarios"):
        tab.open_tab("results-tab", title)
    tab.press("Keep as a scenario")
    tab.set("radio", "Method", methods.OURS)
    tab.open_tab("results-tab", "Scenarios")
    wait_for(tab, lambda: tab.app.dataframe)
    assert ["Method", choice.title, methods.OURS] in tab.app.dataframe[0].value.to_numpy().tolist()


def test_a_method_that_the_list_cannot_support_says_why_and_offers_a_way_back():
    projects.create("Few", Pool.of(pd.DataFrame({"bio": ["Digs wells", "Bakes bread"] * 15})))
    tab = Tab()
    tab.set("radio", "Method", "The paper's: SVM")
    wait_for(tab, lambda: "needs at least 10 known volunteers" in tab.text)
    tab.press("Use our method instead")
    assert len(tab.ranked)


def test_studies_go_on_while_other_pages_are_used(monkeypatch):
    may_end, runs = threading.Event(), []

    def studies(pool, signals, paper, progress):
        runs.append(True)
        may_end.wait(60)
        progress("The last study")
        return [Finding("A study", table=pd.DataFrame({"F1": [0.5]})), Finding("Another", missing="It needs posts.")]

    monkeypatch.setattr(volunteer_studies, "volunteer_studies", studies)
    tab = Tab()
    tab.visit("accuracy")
    tab.open_tab("accuracy-tab", "Studies")
    tab.press("Run the studies")
    tab.visit("volunteers")
    tab.set("slider", "Weight on circles", 0.5)
    may_end.set()
    tab.visit("accuracy")
    tab.open_tab("accuracy-tab", "Studies")
    wait_for(tab, lambda: "A study" in tab.text)
    assert len(runs) == 1 and "Not possible on this list. “Another”: It needs posts." in tab.text
