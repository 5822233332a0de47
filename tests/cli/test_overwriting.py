"""No command overwrites a file that it read."""

import json
from pathlib import Path

import pandas as pd
import pytest

PEOPLE = """person_id,email,bio,volunteer
1,ana@example.org,I volunteer at the food bank,yes
2,bo@example.org,Chess,
3,cy@example.org,Food bank driver,
"""


@pytest.fixture(autouse=True)
def pool(tmp_path):
    folder = tmp_path / "pool"
    folder.mkdir()
    (folder / "contacts.csv").write_text(PEOPLE)
    return folder


@pytest.fixture
def refused(command, tmp_path):
    def contents():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    def check(line, because="which is read as input"):
        before = contents()
        status, notes = command(line)
        assert (status, contents()) == (2, before)
        assert because in notes

    return check


@pytest.mark.parametrize("job", ["rank volunteers", "rank experts --topic chess"])
@pytest.mark.parametrize("source", ["pool", "pool/contacts.csv"])
@pytest.mark.parametrize("out", ["pool/contacts.csv", "pool/../pool/contacts.csv", "pool/CONTACTS.csv"])
def test_the_list_is_kept(refused, job, source, out):
    refused(f"{job} {source} --out {out}")


def test_links_hide_nothing(refused, pool):
    Path("shortcut").symlink_to(pool)
    refused("rank volunteers pool --out shortcut/contacts.csv")
    refused("rank volunteers shortcut --out pool/contacts.csv")
    (pool / "contacts.csv").rename("master.csv")
    (pool / "contacts.csv").symlink_to("../master.csv")
    refused("rank volunteers pool --out master.csv")


def test_every_kind_of_file_in_a_folder_is_kept(refused, pool):
    (pool / "2024").mkdir()
    (pool / "2024/said.csv").write_text("person_id,text\n1,Hello river\n")
    (pool / "more.json").write_text(json.dumps([{"person_id": "4", "email": "di@example.org"}]))
    with pd.ExcelWriter(pool / "book.xlsx") as book:
        for number, sheet in enumerate(["North", "South"]):
            pd.DataFrame({"email": [f"p{number}@example.org"]}).to_excel(book, sheet_name=sheet, index=False)
    (pool / "linkedin").mkdir()
    (pool / "linkedin/Profile.csv").write_text("First Name,Last Name,Headline\nEd,Roe,Cook\n")
    (pool / "linkedin/Skills.csv").write_text("Name\nBaking\n")
    for name in ("2024/said.csv", "book.xlsx", "linkedin/Profile.csv", "linkedin/Skills.csv"):
        refused(f"rank volunteers pool --out pool/{name}")
    refused("evaluate volunteers pool --out pool/more.json")
    refused("evaluate experts pool --out pool/more.json")


@pytest.mark.parametrize("option", ["--liwc", "--nonprofits"])
@pytest.mark.parametrize(("job", "name"), [("rank", "mine.csv"), ("evaluate", "mine.json")])
def test_the_papers_files_are_kept(refused, option, job, name):
    Path(name).write_text("%\n1 social\n%\nfriend 1\n")
    refused(f"{job} volunteers pool --method paper {option} {name} --out {name}")


def test_a_ranking_may_not_pose_as_a_table(refused):
    refused("rank volunteers pool --out pool/Posts.csv", because="taken for a table")


def test_an_earlier_ranking_is_replaced_if_it_was_left_unread(command, pool):
    (pool / "contacts.csv").rename(pool / "people.csv")
    for top in (1, 2):
        assert command(f"rank volunteers pool --top {top} --out pool/ranked.csv")[0] == 0
        assert (pd.read_csv(pool / "ranked.csv")["selected"] == "yes").sum() == top


def test_a_file_that_was_read_is_kept_whatever_its_name(refused, pool):
    (pool / "ranked.csv").write_text("person_id,email\n4,di@example.org\n")
    refused("rank volunteers pool --out pool/ranked.csv")


@pytest.mark.parametrize("out", ["pool", "pool/../pool", "shortcut"])
def test_collect_keeps_a_folder_that_it_did_not_write(refused, pool, out):
    (pool / "contacts.csv").rename(pool / "people.csv")
    Path("shortcut").symlink_to(pool)
    refused(f"collect pool --out {out}", because="already holds other files")
