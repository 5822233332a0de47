"""A person's record in words, such as "14 shifts, the last in March"."""

import calendar
from collections import defaultdict

import numpy as np

from core.pool.history import ATTENDED, DECLINED, GAVE, JOINED, MISSED, OPENED, SIGNED_UP, VOLUNTEERED
from core.signals.history import History, date_of
from core.volunteers.history.record import THE_GOAL, Goal
from core.wording import counted

_WITHOUT_YEAR = 330  # days: within these, a month's name says which is meant
_DID = {GAVE: "gave", DECLINED: "declined or cancelled", SIGNED_UP: "signed up"}
_DOING = {VOLUNTEERED: "volunteering", ATTENDED: "coming to an event", GAVE: "giving", OPENED: "opening a mailing"}


def doing(goal: Goal) -> str:
    """Words to follow "the chance of"."""
    activity = _DOING.get(goal.kind, f"having a row marked “{goal.kind}”")
    return f"{activity} (“{goal.detail}”)" if goal.detail else activity


def facts(history: History, goal: Goal, rows: np.ndarray) -> dict[tuple[int, str], str]:
    """By person's row and name of strand, for each strand in which these people have rows."""
    theirs = history.only(np.isin(history.person, rows))
    names = np.where(goal.rows(theirs), THE_GOAL, theirs.kinds.to_numpy()[theirs.kind])
    details = np.where(theirs.discreet[theirs.detail], "", theirs.details.to_numpy()[theirs.detail])
    strands = defaultdict(list)
    for place, key in enumerate(zip(theirs.person.tolist(), names.tolist(), strict=True)):
        strands[key].append(place)
    said = {}
    for (person, name), places in strands.items():
        kind, detail = name or goal.kind, details[places[-1]]
        shared = detail if (details[places] == detail).all() else ""
        is_other = name == goal.kind and (person, THE_GOAL) in strands
        month = _month(theirs.day[places[-1]], history.end)
        when = f" in {month}" if len(places) == 1 or kind == JOINED else f", the last in {month}"
        said[person, name] = _what(kind, len(places), shared, is_other) + when
    return said


def _what(kind: str, count: int, detail: str, is_other: bool) -> str:
    """`detail` is that of all the rows, if they have one in common."""
    times = {1: "once", 2: "twice"}.get(count, f"{count:,} times")
    other = "other " if is_other else ""
    if kind == VOLUNTEERED:
        return counted(count, f"{other}shift") + (f" at “{detail}”" if detail else "")
    if kind == ATTENDED and detail:
        return f"came to “{detail}”" if count == 1 else f"came to “{detail}” {times}"
    if kind == ATTENDED:
        return f"came to {counted(count, f'{other}event')}"
    if kind == OPENED:
        return f"opened {counted(count, f'{other}mailing')}"
    if kind == MISSED:
        return f"booked {times} without coming"
    if kind == JOINED:
        return "joined"
    return f"{_DID.get(kind, f'“{kind}”')} {times}"


def _month(day: int, today: int) -> str:
    date = date_of(day)
    name = calendar.month_name[date.month]
    return name if today - day <= _WITHOUT_YEAR else f"{name} {date.year}"
