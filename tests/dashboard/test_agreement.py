"""The page, its export, the report and the command give one short list."""

import html
import random
import re

import pytest
from typer.testing import CliRunner

from cli.main import app
from core import projects
from core.asks import Ask, Condition, Job, Status
from core.asks.decisions import STATUSES, THUMBS
from core.projects import home, portable
from tests.dashboard.tab import Tab, read_csv


def random_ask(draw, job):
    subjects = ["", "food bank", "river clean-up"] if job == Job.VOLUNTEERS else ["water sanitation", "cybersecurity"]
    wards = tuple(draw.sample(["Northgate", "Eller Bank", "(blank)"], 2))
    return Ask(
        job,
        draw.choice(subjects),
        conditions=draw.choice([(), (Condition("neighbourhood", wards),)]),
        include_known=draw.random() < 0.3,
        include_organisations=draw.random() < 0.3,
        count=draw.choice([3, 10, 25]),
        alpha=draw.choice([None, 0.5, 1.0]),
        agreement=draw.choice([None, 0.5]),
        topics_off=draw.choice([(), (("volunteer", "community"),)]),
        parts_off=draw.choice([(), ("personal", "from_bio")]),
        added=draw.choice([(), ("pump",)]),
    )


def exported(tmp_path, *words):
    result = CliRunner().invoke(app, ["export", *map(str, words), "--out", str(tmp_path / "out.csv")])
    assert result.exit_code == 0, result.exception
    return (tmp_path / "out.csv").read_bytes()


def contents(folder):
    return {file: (file.stat().st_mtime_ns, file.read_bytes()) for file in folder.rglob("*") if file.is_file()}


@pytest.mark.parametrize("number", range(6))
def test_for_a_random_ask(number, sample, tmp_path):
    draw, job = random.Random(number), list(Job)[number % 2]
    project = projects.create("Town", sample)
    project.settings.change(report_names=True, group_by="neighbourhood")
    other, ask = (project.asks.change(random_ask(draw, job)) for _ in range(2))
    candidates = list(project.workspace().shortlist(ask).rows.index)
    for turn in range(12):
        status = draw.choice([*STATUSES, Status.SHORTLISTED, *(THUMBS if job == Job.EXPERTS else ())])
        person = draw.choice(candidates[: draw.choice([8, 200])])
        project.decisions.record(draw.choice([ask, ask, other]), {person: None}, status, "A note")
        if turn == 8:
            project.decisions.apply()

    tab = Tab(project=project.id, ask=ask.id)
    tab.visit(job)
    assert tab.ask == ask
    shown, file = tab.ranked, tab.export()
    assert len(shown) and list(file["person_id"]) == list(shown.index)
    assert file["score"].astype(float).tolist() == pytest.approx(shown["Score"].tolist())
    warning = re.search(r"Take care\] (.*)", tab.text)

    tab.visit("accuracy")
    report = html.unescape(tab.downloads[f"report-{job}.html"]().decode())
    assert re.findall(r"<td>\d+</td>\s*<td>(.*?)</td>", report.partition("The short list</h3>")[2]) == list(
        file["name"]
    )
    assert f"holds {len(file)} of" in report and f"<td>{ask.name}</td>" in report
    (verdict,) = (alert.value.replace("\\", "") for alert in (*tab.app.success, *tab.app.warning))
    assert verdict in report and (not warning or warning[1] == verdict)

    tab.visit("outreach")
    (tmp_path / "town.whotoask").write_bytes(portable.download(project))
    before = contents(home.folder())
    source = "town" if number < 3 else tmp_path / "town.whotoask"
    assert read_csv(exported(tmp_path, source, "--ask", ask.name)).equals(file)
    assert exported(tmp_path, source, "--ask", ask.name, "--statuses") == tab.downloads["outreach.csv"]()
    assert contents(home.folder()) == before
