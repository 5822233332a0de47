"""Reviewers from a table of papers."""

import pandas as pd
from typer.testing import CliRunner

from cli.main import app

PAPERS = """title,authors
Arsenic in drinking water from village wells,Ann Lee; Ben Roy
Filters for safe drinking water,Ann Lee; Ben Roy
Keeping drinking water clean in pipes,Cy Dunn
Counterpoint in early opera,Di Fox
"""


def selected(folder, *words):
    (folder / "papers.csv").write_text(PAPERS)
    words = ["rank", "experts", folder / "papers.csv", "--out", folder / "out.csv", *words]
    assert CliRunner().invoke(app, list(map(str, words))).exit_code == 0
    return sorted(pd.read_csv(folder / "out.csv").query("selected == 'yes'")["name"])


def test_one_is_picked_from_each_team(tmp_path):
    assert selected(tmp_path, "--topic", "drinking water") == ["Ann Lee", "Ben Roy", "Cy Dunn"]
    apart = selected(tmp_path, "--topic", "drinking water", "--one-per", "team")
    assert apart in (["Ann Lee", "Cy Dunn"], ["Ben Roy", "Cy Dunn"])


def test_a_briefs_authors_and_their_coauthors_are_not_picked(tmp_path):
    (tmp_path / "topics.csv").write_text('topic,text,authors\nP1,drinking water,"Lee, A., Nobody, Z."\n')
    assert selected(tmp_path, "--topics", tmp_path / "topics.csv") == ["Cy Dunn"]
