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


MEMBER_TOWNS = {"Columbus": "43215", "Bexley": "43209", "Grove City": "43123", "Newark": "43055", "Dayton": "45402"}
JOBS = ["Accountant", "Solicitor", "Finance director", "Nurse", "Bus driver", "Teacher", "Gardener", "Privacy lawyer"]


def members(size):
    """A list in Ohio, with lists in its cells and opt-outs by channel."""
    draw = random.Random(2)
    rows = []
    for n in range(size):
        town = draw.choice(list(MEMBER_TOWNS))
        is_placed = n % 30 != 7
        rows.append(
            {
                "Contact ID": 1000 + n,
                "Name": " ".join(name_of(n)),
                "Email": f"m{n}@example.org",
                "Phone": f"614-555-{n:04}" if n % 5 else "",
                "City": draw.choice([town, town.upper()]) if is_placed else "",
                "Postal Code": MEMBER_TOWNS[town] if is_placed else "",
                "Job Title": draw.choice(JOBS),
                "Employer": draw.choice(["Acme", "Globex", "Initech", "Hooli", "Umbrella", "Wayne", "Stark"]),
                "Languages": draw.choice(["English", "English; Spanish", "Spanish", "English; Somali"]),
                "Availability": "; ".join(draw.sample(["Saturdays", "Sundays", "Evenings", "Weekdays"], 2)),
                "Do Not Phone": int(n % 11 == 3),
                "Do Not Email": int(n % 13 == 4),
                "Is Volunteer": "yes" if n % 9 == 0 else "",
            }
        )
    text = io.StringIO(newline="")
    sheet = csv.DictWriter(text, rows[0])
    sheet.writeheader()
    sheet.writerows(rows)
    return text.getvalue().encode()
