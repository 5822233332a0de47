import io
import zipfile
from collections import Counter
from dataclasses import replace
from datetime import timedelta

import pytest

from core import projects
from core.asks import Ask, Job, Message, Status, exports, message, outreach, returns, team
from core.asks.decisions import STATUSES
from core.errors import InputError
from core.ranking.export import to_csv, to_xlsx
from core.readers import File, read_pool
from core.readers.sheets import read_sheets
from tests.lists import crm_export


@pytest.fixture
def project(tmp_path):
    (tmp_path / "list.csv").write_bytes(crm_export(200))
    return projects.create("Club", read_pool(tmp_path / "list.csv").pool)


@pytest.fixture
def ask(project):
    """Ten people, dealt between two colleagues."""
    ask = project.asks.change(Ask(Job.VOLUNTEERS, count=10, colleagues=("Kim", "Lee")))
    deal(project, ask)
    return ask


def deal(project, ask):
    workspace, short = project.shortlist(ask)
    owners = team.deal(short, workspace.decisions)
    project.decisions.hand_out(ask, owners, short.rows["rank"].to_dict())
    return owners


def sheet_of(project, ask, owner="Kim"):
    return team.call_sheet(*project.shortlist(ask), owner, "")


def reviewed(project, table, write=to_xlsx, name="back.xlsx"):
    workspace = project.workspace()
    sheets = read_sheets(File.of(name, write(table)))
    return returns.review(sheets, workspace.everyone, workspace.decisions, project.asks.all())


def statuses(project, ask, ids):
    known = project.decisions.current().statuses(ask)
    return [known[person].status for person in ids]


def test_a_deal_is_even_and_a_second_deals_only_newcomers(project, ask):
    owners = project.decisions.current().owners(ask)
    assert list(owners.values())[:4] == ["Kim", "Lee", "Lee", "Kim"] and set(Counter(owners.values()).values()) == {5}
    assert statuses(project, ask, owners) == ["shortlisted"] * 10 and project.decisions.current().unapplied == 0
    more = deal(project, project.asks.change(ask, count=13, colleagues=("Kim", "Lee", "Max")))
    assert list(more.values()) == ["Max"] * 3 and not more.keys() & owners.keys()


def test_a_workbook_has_contacts_reason_message_and_a_list_of_statuses(project, ask):
    sheet = sheet_of(project, ask)
    assert len(sheet) == 5 and sheet[["email", "why", "message"]].notna().all(axis=None)
    project.decisions.record(ask, {sheet.at[0, "person_id"]: None}, Status.DO_NOT_CONTACT)
    assert sheet_of(project, ask)["person_id"].tolist() == sheet["person_id"].tolist()[1:]
    with zipfile.ZipFile(io.BytesIO(to_xlsx(sheet, choices={"outreach_status": STATUSES}))) as book:
        assert "said yes,turned up" in book.read("xl/worksheets/sheet1.xml").decode()


def test_a_filled_sheet_becomes_decisions_once(project, ask):
    sheet = sheet_of(project, ask)
    sheet["outreach_status"] = ["Said Yes", "no", "Unsubscribe", "maybe", "shortlisted"]
    sheet["outreach_note"] = ["Saturdays", None, None, None, "Passed away in May"]
    found = reviewed(project, sheet)
    assert found.problems == ["back.xlsx, row 5: “maybe” is not a status."] and not found.disputed
    project.decisions.bring_in(found.changes)
    expected = ["said yes", "said no", "do not contact", "shortlisted", "do not contact"]
    assert statuses(project, ask, sheet["person_id"]) == expected
    project.decisions.record(ask, {sheet.at[0, "person_id"]: None}, Status.TURNED_UP)
    assert reviewed(project, sheet).changes == []


def test_a_note_on_when_to_call_is_no_opt_out_and_a_plain_one_is(project, ask):
    sheet = sheet_of(project, ask)
    sheet["outreach_status"] = ["said yes", "later", "shortlisted", "said no", "no reply"]
    sheet["outreach_note"] = [
        *("don't call before 10am", "don't call until February"),
        *("please take me off your list", "stop calling", "wife says he passed away"),
    ]
    found = reviewed(project, sheet)
    assert list(found.doubtful.values()) == ["don't call until February"] and not found.problems
    project.decisions.bring_in(found.changes)
    assert statuses(project, ask, sheet["person_id"]) == ["said yes", "later", *["do not contact"] * 3]


def test_a_later_decision_is_disputed_only_where_the_sheet_was_changed(project, ask):
    sheet = sheet_of(project, ask)
    project.decisions.record(ask, dict.fromkeys(sheet["person_id"][:3]), Status.SAID_NO)
    sheet.loc[1:2, "outreach_status"] = ["said yes", "do not contact"]
    found = reviewed(project, sheet)
    assert [(change.status, change.against.status) for change in found.disputed] == [("said yes", "said no")]
    assert [change.status for change in found.agreed] == ["do not contact"]


def test_an_ordinary_export_comes_back_with_its_zeros_lost_and_a_stranger_in_it(project, ask):
    table = exports.ranked(*project.shortlist(ask)).head(3).assign(outreach_status="contacted")
    ids = list(table["person_id"])
    table["person_id"] = table["person_id"].str.lstrip("0")
    table.loc[2, ["name", "Email"]] = "Somebody Else", "else@example.org"
    found = reviewed(project, table, to_csv, "back.csv")
    assert [change.person for change in found.agreed] == ids[:2] and "not on your list" in found.problems[0]
    with pytest.raises(InputError, match="outreach_status"):
        returns.check(read_sheets(File.of("list.csv", crm_export(5))))


def test_who_is_due_a_follow_up(project, ask):
    first, second, *_ = project.decisions.current().owners(ask)
    project.decisions.record(ask, {first: None}, Status.CONTACTED)
    project.decisions.record(ask, {second: None}, Status.LATER)
    workspace = project.workspace()

    def due(days):
        decisions = replace(workspace.decisions, now=workspace.decisions.now + timedelta(days))
        table = outreach.standings(replace(workspace, decisions=decisions), [ask])
        return set(table.index[table["due"]])

    assert (due(6), due(8), due(31)) == (set(), {first}, {first, second})
    assert len(merge := team.mail_merge(workspace, ask, "")) == 8 and merge["message"].str.startswith("Hello").all()


def test_a_link_that_is_too_long_gives_way_to_copying(project, ask):
    draft = message.draft(replace(ask, message=Message(body="Long words. " * 200)), project.people.current(), "00001")
    assert draft.is_too_long and len(draft.link) < 2000 and "Long" not in draft.link
