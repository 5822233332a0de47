import stat
import sys

import numpy as np
import pandas as pd
import pytest

import sample_data
from cli.main import main


@pytest.fixture
def rank(tmp_path, monkeypatch, capsys):
    """Runs the command on a pool, or on the text of its tables. Gives the rows written, or None, and its notes."""

    def run(*options, pool=tmp_path / "pool", out="out.csv", **tables):
        for name, text in tables.items():
            pool.mkdir(exist_ok=True)
            (pool / f"{name}.csv").write_text(text)
        out = tmp_path / out
        monkeypatch.setattr(sys, "argv", ["whotoask", "rank", "volunteers", str(pool), "--out", str(out), *options])
        with pytest.raises(SystemExit) as stop:
            main()
        printed = capsys.readouterr()
        assert (stop.value.code, printed.out) == (0 if out.exists() else 2, "")
        read = pd.read_excel if out.suffix == ".xlsx" else pd.read_csv
        engine = "calamine" if out.suffix == ".xlsx" else None
        return read(out, dtype={"person_id": str}, engine=engine) if out.exists() else None, printed.err

    return run


def test_the_export_keeps_its_contract(rank, sample, tmp_path, home):
    rows, notes = rank("--top", "7", "--alpha", "0.4", pool=sample_data.FOLDER)
    assert set(rows["person_id"]) == set(sample.people.index[sample.people["volunteer"].isna()])
    parts = rows[["baseline", "demographics", "personal", "activators", "social_pressure"]]
    np.testing.assert_allclose(parts.sum(axis=1, min_count=1), rows["score"], atol=1e-6)
    assert rows["score"].dropna().is_monotonic_decreasing
    assert rows.loc[rows["selected"] == "yes", "why"].count() == 7
    assert "job_title" in rows
    assert "not a probability" in notes
    assert stat.S_IMODE((tmp_path / "out.csv").stat().st_mode) == 0o600
    assert not home.exists()
    assert len(rank("--top", "7", pool=sample_data.FOLDER, out="out.xlsx")[0]) == 7


THREE = "person_id,bio,volunteer\n1,I volunteer at the food bank,{}\n2,Chess,{}\n3,Food bank driver,{}\n"


@pytest.mark.parametrize(
    ("labels", "count"),
    [(",,", 3), ("yes,,", 2), ("yes,no,", 1), ("yes,yes,yes", 3), ("no,no,no", 3), ("yes,no,no", 3)],
)
def test_three_people_get_a_ranking(rank, labels, count):
    rows, notes = rank("--cause", "food bank", people=THREE.format(*labels.split(",")))
    assert rows["score"].count() == count
    assert "rough guide" in notes


def test_reasons_quote_the_users_cells(rank):
    people = "person_id,Skills\n1,Chess; Food bank driving; Piano\n2,Rowing\n3,Knitting\n"
    rows, _ = rank("--cause", "food bank", people=people)
    assert rows["why"][0] == "Skills: “Food bank driving”."


def test_posts_of_unknown_people_are_reported(rank):
    rows, notes = rank(people="person_id\n1\n2\n", posts="person_id,text\n1,Hello river\n9,Who am I\n")
    assert rows["score"].notna().tolist() == [True, False]
    assert "posts.csv" in notes


@pytest.mark.parametrize(
    ("options", "tables", "message"),
    [
        ((), {"people": ""}, "is empty"),
        ((), {"people": THREE, "posts": "person_id,colour\n1,red\n"}, "text"),
        (("--gamma", "0.5", "--top", "3"), {}, "only one"),
        (("--alpha", "nan"), {}, "--alpha"),
        (("--base-rate", "4"), {"people": THREE.format("", "", "")}, "0.04 for 4%"),
    ],
)
def test_bad_input_gets_a_message_and_no_file(rank, options, tables, message):
    rows, notes = rank(*options, **tables)
    assert rows is None
    assert message in notes
