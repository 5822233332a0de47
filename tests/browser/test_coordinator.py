"""A volunteer coordinator's month, from her CRM's export to the next one."""

import csv
import random
import re

import pandas as pd
from playwright.sync_api import expect

from benchmarks.browser import download, settle, type_in, upload, visit

HEADER = ["Contact ID", "First Name", "Last Name", "Title", "Email", "Has Volunteered", "Skills", "Do Not Contact"]
FIRST = ["Zoë", "José", "Mary", "Kofi", "Priya", "Björn", "Wei", "Ruth", "Omar", "Inés", "Tom", "Ana", "Sam", "Eve"]
LAST = ["O’Brien", "Müller", "García", "Smith", "Patel", "Okafor", "Chen", "Nuñez", "Reed", "Shaw", "Webb", "Dale"]
KEEN = ["Nurse", "Teacher", "Chef"], ["Cooking", "Driving", "Gardening"]
OTHER = ["Accountant", "Realtor", "Attorney"], ["Marketing", "Photography", "Bookkeeping"]


def crm_export(file, size, opted_out=()):
    """A report in Windows-1252 with a footer. Every fourth person is keen, and half of those have volunteered."""
    draw = random.Random(1)
    with file.open("w", encoding="cp1252", newline="") as stream:
        report = csv.writer(stream, quoting=csv.QUOTE_ALL)
        report.writerow(HEADER)
        for n in range(size):
            title, skill = (draw.choice(words) for words in (KEEN if n % 4 == 0 or n % 21 == 0 else OTHER))
            name, person = (FIRST[n % len(FIRST)], LAST[n // len(FIRST)]), f"{n:05}"
            stop = n % 40 == 4 or person in opted_out
            report.writerow([person, *name, title, f"p{n}@example.org", int(n % 8 == 0), skill, int(stop)])
        report.writerows([[], ["All Contacts"], ["Confidential Information - Do Not Distribute"]])
    return file


def press(page, name):
    page.get_by_role("button", name=name).first.click()
    settle(page)


def short_list(page):
    expect(page.locator(".st-key-ranked")).to_be_visible()
    settle(page)
    return pd.read_csv(download(page, "as CSV"), dtype=str, index_col="person_id")


def decide(page, person, status):
    type_in(page, "Search", person["Email"])
    page.locator(".st-key-ranked .dvn-scroller").click(position={"x": 130, "y": 50})
    expect(page.locator(".st-key-card-name")).to_have_text(person["name"])
    settle(page)
    page.get_by_role("tab", name="Decide").click()
    settle(page)
    page.get_by_role("radio", name=status, exact=True).click()
    press(page, "Record")
    expect(page.get_by_role("button", name=f"Undo “{status.lower()}” for {person['name']}")).to_be_visible()


def test_from_one_months_export_to_the_next(app, tmp_path):
    upload(app, crm_export(tmp_path / "January.csv", 150))
    visit(app, "Volunteers")
    expect(app.get_by_text("Learned from 19 known volunteers")).to_be_visible()
    type_in(app, "I can contact", "10")
    first = short_list(app)
    assert len(first) == 10 and first["Skills"].isin(KEEN[1]).all() and first["why"].notna().all()
    assert (first[["Has Volunteered", "Do Not Contact"]] == "0").all(axis=None)
    assert first["name"].tolist() == [f"{FIRST[n % len(FIRST)]} {LAST[n // len(FIRST)]}" for n in map(int, first.index)]
    willing, forgotten, unsubscribed = (first.iloc[row] for row in range(3))

    decide(app, willing, "Said yes")
    press(app, "Re-rank")
    expect(app.get_by_text("Learned from 20 known volunteers")).to_be_visible()
    decide(app, forgotten, "Contacted")
    press(app, "Erase")
    press(app, "Erase this person for good")
    type_in(app, "Your cause", "cooking")
    app.reload()
    expect(app.get_by_label("Your cause", exact=True)).to_have_value("cooking")
    assert short_list(app)["Skills"].iloc[0] == "Cooking"
    type_in(app, "Your cause", "")

    visit(app, "Accuracy")
    expect(app.get_by_label("If I had asked", exact=True)).to_have_value("10")
    expect(app.get_by_text(re.compile("of your 20 known volunteers"))).to_be_visible()

    visit(app, "People")
    app.get_by_text("Add people or files").click()
    february = crm_export(tmp_path / "February.csv", 160, opted_out=[unsubscribed.name])
    app.get_by_test_id("stMain").locator("input[type=file]").set_input_files(february)
    expect(app.get_by_text("159 people, 10 of them new")).to_be_visible()
    settle(app)
    press(app, "Add to my list")
    expect(app.get_by_text("Your list is ready, with 159 people")).to_be_visible()
    visit(app, "Volunteers")
    expect(app.get_by_text("Learned from 21 known volunteers")).to_be_visible()
    second = short_list(app)
    assert len(second) == 10 and not {willing.name, forgotten.name, unsubscribed.name} & set(second.index)
    visit(app, "Outreach")
    expect(app.get_by_text("Said yes · 1")).to_be_visible()
