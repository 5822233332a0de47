import json
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import KFold
from typer.testing import CliRunner

import sample_data
from cli.main import app
from core.asks import Ask, Job, Workspace, accuracy
from core.evaluation import volunteer_studies as studies
from core.pool import Pool
from core.signals import build_signals
from core.volunteers import Settings, fit_volunteers
from core.volunteers.paper import PaperSettings, learners
from core.volunteers.paper.cleaning import without_experience
from dashboard.figures.report import report

QUICK = PaperSettings(topic_counts=(3,))


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(learners, "BOOSTED_TREES", 10)
    monkeypatch.setattr(learners, "FOREST_TREES", 5)
    monkeypatch.setattr(learners, "_SVM_COSTS", (1,))
    monkeypatch.setattr(learners, "_SVM_WIDTHS", (1,))
    monkeypatch.setattr(studies, "SPLITS", 3)
    monkeypatch.setattr(studies, "FEWER_SPLITS", 1)


def answer_for(pool, signals):
    workspace = Workspace.unsaved(pool, signals)
    return accuracy.answer(workspace, workspace.shortlist(Ask(Job.VOLUNTEERS, include_organisations=True)))


def evaluate(*words):
    return CliRunner().invoke(app, ["evaluate", "volunteers", *map(str, words)])


def test_with_yeses_only_the_answer_agrees_with_hiding_labels_from_outside(sample, sample_signals):
    labels = sample.people["volunteer"].where(lambda column: column == "yes")
    pool, scores = sample.labelled(volunteer=labels), np.zeros(len(labels))
    for _, hidden in KFold(5, shuffle=True, random_state=3).split(labels):
        fit = fit_volunteers(pool.labelled(volunteer=labels.drop(labels.index[hidden])), sample_signals, Settings())
        scores[hidden] = fit.ranking(sample_signals).scores[hidden]
    answer, seen = answer_for(pool, sample_signals), sample_signals.has_evidence
    assert answer.auc() == pytest.approx(roc_auc_score(labels.notna()[seen], scores[seen]), abs=0.04)
    assert answer.auc() > 0.7 and not answer.calibrated


def test_with_shuffled_labels_nothing_does_better_than_luck(sample):
    pool = without_experience(sample)
    shuffled = np.random.default_rng(0).permutation(np.where(np.arange(len(pool.people)) % 2, "yes", "no"))
    pool = pool.labelled(volunteer=shuffled)
    signals = build_signals(pool)
    answer = answer_for(pool, signals)
    assert answer.auc() == pytest.approx(0.5, abs=0.07) and "better than" in answer.doubt()
    findings = studies.volunteer_studies(pool, signals, QUICK)
    assert len(findings) == 13 and all(len(each.table) or len(each.lines) for each in findings)
    for finding in findings[:9]:
        assert finding.table["ROC AUC"].mean() == pytest.approx(0.5, abs=0.08), finding.title
        assert finding.table["ROC AUC"].max() < 0.7, finding.title
    assert json.dumps([finding.figures() for finding in findings], allow_nan=False)
    assert report(answer, 10, "", [], findings).count(b"<figure>") == 6


def test_studies_find_what_there_is_and_say_what_is_missing():
    ids = [f"p{number:02}" for number in range(80)]
    people = pd.DataFrame({"volunteer": ["yes", "no"] * 40}, ids)
    links = pd.DataFrame({"person_id": ids, "relation": "follows", "target": ["a", "b"] * 40})
    pool = Pool.of(people.assign(connections=[str(n % 7) for n in range(80)]), links=links)
    found = {each.title: each for each in studies.volunteer_studies(pool, build_signals(pool), QUICK)}
    table = found["Person, network and both (Table IV)"].table
    assert table.loc["The network alone", "F1"] == 1 and table.loc["The person alone", "ROC AUC"] < 0.7
    assert "two or more networks" in found["Each network and combination (Table X)"].missing
    assert "“likes”" in found["Each relation (Table XI)"].missing
    assert "LinkedIn" in found["Profile sections filled (Table VII)"].missing
    few = pool.labelled(volunteer=people["volunteer"][:6])
    assert "at least 10 known" in studies.volunteer_studies(few, build_signals(few), QUICK)[0].missing


def test_the_command_writes_figures_and_a_report_without_names(sample, tmp_path):
    assert evaluate(sample_data.FOLDER, "--out", tmp_path / "out.json").exit_code == 0
    figures = json.loads((tmp_path / "out.json").read_text())
    assert 0.5 < figures["auc"] < 1 and 0 < figures["average_precision"] < 1
    for names in (False, True):
        options = ["--group-by", "Name", "--group-by", "gender", *["--names"] * names]
        assert evaluate(sample_data.FOLDER, "--out", tmp_path / "out.html", *options).exit_code == 0
        page = (tmp_path / "out.html").read_text()
        assert any(name in page for name in sample.people["name"].dropna()) == names
        assert figures["answer"] in page and not re.search(r"//|url\(|src=|href=|<script|audit", page)


def test_bad_input_is_refused_and_writes_nothing(tmp_path):
    people, out = tmp_path / "list.csv", tmp_path / "out.html"
    people.write_text("name,email,bio,volunteer\nAnn,a@x.org,Keen gardener,yes\nBo,b@x.org,Bus driver,\n")
    assert "too few known people" in str(evaluate(people, "--out", out).exception)
    assert 'no column "age"' in str(evaluate(people, "--out", out, "--group-by", "age").exception)
    assert ".html or .json" in str(evaluate(people, "--out", tmp_path / "out.pdf").exception)
    assert not out.exists()
