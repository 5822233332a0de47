from dataclasses import replace

import pandas as pd
import pytest
from typer.testing import CliRunner

from cli.main import app
from core import projects
from core.asks import Ask, Job, exports
from core.asks.channels import Channel
from core.readers import read_pool

LIST = """Id,Name,Email,Phone,Mobile,City,Zip,Employer,Skills,Do Not Email,Do Not Phone
1,Ann Aalto,ann@example.org,614-555-0101,614-555-0111,Columbus,43215,Acme,Cooking; Driving,0,1
2,Bo Berg,bo@example.org,614-555-0102,,Columbus,43201,acme,Cooking,1,0
3,Cy Cruz,cy@example.org,,,Worthington,43085,Acme,Cooking,0,0
4,Di Dale,di@example.org,614-555-0104,,Cleveland,44113,Globex,Cooking,0,0
5,Ed Eng,ed@example.org,614-555-0105,,,,,Cooking,0,0
6,Flo Fox,flo@example.org,614-555-0106,,Columbus,43215,,Cooking,1,1
"""


@pytest.fixture
def sheet(tmp_path):
    (tmp_path / "list.csv").write_text(LIST)
    return tmp_path / "list.csv"


@pytest.fixture
def rank(sheet):
    def run(*words, job="volunteers"):
        result = CliRunner().invoke(app, ["rank", job, str(sheet), "--out", str(sheet.with_name("out.csv")), *words])
        assert result.exit_code == 0, result.exception
        return pd.read_csv(
            sheet.with_name("out.csv"), dtype=str, keep_default_na=False, index_col="person_id"
        ).sort_index()

    return run


def selected(table):
    return "".join(table.index[table["selected"] == "yes"])


def test_by_email_a_closed_number_is_nowhere(rank):
    table = rank()
    assert list(table.index) == list("1345") and "555-01" not in "".join(table.loc["1"])
    assert table.at["4", "Phone"] == "614-555-0104"


def test_by_phone_those_who_closed_only_email_can_be_rung_and_their_address_is_nowhere(rank):
    table = rank("--by", "phone")
    assert list(table.index) == list("2345") and selected(table) == "245"
    assert "@" not in "".join(table.loc["2"]) and table.at["2", "Phone"] == "614-555-0102"


def test_conditions_and_distance_select_and_drop_no_rows(rank):
    table = rank("--near", "43215", "--distance", "10mi")
    assert list(table.index) == list("1345") and selected(table) == "13"
    assert table["distance"].replace("", "-1").astype(float).round(-1).tolist() == [0, 10, 120, 0]
    assert table.at["5", "distance"] == ""
    assert selected(rank("--near", "Columbus", "--distance", "20km", "--where", "skills=DRIVING")) == "1"


def test_one_for_each_employer_and_a_blank_is_no_employer(rank):
    chosen = selected(rank("--topic", "cooking", "--one-per", "employer", job="experts"))
    assert len(chosen) == 3 and chosen[1:] == "45"


def test_an_export_read_back_in_leaves_our_columns_behind(rank, sheet):
    rank("--near", "43215", "--distance", "10mi")
    assert "distance" not in read_pool(sheet.with_name("out.csv")).pool.own


def test_named_people_and_their_colleagues_are_left_out(sheet):
    workspace = projects.create("List", read_pool(sheet).pool).workspace()
    ask = Ask(Job.VOLUNTEERS, without=("Aalto, A.", "Nobody Here"))
    assert sorted(workspace.shortlist(ask).chosen.index) == list("345")
    short = workspace.shortlist(replace(ask, colleagues_by="Employer"))
    assert sorted(short.chosen.index) == list("45") and "called “Nobody Here”" in " ".join(short.notes)


def test_each_ask_has_its_own_channel_in_the_statuses_file(sheet):
    project = projects.create("List", read_pool(sheet).pool)
    for name, channel in (("Mail", Channel.EMAIL), ("Ring", Channel.PHONE)):
        project.decisions.record(Ask(Job.VOLUNTEERS, name, channel=channel), dict.fromkeys("126"), "shortlisted")
    table = exports.statuses(project.workspace(), project.asks.by_name()).fillna("")
    assert table[["outreach_ask", "Email", "Phone"]].to_numpy().tolist() == [
        ["Mail", "ann@example.org", ""],
        ["Ring", "", "614-555-0102"],
    ]
