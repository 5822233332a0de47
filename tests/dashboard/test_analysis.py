"""The analyst's tabs and the report, on lists and asks that give them little to draw."""

import pandas as pd
import pytest

from core import projects
from core.asks import Ask, Job
from core.pool import Pool
from tests.dashboard.tab import Tab

HOSTILE = "<script>x</script>"
TWO = {"bio": ["Digs wells", "Volunteers at the wells"]}
MANY = {"bio": ["Digs wells", "Bakes bread", None] * 12, "volunteer": ["yes", None, None, None] * 9}
CASES = {
    "one person": ({"bio": ["Digs wells"]}, Ask(Job.VOLUNTEERS)),
    "two people": (TWO, Ask(Job.EXPERTS, "wells")),
    "no evidence": ({"name": list("abcdef")}, Ask(Job.VOLUNTEERS)),
    "an empty short list": (MANY, Ask(Job.VOLUNTEERS, count=0)),
    "a cause of nobody's": (MANY, Ask(Job.VOLUNTEERS, "xqzvbn")),
    "everything off": (MANY, Ask(Job.VOLUNTEERS, name=HOSTILE, named=True, parts_off=("personal", "activators"))),
    "the only source off": (TWO, Ask(Job.EXPERTS, "wells", parts_off=("from_bio",))),
}


@pytest.mark.parametrize("case", CASES)
def test_every_tab_draws(case):
    people, ask = CASES[case]
    project = projects.create("Few", Pool.of(pd.DataFrame(people)))
    project.settings.change(report_names=True)
    project.asks.change(ask)
    tab = Tab(project=project.id, ask=ask.id)
    tab.visit(ask.job)
    for title in ("What counts", "Circles", "Scenarios", "What if"):
        tab.open_tab("results-tab", title)
        assert not tab.app.error
    if ask.parts_off:
        assert not all(switch.value for switch in tab.app.toggle if "-counts-" in (switch.key or ""))
    tab.visit("accuracy")
    report = tab.downloads[f"report-{ask.job}.html"]().decode()
    assert "The ask and its settings" in report and "<script" not in report
