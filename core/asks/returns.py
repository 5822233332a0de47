"""A sheet of ours that comes back filled in: which of its statuses and notes are news."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple

import pandas as pd

from core.asks.ask import Ask
from core.asks.decisions import NOTES_APART, STATUSES, YES, Decision, Decisions, Status, statuses_of
from core.asks.team import AS_OF
from core.errors import InputError
from core.pool import Pool, names
from core.pool.contact import EMAIL, PHONE
from core.readers.sheets import Sheet
from core.readers.stop_words import spoken, stop_in
from core.readers.values import undefused

STATUS = "outreach_status"
_READ = ["person_id", "name", "email", "outreach_ask", STATUS, "outreach_note", "outreach_date", AS_OF]
_NEVER = datetime.min.replace(tzinfo=UTC)
# What people type in place of choosing from the list. Model-labelled.
_WORDS = {
    **dict.fromkeys(["yes", "y", "agreed", "accepted", "confirmed"], Status.SAID_YES),
    **dict.fromkeys(["no", "n", "declined", "not interested"], Status.SAID_NO),
    **dict.fromkeys(["no answer", "no response"], Status.NO_REPLY),
    **dict.fromkeys(["called", "emailed", "sent", "left message", "left a message", "voicemail"], Status.CONTACTED),
    **dict.fromkeys(["attended", "came", "showed up"], Status.TURNED_UP),
    **{str(status): status for status in STATUSES},
}


class Change(NamedTuple):
    """A decision that a sheet brings. `against` is one that was made since the sheet went out, and says otherwise."""

    ask: Ask
    person: str
    status: Status
    note: str = ""
    against: Decision | None = None


@dataclass
class Review:
    """`problems` are the rows that could not be used or need a look, each with the reason."""

    changes: list[Change] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    @property
    def agreed(self) -> list[Change]:
        return [change for change in self.changes if change.against is None]

    @property
    def disputed(self) -> list[Change]:
        return [change for change in self.changes if change.against is not None]


def has_statuses(sheet: Sheet) -> bool:
    return STATUS in _plain_headers(sheet[0])


def check(sheets: Sequence[Sheet]) -> None:
    if not any(map(has_statuses, sheets)):
        raise InputError(f'This has no "{STATUS}" column. Bring back a sheet that was downloaded from this project.')


def review(sheets: Iterable[Sheet], pool: Pool, decisions: Decisions, asks: Sequence[Ask]) -> Review:
    """Each row belongs to the ask that it names, or else to the first of `asks`."""
    by_name = {ask.name.casefold(): ask for ask in asks}
    finder, outcome = _Finder(pool), Review()
    histories = {ask.id: decisions.by_person(ask) for ask in asks}
    for frame, report in filter(has_statuses, sheets):
        frame = _plain_headers(frame).reindex(columns=_READ).astype("str")
        frame = frame.dropna(subset=[STATUS, "outreach_note"], how="all").apply(undefused).fillna("")
        for number, row in zip(frame.index, frame.to_dict("records"), strict=True):
            ask = by_name.get(row["outreach_ask"].strip().casefold(), asks[0])
            person, status = finder.find(row), _status(row[STATUS])
            if person is None:
                outcome.problems.append(f"{report.name}, row {number}: this person is not on your list.")
                continue
            if status is None and row[STATUS].strip():
                outcome.problems.append(f"{report.name}, row {number}: “{row[STATUS]}” is not a status.")
            history = histories[ask.id].get(person, [])
            note = _new_note(row, history)
            stop = stop_in(spoken(note), anywhere=True, weak=False)
            if stop and _is_a_preference(stop, note, status):
                outcome.problems.append(
                    f"{report.name}, row {number}: “{status}” is recorded with the note “{note}”. "
                    "If that is an opt-out, mark them do not contact."
                )
                stop = None
            if note:
                outcome.changes.append(Change(ask, person, Status.NOTE, note))
            # A do not contact is never disputed.
            if (stop or status == Status.DO_NOT_CONTACT) and person not in decisions.barred:
                outcome.changes.append(Change(ask, person, Status.DO_NOT_CONTACT))
            if status and status != Status.DO_NOT_CONTACT:
                outcome.changes += _new_status(ask, person, status, row, history)
    outcome.changes = list(dict.fromkeys(outcome.changes))
    return outcome


def _new_note(row: dict[str, str], history: list[Decision]) -> str:
    known = {part for each in history for part in _parts(each.note)}
    return NOTES_APART.join(part for part in _parts(row["outreach_note"]) if part not in known)


def _is_a_preference(stop: str, note: str, status: Status | None) -> bool:
    """Beside a yes or a later, "don't call, email" and "not until May" say how or when, and are no refusal."""
    is_partial = stop in (EMAIL, PHONE) or bool(re.search(r"\b(until|till)\b", spoken(note)))
    return is_partial and status in (*YES, Status.LATER)


def _new_status(ask: Ask, person: str, status: Status, row: dict[str, str], history: list[Decision]) -> list[Change]:
    sent = _sent_at(row, history)
    then = statuses_of([each for each in history if each.at <= sent]).get(person)
    now = statuses_of(history).get(person)
    since = [each.status for each in history if each.at > sent]
    if status in (then and then.status, now and now.status, *since):
        return []
    return [Change(ask, person, status, against=now if now != then else None)]


def _sent_at(row: dict[str, str], history: list[Decision]) -> datetime:
    """When the sheet went out, at the earliest. An ordinary export gives only the day of the status that it showed."""
    stamp = pd.to_datetime(row[AS_OF], utc=True, errors="coerce")
    if pd.notna(stamp):
        return stamp.to_pydatetime()
    return next((each.at for each in history if each.date == row["outreach_date"][:10]), _NEVER)


def _status(text: str) -> Status | None:
    words = spoken(text)
    if words in _WORDS:
        return _WORDS[words]
    return Status.DO_NOT_CONTACT if stop_in(words, anywhere=True, weak=True) else None


def _parts(notes: str) -> list[str]:
    return [" ".join(part.split()) for part in notes.split(NOTES_APART.strip()) if part.strip()]


def _plain_headers(frame: pd.DataFrame) -> pd.DataFrame:
    frame = frame.rename(columns=lambda header: "_".join(header.lower().split()))
    return frame.loc[:, ~frame.columns.duplicated()]


class _Finder:
    """By id, or else by email, and in both cases only if the name agrees: another list's ids may look like ours."""

    def __init__(self, pool: Pool) -> None:
        people = pool.people
        self._names = people["name"].fillna("").to_dict()
        # A spreadsheet drops the zeros in front of an id.
        self._by_number = people.index.groupby(people.index.str.lstrip("0"))
        self._by_email = people.index.groupby(people["email"].str.lower())

    def find(self, row: dict[str, str]) -> str | None:
        person_id, name = row["person_id"].strip(), row["name"].strip()
        exact = [person_id] if person_id in self._names else []
        numbered = self._by_number.get(person_id.lstrip("0"), ()) if person_id else ()
        for candidates in (exact, numbered, self._by_email.get(row["email"].strip().lower(), ())):
            found = [person for person in candidates if names.alike(name, self._names[person])]
            if len(found) == 1:
                return found[0]
        return None
