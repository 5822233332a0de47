"""History is kept, handed over, erased and undone like the rest of a list."""

import datetime as dt
import io
import json
from dataclasses import replace

import pandas as pd
import pytest

from core.asks import Ask, Job, Status
from core.errors import InputError
from core.pool.dates import Order
from core.projects import home, portable, rights, upkeep
from core.projects.importing import Pending
from core.readers import File, find
from core.volunteers.history.record import Goal
from core.volunteers.result import Basis
from tests.histories import END, charity, files

FILES = files(charity(200))
MEMORIAL = b"Contact ID,Date Received,Campaign\n0001,2024-05-01,For Person 0002\n0002,2024-05-01,Axolotl fund"


def add(project, **contents):
    found = find([File.of(f"{name}.csv", content or FILES[f"{name}.csv"]) for name, content in contents.items()])
    return Pending(found, project, "Ours").commit()


@pytest.fixture
def project():
    return add(None, contacts=None, events=None)


def scores(project, ask):
    return project.workspace().shortlist(ask).rows["score"]


def turn_up(project, ask, people):
    project.decisions.record(ask, dict.fromkeys(people, 1), Status.TURNED_UP)
    project.decisions.apply()


def test_it_survives_a_restart_and_a_project_file_with_its_ask(project):
    add(project, shifts=None)
    ask = project.asks.change(Ask(Job.VOLUNTEERS, as_of=dt.date(2024, 9, 1), days=30, goal=Goal(detail="Van run")))
    before = scores(project, ask)
    home._opened.cache_clear()
    for again in (home.open_project(project.id), portable.upload(io.BytesIO(portable.download(project)))):
        assert again.asks.all() == [ask]
        pd.testing.assert_series_equal(scores(again, ask), before)


def test_an_undo_takes_it_back(project):
    ask = Ask(Job.VOLUNTEERS)
    before = scores(project, ask)
    add(project, shifts=None)
    assert project.workspace().fit(ask).basis == Basis.HISTORY
    upkeep.undo(project, upkeep.undoable(project)[0])
    pd.testing.assert_series_equal(scores(project, ask), before)


def test_a_person_gets_their_rows_and_an_erasure_leaves_none(project):
    add(project, gifts=MEMORIAL)
    add(project, shifts=None)
    assert "Axolotl fund" in [row["detail"] for row in json.loads(rights.person_file(project, "0002"))["history"]]
    rights.erase(project, "0002")
    add(project, gifts=MEMORIAL)
    tables = [pd.read_parquet(file) for file in project.folder.glob("history-*.parquet")]
    assert len(tables) > 2
    words = {
        word
        for table in tables
        for _, cells in table.select_dtypes("category").items()
        for word in cells.cat.categories
    }
    assert "For [erased]" in words
    assert not words & {"0002", "Axolotl fund"}


def test_turning_up_is_history_once_and_does_not_move_the_date(project):
    add(project, shifts=None)
    ask = project.asks.change(Ask(Job.VOLUNTEERS))
    other = replace(ask, id="other")
    before, date = scores(project, other), project.workspace().past(ask).date
    person = before.index[-1]
    turn_up(project, ask, [person])
    past = project.workspace().past(ask)
    assert (past.date, past.standing.at[person, "standing"]) == (date, "active")
    assert scores(project, other)[person] > before[person] + 0.1
    assert project.workspace().past(replace(ask, as_of=END)).standing.at[person, "standing"] != "active"

    add(project, shifts=f"Contact ID,Shift Date\n{person},{dt.date.today() - dt.timedelta(days=2)}".encode())
    rows = project.workspace().past(ask).of_person(person)
    assert (rows["date"] >= pd.Timestamp(END)).sum() == 1


def test_a_few_who_turned_up_do_not_switch_the_model(project):
    ask = project.asks.change(Ask(Job.VOLUNTEERS))
    turn_up(project, ask, scores(project, ask).index[:12])
    fit = project.workspace().fit(ask)
    assert (fit.basis, fit.labels.yes.sum()) == (Basis.LABELS, 12)


def test_corrections_serve_for_the_next_months_file_and_no_other(project):
    def pending(name, day):
        rows = f"Contact ID,Shift date,Notes\n0001,{day},Van run\n".encode()
        return Pending(find([File.of(name, rows)]), home.open_project(project.id), "")

    march = pending("Rota March 2024.csv", "03/04/2024")
    said = {"order": Order.MONTH_FIRST, "detail": "Notes", "who": ("Contact ID",)}
    march.choices = replace(march.choices, history={"Rota March 2024.csv": said})
    march.commit()
    home._opened.cache_clear()
    rows = pending("Rota April 2024.csv", "04/05/2024").outcome().pool.history
    assert rows.loc[rows["detail"] == "Van run", "date"].dt.strftime("%m-%d").tolist() == ["03-04", "04-05"]
    with pytest.raises(InputError, match="day or the month first"):
        pending("Kitchen shifts.csv", "04/05/2024").outcome()
