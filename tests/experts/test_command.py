import numpy as np
import pandas as pd
from typer.testing import CliRunner

import sample_data
from cli.main import app
from core.errors import InputError


def rank(out, *options):
    return CliRunner().invoke(app, ["rank", "experts", str(sample_data.FOLDER), "--out", str(out), *options])


def test_the_export_keeps_its_contract(tmp_path, sample):
    topics = ["Water Sanitation", "cybersecurity", "xqzvbn"]
    result = rank(tmp_path / "out.csv", "--top", "5", *(f"--topic={topic}" for topic in topics))
    rows = pd.read_csv(tmp_path / "out.csv")
    known = sample.people["expertise"].str.contains("water sanitation").sum()
    assert rows.groupby("topic").size()[topics].tolist() == [len(sample.people) - n for n in (known, 0, 0)]
    scored = rows.dropna(subset="score")
    np.testing.assert_allclose(scored["baseline"] + scored.filter(like="from_").sum(axis=1), scored["score"], atol=1e-6)
    selected = rows[rows["selected"] == "yes"]
    assert selected["topic"].value_counts().to_dict() == {"Water Sanitation": 5, "cybersecurity": 5}
    assert selected["why"].notna().all()
    assert selected["flagged"].isna().all()
    assert rows["flagged"].notna().any()
    assert "Nobody shows any sign of knowing about “xqzvbn”" in result.stderr


def test_a_workbook_holds_the_selected_on_every_labelled_topic(tmp_path):
    rank(tmp_path / "out.xlsx", "--top", "2")
    assert pd.read_excel(tmp_path / "out.xlsx", engine="calamine").groupby("topic").size().tolist() == [2] * 10


def test_nobody_is_used_for_more_topics_than_allowed(tmp_path):
    def places(*options):
        rank(tmp_path / "out.csv", "--top", "15", *options)
        return pd.read_csv(tmp_path / "out.csv").query("selected == 'yes'")["person_id"].value_counts()

    assert places().max() > 1
    assert places("--most-per-person", "1").max() == 1


def test_an_error_leaves_no_file(tmp_path):
    assert isinstance(rank(tmp_path / "out.csv", "--method", "paper", "--topic", "chess").exception, InputError)
    assert not list(tmp_path.iterdir())
