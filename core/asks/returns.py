"""A sheet of ours that comes back filled in: which of its statuses and notes are news."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from typing import NamedTuple

import pandas as pd

from core.asks.ask import Ask
from core.asks.decisions import NOTES_APART, STATUSES, Decision, Decisions, Status, statuses_of
from core.asks.opt_outs import Wish, wish_in
from core.asks.team import AS_OF
from core.errors import InputError
from core.pool import Pool, names
from core.readers.grid import Sheet
from core.readers.stop_words import spoken, stop_in
from core.readers.values import undefused

STATUS = "outreach_status"
_READ = ["person_id", "name", "email", "outreach_ask", STATUS, "outreach_note", "outreach_date", AS_OF]
_NEVER = datetime.min.replace(tzinfo=UTC)
# What people type in place of choosing from the list. Model-labelled.
_WORDS = {
    **dict.fromkeys(["yes", "y", "agreed", "accepted", "confirmed"], Status.SAID_YES),
    **dict.fromkeys(["no", "n", "declined", "not interested"], Status.SAID_NO),
    **dict.fromkeys(["no answer", "no response", "wrong number"], Status.NO_REPLY),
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
    """What returned sheets would record.

    Attributes:
        doubtful: Each do not contact that a note may or may not ask for, with that note.
        problems: The rows that could not be used, each with the reason.
    """

    changes: list[Change] = field(default_factory=list)
    doubtful: dict[Change, str] = field(default_factory=dict)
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
    histories = {ask.id: decisions.by_person(ask) for ask in asks}
    finder = _Finder(pool)
    outcome = Review()
    for place, row in _filled_rows(sheets):
        person = finder.find(row)
        if person is None:
            outcome.problems.append(f"{place}: this person is not on your list.")
            continue
        ask = by_name.get(row["outreach_ask"].strip().casefold(), asks[0])
        reply = _Reply(ask, person, row, histories[ask.id].get(person, []))
        if reply.status is None and row[STATUS].strip():
            outcome.problems.append(f"{place}: “{row[STATUS]}” is not a status.")
        outcome.changes += reply.changes(is_barred=person in decisions.barred)
        if reply.wish == Wish.PREFERENCE and person not in decisions.barred:
            outcome.doubtful[Change(ask, person, Status.DO_NOT_CONTACT)] = reply.note
    outcome.changes = list(dict.fromkeys(outcome.changes))
    return outcome


def _filled_rows(sheets: Iterable[Sheet]) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row with a status or a note, after its place in words."""
    for frame, report in filter(has_statuses, sheets):
        frame = _plain_headers(frame).reindex(columns=_READ).astype("str")
        frame = frame.dropna(subset=[STATUS, "outreach_note"], how="all").apply(undefused).fillna("")
        for number, row in zip(frame.index, frame.to_dict("records"), strict=True):
            yield f"{report.name}, row {number}", row


class _Reply:
    """One row, read against that person's `history` on the ask. Its `note` is only what the history lacks."""

    def __init__(self, ask: Ask, person: str, row: dict[str, str], history: list[Decision]) -> None:
        self._change = partial(Change, ask, person)
        self._row = row
        self._history = history
        known = {part for each in history for part in _parts(each.note)}
        self.note = NOTES_APART.join(part for part in _parts(row["outreach_note"]) if part not in known)
        self.status = _status(row[STATUS])
        self.wish = wish_in(self.note, self.status)

    def changes(self, is_barred: bool) -> Iterator[Change]:
        if self.note:
            yield self._change(Status.NOTE, self.note)
        opts_out = self.status == Status.DO_NOT_CONTACT or self.wish == Wish.STOP
        if opts_out and not is_barred:
            yield self._change(Status.DO_NOT_CONTACT)  # which is never disputed
        if self.status and self.status != Status.DO_NOT_CONTACT:
            yield from self._new_status(self.status)

    def _new_status(self, status: Status) -> Iterator[Change]:
        sent = self._sent_at()
        then = _standing([each for each in self._history if each.at <= sent])
        now = _standing(self._history)
        since = [each for each in self._history if each.at > sent]
        if all(each.status != status for each in (then, now, *since) if each):
            yield self._change(status, against=now if now != then else None)

    def _sent_at(self) -> datetime:
        """When the sheet went out, at the earliest. An ordinary export gives only the day of the status in it."""
        stamp = pd.to_datetime(self._row[AS_OF], utc=True, errors="coerce")
        if pd.notna(stamp):
            return stamp.to_pydatetime()
        return next((each.at for each in self._history if each.date == self._row["outreach_date"][:10]), _NEVER)


def _standing(history: list[Decision]) -> Decision | None:
    """Where one person's decisions leave them."""
    return next(iter(statuses_of(history).values()), None)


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
