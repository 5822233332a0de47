"""What a person may ask of a project: a copy of all that it holds on them, and to be erased."""

import json
import secrets
import sqlite3
from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from operator import or_
from typing import Any

import msgspec
import pandas as pd

from core.asks import Condition
from core.asks.conditions import Test
from core.asks.values import Values
from core.pool import Pool, contact, identity
from core.pool.matching import match
from core.projects import asks, collecting, erasure, home, marks, records, settings, steps
from core.projects.project import Project
from core.projects.traces import ERASED, Traces, duplicates, row_of


def person_file(project: Project, person: str) -> bytes:
    """All that is held on one person, as JSON."""
    pool, decisions = project.people.current(), project.decisions.current()
    people = pool.people[pool.people.index == person]
    handles = [value for who in identity.persons(people).values() for _, value in who.addresses]
    to_them = pool.links[pool.links["target"].isin(handles) & (pool.links["relation"] != "hashtag")]
    decided = [
        (each.at.isoformat(), decisions.ask_name(each), each.status, each.note, each.rank, each.random, each.undone)
        for each in decisions.log
        if each.person == person
    ]
    parts = {
        "details": people.dropna(axis="columns"),
        "row_in_your_list": pool.own[pool.own.index == person],
        "held_back_by": contact.reasons(people, pool.stops).drop(columns="person_id"),
        "collected_accounts": pool.accounts[pool.accounts["person_id"] == person].drop(columns="person_id"),
        "decisions": pd.DataFrame(decided, columns=["at", "ask", "status", "note", "rank", "random", "undone"]),
        "history": pool.history[pool.history["person_id"] == person].drop(columns="person_id"),
        "posts": pool.posts[pool.posts["person_id"] == person].drop(columns="person_id"),
        "links": pool.links[pool.links["person_id"] == person].drop(columns="person_id"),
        "account_descriptions": pool.targets[pool.targets["target"].isin(handles)],
        "links_from_others": to_them.groupby(["network", "relation"]).size().reset_index(name="count"),
    }
    held = {name: json.loads(part.to_json(orient="records", date_format="iso")) for name, part in parts.items()}
    return json.dumps({"person_id": person, **held}, indent=2, ensure_ascii=False).encode()


def erase(project: Project, person: str) -> None:
    """Remove a person from every table, kept version, note, ask, setting and cache. Only salted hashes remain."""
    collecting.take_in(project)  # Results that wait in memory may hold their words.
    cache = project.cache
    try:
        with project.people.saving() as db:
            _erase(db, project, person)
            # Before the commit, in case the program is killed; after it, for work that was under way.
            cache.clear()
    finally:
        cache.clear()
    home.sweep(recent_too=True)  # An import that was killed may have left its list, with them on it.


def _erase(db: sqlite3.Connection, project: Project, person: str) -> None:
    pool, mark = project.people.read(db), marks.marker(db)
    earlier = {step.id: step.sheet(project.folder) for step in steps.read(db)}
    appearances = _appearances({"now": pool} | earlier, person)
    merged = {other for keeper, other in settings.read(db).same if keeper == person}
    places = [(version, person) for version in appearances.values()]
    places += [(version, other) for version in earlier.values() for other in merged]
    staying = pool.people[~pool.people.index.isin([person, *merged])]
    traces = reduce(or_, (Traces.of(*place, staying, mark) for place in places), Traces())
    rows = pd.concat([pool.people[:0], *(row_of(*place) for place in places)])

    # Somebody who left the list long ago is known only by the marks that were kept with their decisions.
    only_marked = marks.of(db, person) - traces.marks
    marks.note_erased(db, (traces.marks or {mark("id", person)}) | only_marked)
    erased = marks.erased(db)
    gone = {person} | duplicates(pool.people, None if only_marked else rows, erased, mark)
    cleared = erasure.without_traces(pool, gone, traces)
    if only_marked:
        cleared = erasure.without_erased(cleared, (), erased, mark, searched=False)

    _forget_records(db, pool, person, gone, traces)
    project.people.write_as_it_is(db, cleared)
    gone |= merged
    records.put(db, "settings", **_without(records.values(db, "settings"), gone, traces))

    def from_version(step: steps.Step, version: Pool) -> Pool:
        theirs = gone if step.id in appearances else gone - {person}
        theirs = theirs | duplicates(version.people, rows, traces.marks, mark)
        return erasure.without_traces(version, theirs, traces)

    def from_changes(table: pd.DataFrame) -> pd.DataFrame:
        table = table[~table["person_id"].isin(gone)]
        table = table.assign(before=traces.blanked(table["before"]), after=traces.blanked(table["after"]))
        return erasure.blanked_changes(table, cleared, erased, mark)

    steps.rewrite(db, project.folder, from_version, from_changes)
    steps.write(db, [_step_without(step, gone, traces) for step in steps.read(db)])


def _forget_records(db: sqlite3.Connection, pool: Pool, person: str, gone: set[str], traces: Traces) -> None:
    """Delete the decisions on those who are gone, blank the person in notes and asks, and void the cache."""
    for table in ("decisions", "marks"):
        db.executemany(f"DELETE FROM {table} WHERE person_id = ?", [(one,) for one in gone])
    _blank_conditions(db, pool, person)
    _blank_records(db, traces.blank)
    records.put(db, "facts", erasure=secrets.token_hex(8))


def _step_without(step: steps.Step, ids: set[str], traces: Traces) -> steps.Step:
    handed = {person: numbers for person, numbers in step.handed.items() if person not in ids}
    return replace(step, settings=_without(step.settings, ids, traces), handed=handed)


def _without(said: dict[str, Any], ids: set[str], traces: Traces) -> dict[str, Any]:
    """Settings less the pairs that these people are in, and with their traces blanked."""
    pairs = {name: [pair for pair in said[name] if ids.isdisjoint(pair)] for name in ("same", "apart") if name in said}
    return _each_text(said | pairs, traces.blank)


def _appearances(versions: dict[str, Pool], person: str) -> dict[str, Pool]:
    """The versions, from the newest back, in which this id is this person's. It may once have been a stranger's."""
    found, later = {}, None
    for name, pool in versions.items():
        here = identity.persons(row_of(pool, person))
        if here and (later is None or match(here, later).ids[person] == person):
            found[name], later = pool, here
    return found


def _blank_conditions(db: sqlite3.Connection, pool: Pool, person: str) -> None:
    """A saved filter that lets only this person through says who they are, in whatever words."""
    is_them = pool.own.index == person

    def blanked(condition: Condition) -> Condition:
        cells = Values(pool.own[condition.column])

        def singles_out(value: str) -> bool:
            meant = cells.containing(value) if condition.test == Test.CONTAINS else cells.among([value])
            return bool(meant.any() and not meant[~is_them].any())

        return replace(condition, values=tuple(ERASED if singles_out(value) else value for value in condition.values))

    for ask in asks.read(db).values():
        conditions = tuple(blanked(each) if each.column in pool.own else each for each in ask.conditions)
        definition = msgspec.json.encode(replace(ask, conditions=conditions)).decode()
        db.execute("UPDATE asks SET definition = ? WHERE id = ?", [definition, ask.id])


def _blank_records(db: sqlite3.Connection, blank: Callable[[str], str]) -> None:
    db.create_function("blank", 1, blank)
    db.create_function("blank_json", 1, lambda text: json.dumps(_each_text(json.loads(text), blank)))
    db.execute("UPDATE decisions SET note = blank(note) WHERE note != ''")
    db.execute("UPDATE asks SET definition = blank_json(definition)")


def _each_text(value: Any, change: Callable[[str], str]) -> Any:
    """A JSON value with every text in it changed, except the keys."""
    if isinstance(value, dict):
        return {name: _each_text(inner, change) for name, inner in value.items()}
    if isinstance(value, list):
        return [_each_text(inner, change) for inner in value]
    return change(value) if isinstance(value, str) else value
