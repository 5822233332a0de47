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
from core.projects import asks, collecting, erasure, home, marks, records, settings, steps
from core.projects.erasure import ERASED, Traces
from core.projects.project import Project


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
    found = [Traces.of(version, person, mark) for version in appearances.values()]
    found += [Traces.of(version, other, mark) for version in earlier.values() for other in merged]
    traces = reduce(or_, found, Traces())
    kept = traces.marks or {mark("id", person)}
    db.executemany("INSERT OR IGNORE INTO erased VALUES (?)", [(one,) for one in kept])
    db.execute("INSERT OR IGNORE INTO erased SELECT mark FROM marks WHERE person_id = ?", [person])
    erased = marks.erased(db)
    _blank_conditions(db, pool, person)
    _blank_records(db, traces.blank)
    records.put(db, "facts", erasure=secrets.token_hex(8))
    project.people.write(db, erasure.without_traces(pool, [person], traces), erasing=True)
    duplicates = {person, *pool.people.index.difference(project.people.read(db).people.index)}
    for gone in duplicates:
        db.execute("DELETE FROM decisions WHERE person_id = ?", [gone])
        db.execute("DELETE FROM marks WHERE person_id = ?", [gone])
    duplicates |= merged
    records.put(db, "settings", **_without(records.values(db, "settings"), duplicates, traces))

    def from_version(step: steps.Step, version: Pool) -> Pool:
        theirs = duplicates if step.id in appearances else duplicates - {person}
        return erasure.without_traces(version, erasure.duplicates(version.people, theirs, traces, mark), traces)

    def from_changes(table: pd.DataFrame) -> pd.DataFrame:
        table = table[~table["person_id"].isin(duplicates)]
        table = table.assign(before=traces.blanked(table["before"]), after=traces.blanked(table["after"]))
        return erasure.without_erased_addresses(table, erased, mark)

    steps.rewrite(db, project.folder, from_version, from_changes)
    steps.write(db, [_step_without(step, duplicates, traces) for step in steps.read(db)])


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
        rows = pd.concat([pool.people[pool.people.index == person], contact.departed(pool)])
        here = identity.persons(rows[rows.index == person])
        if here and (later is None or identity.match(here, later).ids[person] == person):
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
