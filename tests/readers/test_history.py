import pandas as pd
import pytest

from core.errors import InputError
from core.readers import Choices, File, assemble, find, read_pool
from core.readers.history_layout import typed_corrections

CONTACTS = """Contact ID,Name,Email,Twitter
1,Ann Lee,lee@example.org,annlee
2,Ben Lee,lee@example.org,
3,Cy Cruz,cy@example.org,
"""


def read(content, name="export.csv", onto=None, corrected=()):
    files = {name: content} if onto else {"contacts.csv": CONTACTS, name: content}
    found = find([File.of(name, text.encode()) for name, text in files.items()])
    return assemble(found, Choices(history=typed_corrections(corrected)), onto)


def rows(imported, *columns):
    table = imported.pool.history.assign(date=imported.pool.history["date"].dt.strftime("%m-%d"))
    return sorted(" ".join(map(str, row)) for row in table[list(columns)].to_numpy())


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.csv", "Contact ID,Shift Date,Volunteer Job,Hours\n3,2025-03-01,Van,2:30", "volunteered Van 2.5"),
        ("gifts.csv", 'ID,Email,Amount,Date,Type\n1,CY@example.org,"$1,200",1 Mar 2025,Cash', "gave  1200.0"),
        ("a.csv", 'Donor Email,Gift Date,Fund,Gift Amount\ncy@example.org,2025-03-01,Roof,"9,50"', "gave Roof 9.5"),
        ("a.csv", "Email,Order Date,Event Date,Event\ncy@example.org,2025-01-01,2025-03-01,Fair", "attended Fair nan"),
        ("a.csv", "Email Address,Campaign,Opened At\ncy@example.org,May,2025-03-01T09:00:00Z", "opened May nan"),
        ("Schichten.csv", "E-Mail;Datum;Aufgabe;Stunden\ncy@example.org;01.03.2025;Küche;1,5", "volunteered Küche 1.5"),
        ("history.csv", "person_id,date,kind\n3,2025-03-01,Signed petition", "signed petition  nan"),
        ("hours.csv", 'Volunteer,Date,Hours\n"Cruz, Cy",2025-03-01,3', "volunteered  3.0"),
    ],
)
def test_each_systems_file(name, content, expected):
    imported = read(content, name)
    assert rows(imported, "person_id", "date", "kind", "detail", "amount") == [f"3 03-01 {expected}"]
    assert imported.pool.people.equals(read("Name\n", "empty.csv").pool.people)
    assert not imported.conflicts


@pytest.mark.parametrize(
    "content",
    [
        "Email,Name,Date added\ncy@example.org,Cy Cruz,2025-03-01\ndi@example.org,Di Dunn,2025-03-02",
        "Email,Last gift date,Amount\ncy@example.org,2025-03-01,5\ndi@example.org,2025-03-02,5",
        "Timestamp,Email,Why do you want to help?\n2025-03-01 10:00,di@example.org,Fun",
        "Email,Start date,Total hours\ndi@example.org,2025-03-01,50",
        "Email,Session Title,Date\ndi@example.org,Bees,2025-03-01\ndi@example.org,Tax,2025-03-02",
    ],
)
@pytest.mark.parametrize("name", ["Volunteer sign-ups.csv", "Volunteer hours.csv"])
def test_a_list_with_a_date_in_it_is_no_history(content, name):
    pool = read(content, name).pool
    assert pool.history.empty
    assert len(pool.people) == 4


def test_a_list_of_historians_is_no_history():
    assert len(read("Name,Email\nDi Dunn,di@example.org", "History.csv").pool.people) == 4


def test_a_parquet_table_with_typed_columns(tmp_path):
    (tmp_path / "people.csv").write_text(CONTACTS)
    table = {"person_id": [3, 1], "date": pd.to_datetime(["2025-03-01 09:00", None], utc=True), "amount": [1.5, None]}
    pd.DataFrame(table).assign(kind=pd.Categorical(["volunteered"] * 2)).to_parquet(tmp_path / "history.parquet")
    assert rows(read_pool(tmp_path), "person_id", "date", "kind", "amount") == ["3 03-01 volunteered 1.5"]


def test_who_a_row_is_and_the_rows_that_match_nobody():
    lines = [
        "1,,,",
        ",,,@AnnLee",
        ",lee@example.org,Ben Lee,",
        ",lee@example.org,,",
        "9,,,",
        ",cy@example.org,Di Dunn,",
    ]
    content = "Contact ID,Email,Name,Twitter,Shift Date\n" + "".join(
        f"{line},2025-03-0{n}\n" for n, line in enumerate(lines, 1)
    )
    imported = read(content)
    assert rows(imported, "person_id", "date") == ["1 03-01", "1 03-02", "2 03-03"]
    assert any("rows 5, 6, 7: it matches nobody" in note for note in imported.notes)


def test_another_systems_ids_are_not_ours():
    content = "Volunteer ID,Email,Shift Date\n1,cy@example.org,2025-03-01\n2,di@example.org,2025-03-01"
    assert rows(read(content), "person_id") == ["3"]


@pytest.mark.parametrize(
    ("header", "cells", "kinds"),
    [
        ("Status", "Attended|No-show|Cancelled|Registered|Not attended", "attended|missed|declined|signed up|missed"),
        ("Status", "Registered|Waitlisted|Invited", "attended|signed up"),
        ("Checked in", "Yes|No|", "attended|missed|signed up"),
        ("No show", "TRUE|FALSE|", "missed|attended|attended"),
    ],
)
def test_only_turning_up_is_attendance(header, cells, kinds):
    lines = [f"3,2025-03-0{day},{cell}" for day, cell in enumerate(cells.split("|"), 1)]
    history = read("\n".join([f"Contact ID,Event Date,{header}", *lines])).pool.history
    assert "|".join(history["kind"]) == kinds


def test_a_gift_that_fell_through_is_dropped_and_bars_nobody():
    lines = [f"3,2025-03-0{day},{cell}" for day, cell in enumerate(["Completed", "Bounced", "Cancelled", "Pending"], 1)]
    imported = read("\n".join(["Contact ID,Date Received,Status", *lines]))
    assert rows(imported, "date") == ["03-01"]
    assert not imported.pool.barred.any()


@pytest.mark.parametrize(
    "cells", ["Action\n3,2025-03-01,Unsubscribed\n1,2025-03-01,Opened", "Do Not Email\n3,2025-03-01,1"]
)
def test_an_opt_out_in_a_history_is_honoured(cells):
    assert read(f"Contact ID,Date,{cells}", "opens.csv").pool.barred.tolist() == [False, False, True]


def test_overlapping_exports_add_no_row_twice_and_correct_a_booking():
    header = "Contact ID,Shift Date,Job,Status\n"
    march = (
        header
        + "3,2025-03-01,Van,Completed\n3,2025-03-01,Van,Completed\n3,2025-03-30,Van,Booked\n1,2025-03-30,Van,Completed"
    )
    april = header + "3,2025-03-30,Van,Completed\n1,2025-03-30,Van,No show\n3,2025-04-02,Van,Completed"
    both = read(april, onto=read(april, onto=read(march, onto=read(march).pool).pool).pool)
    assert rows(both, "person_id", "date", "kind") == [
        "1 03-30 missed",
        *["3 03-01 volunteered"] * 2,
        "3 03-30 volunteered",
        "3 04-02 volunteered",
    ]


def test_the_user_is_asked_for_an_order_that_the_column_does_not_settle():
    content = "Contact ID,Shift Date\n3,03/04/2025\n3,05/04/2025"
    with pytest.raises(InputError, match="03/04/2025 could have the day or the month first"):
        read(content)
    assert rows(read(content, corrected=["order=Month first"]), "date") == ["03-04", "05-04"]
    assert rows(read(content + "\n3,13/04/2025"), "date") == ["04-03", "04-05", "04-13"]


def test_corrections():
    content = "Ref,On,What\n3,2025-03-01,Fair"
    parts = ["kind=attended", "who=Ref", "date=On", "detail=What"]
    imported = read(content, onto=read("Name\n").pool, corrected=[f"export.csv:{part}" for part in parts])
    assert rows(imported, "person_id", "kind", "detail") == ["3 attended Fair"]
    guests = "Email,Event Date\ndi@example.org,2025-03-01"
    assert len(read(guests, corrected=["export.csv:kind=people"]).pool.people) == 4
    with pytest.raises(InputError, match="has no column “Day”"):
        read(guests, corrected=["date=Day"])
    with pytest.raises(InputError, match="FILE:PART=VALUE"):
        typed_corrections(["when=Day"])


def test_history_beside_a_table_of_people_and_on_its_own(tmp_path):
    shifts = tmp_path / "March.csv"
    shifts.write_text("Name,Email,Shift Date\nCy Cruz,cy@example.org,2025-03-01\nCy Cruz,cy@example.org,2025-03-08")
    alone = read_pool(shifts).pool
    assert (alone.people["name"].tolist(), len(alone.history)) == (["Cy Cruz"], 2)
    (tmp_path / "people.csv").write_text(CONTACTS)
    assert rows(read_pool(tmp_path), "person_id") == ["3", "3"]


def test_one_events_guests_on_their_own_are_a_list_with_all_its_columns(tmp_path):
    (tmp_path / "guests.csv").write_text("Email,Event Date,Job Title\ncy@example.org,2025-03-01,Cook")
    assert read_pool(tmp_path).pool.evidence == {"Job Title": "demographics"}


def test_a_row_with_no_address_is_known_by_its_name():
    lines = ["Cy Cruz,cy@example.org", "Cy Cruz,", "Ann Lee,other@example.org", "Di Dunn,"]
    content = "Volunteer,Email,Date,Worked on\n" + "".join(
        f"{line},2025-04-20,2025-03-0{n}\n" for n, line in enumerate(lines, 1)
    )
    assert rows(read(content), "person_id", "date", "kind") == ["3 03-01 volunteered", "3 03-02 volunteered"]
