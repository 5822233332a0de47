"""Fictional lists of the size that users bring."""

import csv
import io
import random

HEADER = [
    "Contact ID",
    "First Name",
    "Last Name",
    "Title",
    "Email",
    "City",
    "Has Volunteered",
    "Skills",
    "Do Not Contact",
]
FIRST = (
    "Zoë José Mary Kofi Priya Björn Wei Ruth Omar Inés Tom Ana Sam Eve Lars Nia Hugo Yara Finn Mei Olu Tara Ivan Rosa"
)
LAST = "O’Brien Müller García Smith Patel Okafor Chen Nuñez Reed Shaw Webb Dale Kaur Moss Holt Vega Park Lund Boyd Diaz"
LAST += " Frost Gill Hart Ito Jung Kemp Lowe Nash Ochs Penn"
TOWNS = ["Millbrook", "Eastfield", "Riverside"]
KEEN = ["Nurse", "Teacher", "Chef"], ["Cooking", "Driving", "Gardening"]
OTHER = ["Accountant", "Realtor", "Attorney"], ["Marketing", "Photography", "Bookkeeping"]


def name_of(number):
    first, last = FIRST.split(), LAST.split()
    return first[number % len(first)], last[number // len(first)]


def crm_export(size, opted_out=()):
    """A report in Windows-1252 with a footer. Every fourth person is keen, and half of those have volunteered."""
    draw = random.Random(1)
    text = io.StringIO(newline="")
    report = csv.writer(text, quoting=csv.QUOTE_ALL)
    report.writerow(HEADER)
    for n in range(size):
        title, skill = (draw.choice(words) for words in (KEEN if n % 4 == 0 or n % 21 == 0 else OTHER))
        person = f"{n:05}"
        stop = n % 40 == 4 or person in opted_out
        town = draw.choice(TOWNS)
        report.writerow([person, *name_of(n), title, f"p{n}@example.org", town, int(n % 8 == 0), skill, int(stop)])
    report.writerows([[], ["All Contacts"], ["Confidential Information - Do Not Distribute"]])
    return text.getvalue().encode("cp1252")


def shifts_export(rows, job="Front desk"):
    """Shifts in 2025 by the keen among the first 200 of `crm_export`, each of whom stops after some months."""
    draw = random.Random(1)
    lines = ["Contact ID,Shift Date,Volunteer Job"]
    for _ in range(rows):
        n = 4 * draw.randrange(50)
        lines.append(
            f"{n:05},2025-{draw.randint(1, 4 + n % 9):02}-{draw.randint(1, 28):02},{draw.choice([job, 'Van'])}"
        )
    return "\n".join(lines).encode()
