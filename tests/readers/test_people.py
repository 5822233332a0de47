"""Exports in the shapes of real systems, the roles of their columns, and who is the same person."""

import random

import pandas as pd
import pytest

import sample_data
from core.errors import InputError
from core.ranking.export import to_csv
from core.readers import Choices, assemble, find, pasted, read_pool
from core.readers.kinds import GIVES_AWAY, SENSITIVE

EXAMPLE = sample_data.FOLDER / "examples" / "crm_export.csv"
SYSTEMS = {
    "Salesforce": (
        "Contact: Full Name,Volunteer ID,Contact ID,Contact: Title,Volunteer Status\nAnn Lee,,003A,Vet,Prospective",
        {"name": "Ann Lee"},
        {"Contact: Title": "demographics"},
    ),
    "no header": ("Ann Lee,a@example.org,Vet", {"email": "a@example.org"}, {}),
    "user names": ("Username,Bio\nann,Vet", {"bio": "Vet", "twitter": "ann"}, {}),
    "CiviCRM": (
        "Contact ID,Contact Type,Do Not Email,Do Not Phone,Sort Name,Display Name,Job Title,Deceased,Email,Website\n"
        '4,Organization,,1,"Trust, The",The Trust,Charity,1,t@example.org,https://bsky.app/profile/trust.example.org',
        {"name": "The Trust", "email": "t@example.org", "bluesky": "trust.example.org"}
        | {"do_not_contact": "yes", "do_not_phone": "yes", "organisation": "yes"},
        {"Job Title": "demographics"},
    ),
    "Mailchimp": (
        "Email Address,First Name,Last Name,MEMBER_RATING,OPTIN_IP,UNSUB_TIME,LEID,NOTES,TAGS\n"
        'A@Example.org,Ann,Lee,2,10.0.0.1,2025-03-16 14:40:47,81,Ill,"""Fair"",""Donor"""',
        {"name": "Ann Lee", "email": "a@example.org", "do_not_contact": "yes"},
        {"TAGS": "activators"},
    ),
    "NationBuilder": (
        "nationbuilder_id,first_name,last_name,email1,twitter_login,facebook_username,occupation,is_volunteer,party\n"
        "9,Ann,Lee,a@example.org,'@AnnL,ann.lee,Vet,true,Green",
        {"name": "Ann Lee", "email": "a@example.org", "twitter": "annl", "facebook": "ann.lee", "volunteer": "yes"},
        {"occupation": "demographics"},
    ),
    "Airtable": (
        "\ufeffName,Volunteered?,Skills,Socials\nAnn Lee,checked,Driving,https://hills.example/@Ann",
        {"name": "Ann Lee", "mastodon": "ann@hills.example", "volunteer": "yes"},
        {"Skills": "personal"},
    ),
    "Google Contacts": (
        "First Name,Last Name,Organization Title,Labels,E-mail 1 - Label,E-mail 1 - Value,Website 1 - Value\n"
        "Ann,Lee,Vet,Volunteers ::: * myContacts,Home,a@example.org ::: b@example.org,example.org ::: x.com/ann",
        {"name": "Ann Lee", "email": "a@example.org", "twitter": "ann", "volunteer": "yes"},
        {"Organization Title": "demographics", "Labels": "activators"},
    ),
    "Google Forms": (
        "Timestamp,Username,What is your name?,What would you enjoy?,Have you volunteered with us before?\n"
        "2026/01/05 9:14:02,a@example.org,Ann Lee,Cooking;Driving,No",
        {"name": "Ann Lee", "email": "a@example.org", "volunteer": "no"},
        {"What would you enjoy?": "personal"},
    ),
    "LinkedIn": (
        'Notes:\n"Some addresses, you may notice, are missing."\n\n'
        "First Name,Last Name,URL,Email Address,Company,Position,Connected On\n"
        "Ann,Lee,https://www.linkedin.com/in/ann-lee-1b,,Larch,Vet,05 Jan 2023",
        {"name": "Ann Lee", "linkedin": "ann-lee-1b"},
        {"Company": "demographics", "Position": "demographics"},
    ),
    "Mastodon": (
        "Account address,Show boosts,Notify on new posts,Languages\nann@hills.example,true,false,",
        {"mastodon": "ann@hills.example"},
        {},
    ),
}


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_systems_export(read, system):
    content, person, evidence = SYSTEMS[system]
    pool = read(content).pool
    assert pool.people.iloc[0].dropna().to_dict() == person
    assert pool.evidence == evidence


def test_the_crm_example():
    imported = read_pool(EXAMPLE)
    sheet = pd.read_csv(EXAMPLE, dtype=str, nrows=300).set_index("Contact ID", drop=False)
    people = imported.pool.people
    assert imported.pool.own.to_csv(index=False) == sheet.to_csv(index=False)
    assert people["volunteer"].notna().tolist() == sheet["Volunteer Status"].isin(["Active", "Inactive"]).tolist()
    assert people["do_not_contact"].count() == (sheet[["Email Opt Out", "Deceased"]] == "1").any(axis=1).sum()
    assert set(imported.reports[0].left_out) == {"Birthdate", "Notes"}


def test_the_template_filled_in(read):
    template = (EXAMPLE.parent / "template.csv").read_bytes()
    pool = read(template + b"1,Ann,,yes,law,,Vet,Larch,Driving,Birds,Fair,,,,,,\n").pool
    assert list(pool.evidence) == ["job_title", "employer", "skills", "interests", "tags"]


@pytest.mark.parametrize(
    ("header", "cells", "labels"),
    [
        ("volunteer", ["Y", "Yes, twice", "oui", "✓", "No", "0", "n/a", "perhaps"], "yyyynn--"),
        ("Is Volunteer", ["TRUE", "FALSE", "1", "0", "no"], "y-y-n"),
        ("Volunteer Hours", ["12.5", "0.0", ""], "y--"),
        ("Tags", ["Donor; Volunteer", "Would-be volunteer", "Active"], "y--"),
    ],
)
def test_spellings_of_the_label(read, header, cells, labels):
    people = read(pd.DataFrame({header: cells}).to_csv(index_label="id")).pool.people
    assert "".join(people["volunteer"].str[0].fillna("-")) == labels


def test_opt_outs_in_any_column(read):
    sheet = "id,Status,OK to contact,Do Not Contact\n1,Deceased,,\n2,,No,\n3,,,asked in May\n4,Member,yes,FALSE\n"
    assert read(sheet).pool.contactable().people.index.tolist() == ["4"]


@pytest.mark.parametrize(("cell", "count"), [("1,200", "1200"), ("500+", "500"), ("1.2E+03", "1200"), ("３５.0", "35")])
def test_counts(read, cell, count):
    assert read(f'id,connections\n1,"{cell}"\n2,\n').pool.people["connections"].dropna().tolist() == [count]


def test_columns_stay_out_by_their_contents(read):
    rng = random.Random(0)
    rows = [
        {
            "id": number,
            "volunteer": "yes" * (yes := number < 80),
            "Shirt": rng.choice("SL") * yes,
            "Tags": rng.choice(["Fair", "Donor"]) + "; Crew" * yes,
            "Points": rng.randint(1, 500) * yes,
            "Q7": rng.choice(["Catholic", "Muslim", "None of these"]),
            "Q8": f"+44 20 7946 {number:04}",
            "Hobby": "Gardening" if rng.random() < (0.9 if yes else 0.05) else "Golf",
        }
        for number in range(2000)
    ]
    imported = read(pd.DataFrame(rows).to_csv(index=False))
    assert imported.pool.evidence == {"Tags": "activators", "Hobby": "personal"}
    assert set(imported.pool.scored("Tags")) == {"fair", "donor"}
    reasons = dict.fromkeys(["Shirt", "Points"], GIVES_AWAY) | {"Q7": SENSITIVE}
    assert imported.reports[0].left_out == reasons | {"Q8": "it holds contact details"}


def test_the_user_corrects_a_guess(tmp_path):
    (path := tmp_path / "a.csv").write_text("Who,Helped,Volunteer,Title\nAnn,x,no,Vet\n")
    pool = read_pool(path, {"who": "name", "Helped": "volunteer", "Title": "ignore"}).pool
    assert (pool.people.iloc[0].dropna().tolist(), pool.evidence) == (["Ann", "yes"], {})
    for columns, message in [({"Who": "nom"}, "not a role"), ({"Whom": "name"}, "has no column “Whom”")]:
        with pytest.raises(InputError, match=message):
            read_pool(path, columns)


def test_duplicates_merge_and_conflicts_are_kept(read):
    imported = read(
        "name,email,twitter,city,volunteer,expertise,do_not_contact\n"
        "Ann Lee,a@example.org,,Rome,no,law,\n"
        "Ann Lee,A@example.org,ann,Oslo,yes,tax,\n"
        ",,@Ann,,,,yes\n"
    )
    (person,) = imported.pool.people.itertuples()
    assert (person.location, person.volunteer, person.expertise) == ("Rome", "yes", "law; tax")
    assert person.do_not_contact == "yes"
    assert [rest for _, *rest in imported.conflicts] == [["location", "Rome", "Oslo"], ["volunteer", "yes", "no"]]
    assert ("merged", "the same person as an earlier row", 2, [3, 4]) in imported.reports[0].events


def test_conflicts_in_the_users_own_columns_are_shown(read):
    first = read("id,job\n1,Vet\n1,Cook\n")
    second = read("id,job\n1,Nurse\n", onto=first.pool)
    assert first.conflicts + second.conflicts == [("1", "job", "Vet", "Cook"), ("1", "job", "Nurse", "Vet")]
    assert second.pool.own["job"].tolist() == ["Nurse"]


@pytest.mark.parametrize(
    "sheet",
    [
        "name,email\nAnn Lee,home@example.org\nBen Lee,home@example.org\n",
        "name,email\nAnn Lee,a@example.org\nAnn Lee,b@example.org\n",
        "name,job\nAnn Lee,Vet\nAnn Lee,Cook\n",
        "name\nAnn Lee\nAnn Lee\n",
        "id,name\n1,Ann Lee\n1,Ben Ray\n",
        "id,twitter\n1,ann\n2,ann\n",
    ],
)
def test_different_people_stay_apart_and_are_not_added_twice(read, sheet):
    pool = read(sheet).pool
    assert len(pool.people) == 2
    assert read(sheet, onto=pool).pool.people.equals(pool.people)


def test_row_order_changes_nothing(read):
    sheet = pd.read_csv(EXAMPLE, dtype=str, nrows=300).drop(columns="Contact ID")
    sheet.loc[::3, "Email"] = None
    first, second = (read(rows.to_csv(index=False)).pool for rows in (sheet, sheet.sample(frac=1, random_state=0)))
    assert first.people.equals(second.people) and first.own.equals(second.own) and first.evidence == second.evidence


def test_an_export_comes_back_as_the_list_it_was(read):
    own = {"score (yours)": "9", "from_town": "Rome", "flagged": "=1+1", "=Skills": "@home"}
    ours = {"person_id": "-a", "name": "+Ann", "rank": 1, "score": 0.5, "selected": "yes", "tier": "Top"}
    ours |= {"baseline": 0.1, "from_posts": 0.4, "why": "Posts", "outreach_status": "asked"}
    imported = read(to_csv(pd.DataFrame([{"topic": topic} | ours | own for topic in ("law", "tax")])))
    assert imported.pool.own.to_dict("records") == [
        {"person_id": "-a", "name": "+Ann", "score": "9", "from_town": "Rome", "flagged": "=1+1", "=Skills": "@home"}
    ]
    assert not imported.conflicts


def test_an_unticked_box_is_still_unknown_in_an_export(read):
    pool = read("person_id,rank,score,selected,baseline,Volunteer\n1,1,0.5,yes,0.1,FALSE\n").pool
    assert pool.people["volunteer"].isna().all()


def test_a_users_own_score_column_is_kept(read):
    assert list(read("name,rank,score,topic\nAnn,1,2,Birds\n").pool.own) == ["name", "rank", "score", "topic"]


def test_pasted_handles():
    text = "@ana.bsky.social, @ben@hills.example\nWren Hale (@wren)\ncy\nlinkedin.com/in/dee\ne@example.org\nFay Gill"
    imported = assemble(find([pasted(text, "twitter")]), Choices())
    assert sorted((column, value) for (_, column), value in imported.pool.people.stack().dropna().items()) == [
        ("bluesky", "ana.bsky.social"),
        ("email", "e@example.org"),
        ("linkedin", "dee"),
        ("mastodon", "ben@hills.example"),
        ("twitter", "cy"),
        ("twitter", "wren"),
    ]
    assert any("skipped row 8" in note for note in imported.notes)


def test_an_unknown_column_waits_for_the_user(tmp_path):
    answers = {
        "Favourite bird": ["Wren", "Rook"],
        "How often do you attend worship?": ["Weekly", "Never"],
        "Q2": ["Strong Democrat", "Other"],
        "Which group are you in?": ["White, non-Hispanic", "Asian or Pacific Islander"],
        "Konfession": ["rk", "ev"],
        "Beruf": ["Koch", "Vet"],
    }
    pd.DataFrame(answers).to_csv(path := tmp_path / "a.csv", index_label="id")
    imported = read_pool(path)
    assert list(imported.pool.evidence) == ["Beruf"]
    assert any("--use-other-columns" in note for note in imported.notes)
    assert list(read_pool(path, use_other_columns=True).pool.evidence) == ["Favourite bird", "Beruf"]


@pytest.mark.parametrize("header", ["Life hours", "Shifts completed", "Geleistete Stunden", "Volunteer Hours"])
def test_with_no_other_label_service_is_the_label(read, header):
    people = read(f"id,{header},Hours available\n1,12:30,4\n2,0:00,4\n3,2,4\n4,,4\n").pool.people
    assert people["volunteer"].dropna().index.tolist() == ["1", "3"]


def test_headers_as_a_database_spells_them(read):
    pool = read("Id,FirstName,LastName,ns_Pack__Volunteer_Status__c,ns_Pack__Skills__c\n7,Ida,Roe,Active,Maps\n").pool
    assert pool.people.loc["7"].dropna().tolist() == ["Ida Roe", "yes"]
    assert list(pool.evidence) == ["ns_Pack__Skills__c"]


@pytest.mark.parametrize("day", ["2024-03-05", "05.03.24", "5 Mar 2024", "March 5 2024", "5-Mar-24 9:30", "5/3/24 am"])
def test_a_date_says_that_someone_volunteered_however_it_is_spelt(read, day):
    pool = read(f"Name,Email,Last volunteered\nAda Roe,a@x.org,{day}\nBo Lee,b@x.org,0000-00-00\n").pool
    assert pool.people.loc[pool.people["volunteer"] == "yes", "name"].tolist() == ["Ada Roe"]


@pytest.mark.parametrize(
    "headers", ["Speaker,Short bio", "Speaker Name,Speaker's bio", "Reviewer,Biography (100 words)"]
)
def test_a_list_of_speakers_or_reviewers(read, headers):
    people = read(f"{headers}\nIda Roe,Maps wells\nJo Fry,Makes soup\n").pool.people
    assert dict(zip(people["name"], people["bio"], strict=True)) == {"Ida Roe": "Maps wells", "Jo Fry": "Makes soup"}


def test_a_reviewers_name_does_not_replace_the_persons_own(read):
    people = read("First name,Last name,Reviewer name\nIda,Roe,Jo Fry\n").pool.people
    assert people["name"].tolist() == ["Ida Roe"]


def test_whether_somebody_is_a_speaker_is_not_their_name(read):
    assert read("Email,Speaker\nida@example.org,yes\njo@example.org,no\n").pool.people["name"].isna().all()
