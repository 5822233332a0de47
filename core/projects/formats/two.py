"""Format 2: asks, and a record of stops.

Format 1 had loose settings, and filed each decision under "volunteering" or a lower-case topic.
"""

import sqlite3
from collections import defaultdict
from dataclasses import replace
from datetime import date
from typing import Any

from core.asks import Ask, Condition, Job, Message
from core.asks.conditions import Test
from core.experts.labels import topic_key
from core.pool.collected import up_to_date
from core.projects import asks, records
from core.projects.project import Project
from core.readers import Choices, Report, stored

_VOLUNTEERING = "volunteering"
_TERMS = "terms for "
_MESSAGE_PARTS = {"cause": "outreach cause: ", "subject": "outreach subject: ", "body": "outreach message: "}
_KEPT_SETTINGS = {
    "columns": "columns",
    "imports": "imports",
    "collect_depth": "collect_depth",
    "outreach source": "source",
    "topic names": "topic_names",
    "group by": "group_by",
    "report names": "report_names",
}


def migrate(db: sqlite3.Connection, project: Project) -> None:
    _make_asks(db)
    _read_columns_again(db, project)


def _read_columns_again(db: sqlite3.Connection, project: Project) -> None:
    """Format 1 had no record of stops, knew fewer of them, and counted columns that it did not recognise."""
    pool = project.people.read(db)
    if pool.people.empty:
        return
    kept = records.values(db, "settings")
    pool, notice = stored.under_todays_rules(pool, Choices(kept.get("columns", {})))
    # It also kept a stranger's posts on someone whose handle had been corrected.
    project.people.write(db, up_to_date(pool))
    if notice:
        report = vars(Report("Upgrade", events=[("note", line, 0, []) for line in notice]))
        entry = {"date": date.today().isoformat(), "reports": [report]}
        records.put(db, "settings", notice=notice, imports=[entry, *kept.get("imports", [])])


def _make_asks(db: sqlite3.Connection) -> None:
    db.execute("CREATE TABLE asks (id TEXT PRIMARY KEY, definition TEXT NOT NULL, used INTEGER NOT NULL)")
    settings = records.values(db, "settings")
    filings = [filing for (filing,) in db.execute("SELECT ask FROM decisions GROUP BY ask ORDER BY max(id)")]
    if not (settings or filings):
        return

    by_filing: dict[str, str] = {}
    for ask, its_filings in _asks(settings, filings):
        asks.write(db, ask)
        by_filing |= dict.fromkeys(its_filings, ask.id)
    db.create_function("ask_of", 1, by_filing.__getitem__)
    db.execute("UPDATE decisions SET ask = ask_of(ask)")
    db.execute("DELETE FROM settings")
    records.put(db, "settings", **{new: settings[old] for old, new in _KEPT_SETTINGS.items() if old in settings})
    records.revise(db)


def _asks(settings: dict[str, Any], filings: list[str]) -> list[tuple[Ask, list[str]]]:
    """Each ask, with what its decisions were filed under. The one to open first comes last."""
    typed = settings.get("topic") or ""
    # A topic that the user only edited the terms of, or wrote a message for, is an ask too.
    prefixes = (_TERMS, *_MESSAGE_PARTS.values())
    edited = [name.removeprefix(prefix) for name in settings for prefix in prefixes if name.startswith(prefix)]
    topics = defaultdict(list)
    for filing in (*edited, *filings):
        if filing != _VOLUNTEERING:
            topics[topic_key(filing)].append(filing)
    typed_key = topic_key(typed.replace(";", ","))
    topics[typed_key] = topics.pop(typed_key, [])

    found = [
        (_expert_ask(settings, typed if key == typed_key else key, its_filings), its_filings)
        for key, its_filings in topics.items()
        if key or its_filings or any(name.startswith("experts ") for name in settings)
    ]
    volunteering = _volunteer_ask(settings), [_VOLUNTEERING]
    was_on_experts = bool(filings) and filings[-1] != _VOLUNTEERING
    return [volunteering, *found] if was_on_experts else [*found, volunteering]


def _volunteer_ask(settings: dict[str, Any]) -> Ask:
    cut = settings.get("volunteers cut") or {}
    percent = settings.get("base rate")
    return replace(
        _common(settings, Job.VOLUNTEERS, [_VOLUNTEERING]),
        about=(settings.get("cause") or "").strip(),
        count=cut.get("top"),
        lowest_score=cut.get("gamma"),
        alpha=settings.get("alpha"),
        base_rate=percent / 100 if percent else None,
        topics_off=tuple(map(tuple, settings.get("topics off") or ())),
    )


def _expert_ask(settings: dict[str, Any], topic: str, filings: list[str]) -> Ask:
    ask = replace(_common(settings, Job.EXPERTS, filings), about=topic.strip())
    struck, added = settings.get(_TERMS + topic_key(ask.topic)) or ((), ())
    return replace(
        ask,
        count=settings.get("experts needed"),
        alpha=settings.get("experts Borrow from related topics (α)"),
        agreement=settings.get("experts Make the sources agree (γ)"),
        struck=tuple(struck),
        added=tuple(added),
    )


def _common(settings: dict[str, Any], job: Job, filings: list[str]) -> Ask:
    """All topics shared one filter, and each gets a copy of it."""
    conditions = []
    if column := settings.get(f"{job} filter column"):
        wanted = settings.get(f"{job} filter on {column}") or ""
        if isinstance(wanted, list):
            conditions.append(Condition(column, tuple(wanted)))
        elif wanted:
            conditions.append(Condition(column, (wanted,), Test.CONTAINS))
    message = {
        part: settings[prefix + filing]
        for filing in filings
        for part, prefix in _MESSAGE_PARTS.items()
        if prefix + filing in settings
    }
    return Ask(
        job,
        conditions=tuple(conditions),
        include_known=bool(settings.get(f"{job} known")),
        include_organisations=settings.get(f"{job} people only") is False,
        supposed=settings.get(f"{job.title()} asked"),
        message=Message(**message),
    )
