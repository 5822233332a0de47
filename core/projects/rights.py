"""What a person may ask of a project: a copy of all that it holds on them, and to be erased."""

import json
import secrets
import sqlite3
from collections.abc import Callable
from typing import Any

import pandas as pd

from core.projects import collecting, erasure, identity, marks, records
from core.projects.project import Project


def person_file(project: Project, person: str) -> bytes:
    """All that is held on one person, as JSON."""
    pool, decisions = project.people.current(), project.decisions.current()
    people = pool.people[pool.people.index == person]
    handles = [value for who in identity.identities(people).values() for _, value in who.contacts]
    to_them = pool.links[pool.links["target"].isin(handles) & (pool.links["relation"] != "hashtag")]
    history = [
        (each.at.isoformat(), decisions.ask_name(each), each.status, each.note, each.rank, each.random, each.undone)
        for each in decisions.log
        if each.person == person
    ]
    parts = {
        "details": people.dropna(axis="columns"),
        "row_in_your_list": pool.own[pool.own.index == person],
        "collected_accounts": pool.accounts[pool.accounts["person_id"] == person].drop(columns="person_id"),
        "decisions": pd.DataFrame(history, columns=["at", "ask", "status", "note", "rank", "random", "undone"]),
        "posts": pool.posts[pool.posts["person_id"] == person].drop(columns="person_id"),
        "links": pool.links[pool.links["person_id"] == person].drop(columns="person_id"),
        "account_descriptions": pool.targets[pool.targets["target"].isin(handles)],
        "links_from_others": to_them.groupby(["network", "relation"]).size().reset_index(name="count"),
    }
    held = {name: json.loads(part.to_json(orient="records", date_format="iso")) for name, part in parts.items()}
    return json.dumps({"person_id": person, **held}, indent=2, ensure_ascii=False).encode()


def erase(project: Project, person: str) -> None:
    """Remove a person from every table, note, ask, setting and cache. Only salted hashes remain."""
    collecting.take_in(project)  # Results that wait in memory may hold their words.
    cache = project.cache
    try:
        with records.transaction(project.folder, write=True) as db:
            pool = project.people.read(db)
            kept = erasure.marks_to_keep(pool, person, marks.marker(db))
            db.executemany("INSERT OR IGNORE INTO erased VALUES (?)", [(mark,) for mark in kept])
            db.execute("INSERT OR IGNORE INTO erased SELECT mark FROM marks WHERE person_id = ?", [person])
            _blank_records(db, erasure.words_blanker(pool, person))
            records.put(db, "facts", erasure=secrets.token_hex(8))
            project.people.write(db, erasure.without_traces(pool, person).without([person]), erasing=True)
            duplicates = pool.people.index.difference(project.people.read(db).people.index)
            for gone in {person, *duplicates}:
                db.execute("DELETE FROM decisions WHERE person_id = ?", [gone])
                db.execute("DELETE FROM marks WHERE person_id = ?", [gone])
            records.apply_decisions(db)
            # Before the commit, in case the program is killed; after it, for work that was under way.
            cache.clear()
    finally:
        cache.clear()
        project.people.tidy()


def _blank_records(db: sqlite3.Connection, blank: Callable[[str], str]) -> None:
    db.create_function("blank", 1, blank)
    db.create_function("blank_json", 1, lambda text: json.dumps(_each_text(json.loads(text), blank)))
    db.execute("UPDATE decisions SET note = blank(note) WHERE note != ''")
    db.execute("UPDATE settings SET value = blank_json(value)")
    db.execute("UPDATE asks SET definition = blank_json(definition)")


def _each_text(value: Any, change: Callable[[str], str]) -> Any:
    """A JSON value with every text in it changed, except the keys."""
    if isinstance(value, dict):
        return {name: _each_text(inner, change) for name, inner in value.items()}
    if isinstance(value, list):
        return [_each_text(inner, change) for inner in value]
    return change(value) if isinstance(value, str) else value
