import json
from pathlib import Path

import pandas as pd
import pytest

from tests.histories import charity, files


@pytest.fixture
def crm(tmp_path):
    (tmp_path / "crm").mkdir()
    for name, content in files(charity(200)).items():
        (tmp_path / "crm" / name).write_bytes(content)


def test_everyone_is_ranked_with_their_standing_as_of_the_date(crm, command):
    status, notes = command("rank volunteers crm --as-of 2024-06-01 --days 30 --where standing=Lapsed --out a.csv")
    assert not status
    assert "volunteering in the 30 days from 1 June 2024" in notes
    table, shifts = pd.read_csv("a.csv", dtype=str), pd.read_csv("crm/shifts.csv", dtype=str)
    assert table["score"].count() == 200
    assert set(table.loc[table["selected"] == "yes", "standing"]) == {"lapsed"}
    recent = shifts.loc[shifts["Shift Date"].between("2023-12-04", "2024-05-31"), "Contact ID"]
    assert set(table.loc[table["standing"] == "active", "person_id"]) == set(recent)


def test_evaluate_tests_forward_in_time(crm, command):
    assert not command("evaluate volunteers crm --as-of 2024-12-01 --yes ATTENDED --out a.json")[0]
    assert "on 2 September 2024 would have reached" in json.loads(Path("a.json").read_text())["answer"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--days 0", "from 1 to 730"),
        ("--yes juggling", "Van run"),
        ("--history gifts.csv:kind=gave", "has no table “gifts.csv”"),
        ("--as-of 03/04/2024", "%Y-%m-%d"),
    ],
)
def test_refusals(crm, command, options, message):
    status, notes = command(f"rank volunteers crm {options} --out a.csv")
    assert (status, message in notes) == (2, True)
