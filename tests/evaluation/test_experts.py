import json

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import sample_data
from cli.main import app
from core.evaluation import expert_studies as studies
from core.evaluation import experts
from core.experts import Labels, rank_topics
from core.pool import Pool
from core.signals import build_signals

FIELDS = ("water", "housing", "music")
PEOPLE = 240


@pytest.fixture(scope="module")
def guild():
    """Each person's posts and friends lean to their field. Nobody has followers or is on a list."""
    random, ids = np.random.default_rng(0), [f"p{number:03}" for number in range(PEOPLE)]
    field = pd.Series(FIELDS * (PEOPLE // 3), ids)
    common = ["garden", "train", "coffee", "window", "market", "bridge", "letter", "dinner", "river", "castle"]
    texts = [" ".join(random.choice([*FIELDS, *common, *[own] * 6], 12)) for own in field]
    links = pd.DataFrame({"person_id": ids, "relation": "follows", "target": field.to_numpy()})
    targets = pd.DataFrame({"target": FIELDS, "text": [f"{name} news" for name in FIELDS]})
    pool = Pool.of(pd.DataFrame(index=ids), pd.DataFrame({"person_id": ids, "text": texts}), links, targets)
    return build_signals(pool), field


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(studies, "TOPIC_COUNTS", (3, 4))


def first_answer(signals, labels):
    return experts.answer(signals, labels, rank_topics(signals, labels), np.ones(PEOPLE, bool))


def test_studies_find_what_there_is_and_say_what_is_missing(guild):
    signals, field = guild
    assert first_answer(signals, Labels.of(field)).auc() > 0.9
    findings = studies.expert_studies(signals, Labels.of(field))
    assert findings[0].table["F1"].min() > 0.7 and findings[0].table["Average precision"].min() > 0.8
    assert list(findings[-1].table.index[:2]) == ["posts", "posts + friends"]
    assert "Lists they are on" in findings[1].missing
    assert "5 known experts" in studies.expert_studies(signals, Labels.of(field.mask(field.index > "p008")))[0].missing


def test_with_shuffled_labels_nothing_does_better_than_luck(guild):
    signals, field = guild
    shuffled = [Labels.of(pd.Series(np.random.default_rng(n).permutation(field), field.index)) for n in range(1, 5)]
    answers = [first_answer(signals, labels) for labels in shuffled]
    assert np.mean([answer.auc() for answer in answers]) == pytest.approx(0.5, abs=0.04)
    assert all("better than" in answer.doubt() for answer in answers)
    labels = shuffled[0]
    for finding in studies.expert_studies(signals, labels):
        assert finding.table["ROC AUC"].to_numpy() == pytest.approx(0.5, abs=0.1), finding.title


def test_the_command(tmp_path):
    words = ["evaluate", "experts", str(sample_data.FOLDER), "--out", str(tmp_path / "out.json")]
    assert "too few known people" in str(CliRunner().invoke(app, [*words, "--topic", "basket weaving"]).exception)
    assert CliRunner().invoke(app, [*words, "--group-by", "gender"]).exit_code == 0
    figures = json.loads((tmp_path / "out.json").read_text())
    assert figures["auc"] > 0.7 and "fields" in figures["answer"]
    assert {row["Group"] for row in figures["findings"][-1]["rows"]} >= {"female", "male"}
