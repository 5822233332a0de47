"""A fictional charity's history, in which the keen come to more events, start more often and stay longer."""

import datetime as dt

import numpy as np
import pandas as pd
from scipy.special import expit

from core.pool import Pool

END = dt.date(2025, 1, 1)
JOBS, EVENTS = ("Front desk", "Van run", "River clean-up"), ("Open day", "Quiz night")


def charity(size=500, months=24, seed=0):
    """The people, and their rows until `END`."""
    random = np.random.default_rng(seed)
    ids = np.array([f"{number:04}" for number in range(size)])
    keen = random.normal(size=size)
    job = random.choice(JOBS, size)
    active = random.random(size) < expit(keen - 2.5)
    rows = []
    for start in pd.date_range(end=END, periods=months + 1, freq="MS")[:-1]:
        guests = random.random(size) < expit(keen - 3)
        active = np.where(
            active, random.random(size) < expit(2 + keen / 2), random.random(size) < expit(keen - 5 + 3 * guests)
        )
        givers = random.random(size) < 0.03
        happenings = (
            ("volunteered", np.repeat(np.arange(size), random.poisson(1.2 * active)), job),
            ("attended", np.flatnonzero(guests), np.full(size, EVENTS[start.month % 2])),
            ("gave", np.flatnonzero(givers), np.full(size, "Winter appeal")),
        )
        for kind, who, detail in happenings:
            days = 7 * random.integers(0, 4 if kind == "volunteered" else 1, len(who))
            table = {"person_id": ids[who], "date": start + pd.to_timedelta(days, "D"), "kind": kind}
            rows.append(pd.DataFrame({**table, "detail": detail[who], "amount": random.integers(1, 99, len(who))}))
    people = pd.DataFrame(
        {"name": [f"Person {name}" for name in ids], "email": [f"p{i}@example.org" for i in ids]}, ids
    )
    own = pd.DataFrame({"Has a car": np.where(random.random(size) < expit(2 * keen), "Yes", "No")}, ids)
    return Pool.of(people, own=own, evidence={"Has a car": "personal"}, history=pd.concat(rows))


def files(pool):
    """The same as a CRM would export it, by file name."""
    contacts = pool.people[["name", "email"]].join(pool.own).rename_axis("Contact ID").reset_index()
    tables = {"contacts.csv": contacts}
    for name, kind, headers in (
        ("shifts.csv", "volunteered", ("Contact ID", "Shift Date", "Volunteer Job", "Hours")),
        ("events.csv", "attended", ("Contact ID", "Event Date", "Event", "Fee")),
    ):
        tables[name] = pool.history[pool.history["kind"] == kind].drop(columns="kind").set_axis(headers, axis=1)
    return {name: table.to_csv(index=False).encode() for name, table in tables.items()}
