"""Whatever reads as an opt-out, bounce, hold, deletion or death is honoured, by the channel that it closes."""

import pandas as pd
import pytest

from core.asks import Workspace, exports
from core.readers.stop_words import spoken, stop_in, worth_reading


def closed(pool):
    """For each person by name, the ways by which they may not be reached."""
    people = pool.people.set_index("name")
    ways = {"email": people["do_not_contact"] == "yes", "phone": people["do_not_phone"] == "yes"}
    return {name: " ".join(way for way, barred in ways.items() if barred[name]) for name in people.index}


def column(header, *cells):
    names = [f"Person {chr(65 + row)}x" for row in range(len(cells))]
    return pd.DataFrame({"Name": names, header: cells}).to_csv(index=False)


def in_order(pool):
    return [ways for _, ways in sorted(closed(pool).items())]


BOTH = "email phone"
YES_STOPS = {
    BOTH: "npsp__Do_Not_Contact__c|DONOTCONTACT|Contact: Opt-out (GDPR)|DNC|isDeceased|Date of death|On Hold|Deleted?"
    "|Contact is in Trash|Blacklisted|Tick here if you do not want us to contact you|Kontaktsperre|Verstorben am"
    "|Ne pas contacter|Décédé(e)|No contactar|Fallecido|Do Not Mail|No consent|Gone away",
    "email": "HasOptedOutOfEmail|donotbulkemail|No Bulk Emails (User Opt Out)|No email|UNSUB_TIME|Hard bounce"
    "|CLEAN_TIME|IsEmailBounced|Email invalid|[Unsubscribed]|Newsletter abgemeldet|Désabonné|No enviar correo"
    "|Requests no email|Do not allow Bulk Emails|email1_is_bad",
    "phone": "Do Not Phone|DoNotCall|No calls|Nicht anrufen|Ne pas appeler|No llamar|SMS opt out",
}
NO_STOPS = {
    BOTH: "Consent|OK to contact|May we contact you?|Marketing permission|Opt-in|Einwilligung|Consentement|Alive"
    "|Consentimiento|Not opted out|Do you want to be contacted?|Darf kontaktiert werden|Acepta comunicaciones",
    "email": "Subscribed|Accepts Email Marketing|email_opt_in|Emailable|Abonné|Is Email Active"
    "|Are you happy for us to contact you by email?",
    "phone": "OK to call|Phone consent",
}


def pairs(table):
    return [(header, ways) for ways, headers in table.items() for header in headers.split("|")]


@pytest.mark.parametrize(("header", "ways"), pairs(YES_STOPS))
def test_a_header_of_opt_outs(read, header, ways):
    assert in_order(read(column(header, "TRUE", "2026-03-01", "0", "Nein", "")).pool) == [ways, ways, "", "", ""]


@pytest.mark.parametrize(("header", "ways"), pairs(NO_STOPS))
def test_a_header_of_consent(read, header, ways):
    assert in_order(read(column(header, "No", "false", "oui", "")).pool) == [ways, ways, "", ""]


@pytest.mark.parametrize(
    "header",
    [
        "Photo consent",
        "Spouse deceased",
        "Do Not Trade",
        "Do not post",
        "Unsubscribe link",
        "Household",
        "No. calls",
        "Happy to phone donors",
        "Trash pickup",
    ],
)
def test_a_header_that_is_about_something_else(read, header):
    assert in_order(read(column(header, "yes", "no")).pool) == ["", ""]


@pytest.mark.parametrize(
    ("header", "cell", "ways"),
    [
        *(("Opt Out", cell, "") for cell in ("Opted in", "Not opted out", "Subscribed", "n/a", "-")),
        *(("Opt Out", cell, BOTH) for cell in ("Opted out", "No, do not contact", "✓", "*")),
        *(("Deceased", cell, "") for cell in ("Living", "Not deceased")),
        *(("Status", cell, BOTH) for cell in ("blocklisted", "Deleted", "On hold", "Inactive - Deceased", "Gesperrt")),
        *(("Member state", cell, "email") for cell in ("cleaned", "BOUNCED", "hard_bounce", "Unsubscribed 2025")),
        *(("Tags", cell, BOTH) for cell in ("Fair; DoNotContact", "Dada de baja", "Donor, décédée", "DNC")),
        *(("Tags", cell, "") for cell in ("Dead Poets Club", "Trash pickup", "Never opted out", "Bounce house")),
        ("Solicit Codes", "Do not call", "phone"),
        ("SMS status", "Unsubscribed", "phone"),
        ("Email consent", "Not given", "email"),
        ("Email consent", "Not asked", ""),
        ("Notes", "Sadly passed away in May", BOTH),
        ("Notes", "Asked not to be contacted", BOTH),
        ("Notes", "Her husband passed away in May", ""),
        ("Notes", "Wife says he passed away in June", BOTH),
        ("Notes", "Wife says her mother died", ""),
        *(("Notes", cell, BOTH) for cell in ("Please take me off your list", "Wants to be removed from our list")),
        *(("Notes", cell, "phone") for cell in ("Stop calling", "Asked us not to ring again", "No me llamen más")),
        *(("Notes", cell, "") for cell in ("Don't call before 10am", "Do not call on Sundays", "Don't call at work")),
        *(("Notes", cell, "") for cell in ("Removed from the waiting list", "Address taken from our records")),
        ("Notes", "Do not call at work. May: please do not call at all", "phone"),
        *(("Notes", cell, BOTH) for cell in ("DNC", "RIP", "Do not call or email")),
        *(("Notes", cell, "phone") for cell in ("Wrong number", "Asked us not to ring her - email only")),
        *(("Notes", cell, "email") for cell in ("Do not email - prefers calls", "Opted out of email only")),
        *(("Notes", cell, "") for cell in ("Told she can opt out at any time", "Her choir died out", "Worked at DNC")),
        *(("Notes", cell, "") for cell in ("No contact since 2019", "No email address", "No phone number")),
        ("Q4", "Deceased", BOTH),
        ("Employer", "DNC", ""),
        ("Skills", "Writing opt out notices", ""),
        ("Bio", "Unsubscribed", ""),
    ],
)
def test_the_sense_of_a_cell(read, header, cell, ways):
    assert in_order(read(column(header, cell, "")).pool) == [ways, ""]


def test_the_quick_look_passes_over_no_stop():
    texts = pd.Series([text for text, _ in pairs(YES_STOPS)], dtype="str")
    stops = [bool(stop_in(spoken(text), anywhere=True, weak=True)) for text in texts]
    assert worth_reading(texts)[stops].all()


def test_mail_is_the_post_beside_a_column_for_email(read):
    assert closed(read("Name,Do Not Email,Do Not Mail\nIda Roe,0,1\nJo Fry,1,0\n").pool) == {
        "Ida Roe": "",
        "Jo Fry": "email",
    }


def test_an_opt_out_belongs_to_the_address_and_a_death_to_the_person(read):
    sheet = (
        "Name,Email,Phone,Unsubscribed,Do not call,Deceased\n"
        "Will Roe,roe@example.org,,,,\nBill Roe,ROE@example.org,,yes,,\n"
        "Jo Fry,fry@example.org,,,,yes\nKit Fry,fry@example.org,,,,\n"
        "Lu May,lu@example.org,020 7946 0001,,yes,\nMo May,mo@example.org,+44 20 7946 0001,,,\n"
    )
    pool = read(sheet).pool
    expected = {"Will Roe": "email", "Bill Roe": "email", "Jo Fry": BOTH, "Kit Fry": "", "Lu May": "phone"}
    assert closed(pool) == expected | {"Mo May": "phone"}
    assert closed(read("Name,Email\nNew Name,roe@example.org\n", onto=pool).pool)["New Name"] == "email"


LIST = "Name,Email,Skills\nIda Roe,ida@example.org,maps\nJo Fry,jo@example.org,soup\n"


@pytest.mark.parametrize(
    "name", ["Unsubscribed (2)", "cleaned_members_export_9f", "Spring appeal opt-outs", "Sperrliste"]
)
@pytest.mark.parametrize("content", ["Email\nida@example.org\n", "Name,Deceased\nIda Roe,no\n"])
def test_a_file_that_is_named_for_opt_outs(read, zipped, name, content):
    for main in ("people.csv", "supporters.csv"):
        pool = read(zipped({main: LIST, f"{name}.csv": content}), "all.zip").pool
        assert pool.contactable().people["name"].tolist() == ["Jo Fry"]


@pytest.mark.parametrize("name", ["contacts_cleaned", "without unsubscribed", "not opted out", "duplicates removed"])
def test_a_file_whose_name_only_seems_so(read, name):
    assert not read(LIST, f"{name}.csv").pool.barred.any()


def test_a_column_on_the_same_matter_outweighs_the_files_name(read):
    assert in_order(read(column("Opted out", "yes", "no"), "opt-outs.csv").pool) == [BOTH, ""]
    assert in_order(read(column("Bounced", "yes", "no"), "unsubscribed.csv").pool) == ["email", "email"]


def test_a_continuation_row_belongs_to_the_person_above(read):
    pool = read(
        "Name,Job,Tags,Subscribed\nIda Roe,Vet,Fair,\n,,Choir,\n,,Do not contact,\nJo Fry,,Fair,\n,,,FALSE\n"
    ).pool
    assert closed(pool) == {"Ida Roe": BOTH, "Jo Fry": ""}
    assert sorted(pool.own["Tags"]) == ["Fair", "Fair; Choir; Do not contact"]


def test_a_stop_outlasts_its_cell_and_its_person(read):
    pool = read("id,Name,Email,Deceased\n1,Ida Roe,ida@example.org,yes\n2,Jo Fry,,\n").pool
    assert read("id,Name,Deceased\n1,Ida Roe,no\n", onto=pool).pool.barred.tolist() == [True, False]
    back = read("id,Name,Email\n1,Kit Orr,\n7,Ida Roe,ida@example.org\n", onto=pool.without(["1"])).pool
    assert closed(back) == {"Ida Roe": BOTH, "Jo Fry": "", "Kit Orr": ""}


def test_somebody_known_only_by_name_does_not_come_back_with_a_changed_cell(read):
    pool = read("Name,Job,Deceased\nIda Roe,Vet,yes\nJo Fry,Cook,\n").pool
    assert set(read("Name,Job\nIda Roe,Retired\n", onto=pool).pool.contactable().people["name"]) == {"Jo Fry"}


def test_the_account_says_who_is_held_back_or_that_nobody_is(read):
    notes = read("Name,Status,Do not call\nIda Roe,Deceased,\nJo Fry,Bounced,\nKit Orr,,x\n").notes
    assert "Held back by “Status”: 2 people." in notes
    assert "Held back by “Do not call”: 1 from phone calls only." in notes
    assert any(note.startswith("Nobody is held back") for note in read(LIST).notes)


def test_a_role_corrects_a_header_but_leaving_a_column_unscored_lifts_nothing(read):
    assert not read(column("Opt out", "Opted out"), columns={"Opt out": "ignore"}).pool.barred.any()
    assert read(column("Tags", "Deceased"), columns={"Tags": "ignore"}).pool.barred.all()
    assert read(column("Gone", "x"), columns={"Gone": "deceased"}).pool.barred.all()


def test_the_do_not_contact_list_says_which_ways_are_closed_and_reads_back(read):
    people = ["Ida Roe,ida@example.org,020 7946 0001", "Jo Fry,jo@example.org,020 7946 0002"]
    people += ["Kit Orr,kit@example.org,020 7946 0003", "Lu May,lu@example.org,020 7946 0004"]
    stopped = map(",".join, zip(people, ["Unsubscribed", "Do not call", "Deceased", ""], strict=True))
    pool = read("\n".join(["Name,Email,Phone,Status", *stopped])).pool
    table = exports.do_not_contact(Workspace(pool))
    assert dict(zip(table["name"], table["do_not_contact"], strict=True)) == {
        "Ida Roe": "no",
        "Jo Fry": "no",
        "Kit Orr": "yes",
    }
    elsewhere = read("\n".join(["Name,Email,Phone", *people])).pool
    assert closed(read(table.to_csv(index=False), "do-not-contact.csv", onto=elsewhere).pool) == closed(pool)
