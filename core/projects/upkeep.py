"""Putting a saved list right: undoing an import, correcting a column, lifting a stop, and settling who is who."""

import sqlite3
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from datetime import date
from typing import Any, NamedTuple

import msgspec
import pandas as pd

from core.errors import InputError
from core.pool import Pool, contact, doubts, merge
from core.pool.changes import What, changes, counts
from core.pool.collected import up_to_date
from core.pool.doubts import Pair
from core.projects import erasure, marks, records, settings, steps
from core.projects.project import Project
from core.projects.settings import Settings
from core.readers import stored
from core.readers.choices import Choices

_ACCOUNTS_KEPT = 2 * steps.KEPT


class Undoing(NamedTuple):
    """What comes with undoing a step: the `later` steps that go too, and the people whose stops they all brought."""

    later: int
    held_back: int


def take_step(
    db: sqlite3.Connection,
    project: Project,
    kind: str,
    pool: Pool,
    account: dict[str, Any],
    describe: Callable[[Pool], pd.DataFrame],
) -> None:
    """Save the pool so that it can be undone. `describe` gives the table of changes, from the pool as it was saved."""
    before, before_files = project.people.read(db), records.values(db, "facts")["tables"]
    kept = settings.read(db)
    project.people.write(db, pool)
    saved = project.people.read(db)
    table = erasure.blanked_changes(describe(saved), saved, marks.erased(db), marks.marker(db))
    then = {"columns": kept.columns, "stop_values": kept.stop_values, "same": kept.same}
    step = steps.add(db, project.folder, kind, before, before_files, table, then)
    entry = account | {"step": step, "kind": kind, "date": date.today().isoformat(), "counts": counts(table)}
    kept_steps = {step.id for step in steps.read(db)}
    imports = [
        each
        for place, each in enumerate((entry, *kept.imports))
        if place < _ACCOUNTS_KEPT or each.get("step") in kept_steps
    ]
    records.put(db, "settings", imports=imports)


def undoable(project: Project) -> list[str]:
    """The ids of the steps that can be undone, the newest first."""
    with records.transaction(project.folder) as db:
        return [step.id for step in steps.read(db)]


def changes_of(project: Project, step_id: str) -> pd.DataFrame:
    with records.transaction(project.folder) as db:
        return _from(db, step_id)[-1].changes(project.folder)


def undoing(project: Project, step_id: str) -> Undoing:
    with records.transaction(project.folder) as db:
        undone = _from(db, step_id)
        stops = project.people.read(db).stops
        brought = contact.added_since(undone[-1].table(project.folder, "stops"), stops)
    return Undoing(len(undone) - 1, stops.loc[brought, "person_id"].nunique())


def undo(project: Project, step_id: str, lift: bool = False) -> None:
    """Put the list back as it was before a step, which undoes every later one too.

    Decisions stay, and so does what has been collected and what the user has said of columns. Stops stay, unless
    `lift` says that those go which came with or after this step.
    """
    with project.people.saving() as db:
        undone = _from(db, step_id)
        now, kept = project.people.read(db), settings.read(db)
        then = msgspec.convert(undone[-1].settings, Settings)
        pool = stored.reread(undone[-1].before(project.folder), then.choices, kept.choices)
        stops = now.stops[~contact.added_since(pool.stops, now.stops)] if lift else now.stops
        # Whoever the user has since made part of another is two people again, and each keeps their stops.
        merged = [person for pair in set(kept.same) - set(then.same) for person in pair]
        stops = pd.concat([stops, pool.stops[pool.stops["person_id"].isin(merged)]])
        project.people.write(db, _with_collected(contact.with_stops(pool, stops), now))
        for step in undone:
            marks.hand_back(db, pool.people, step.handed)
        steps.write(db, steps.read(db)[len(undone) :])
        place = [entry.get("step") for entry in kept.imports].index(step_id)
        records.put(db, "settings", imports=kept.imports[place + 1 :], same=then.same)


def remove_missing(project: Project, step_id: str) -> None:
    """Take those off the list who were missing from the latest import. Undoing that import brings them back."""
    with project.people.saving() as db:
        step, *earlier = _from(db, step_id)
        if earlier:
            raise InputError("The list has changed since that import. Add the file again to see who is missing now.")
        table = step.changes(project.folder)
        missing = table.loc[table["what"] == What.MISSING, "person_id"]
        project.people.write(db, up_to_date(project.people.read(db).without(missing)))


def choose(project: Project, choices: Choices) -> None:
    """Read the list's own columns under these choices from now on, and take back what the earlier ones did."""
    with project.people.saving() as db:
        before = settings.read(db).choices
        after = choices.over(before)
        project.people.write(db, stored.reread(project.people.read(db), before, after))
        records.put(db, "settings", columns=after.columns, stop_values=after.stop_values)


def lift(project: Project, ids: Collection[str]) -> None:
    """Let these people be contacted again, until a later file says that they may not."""
    project.people.revise(lambda pool: contact.lifted(pool, ids))


def merge_people(project: Project, pairs: Iterable[Pair]) -> None:
    """Make one person of each pair, now and in later imports. Their decisions are put together."""
    with project.people.saving() as db:
        before, kept = project.people.read(db), settings.read(db)
        keeper = doubts.keepers(before, pairs)
        if not keeper:
            return
        handed = {gone: marks.hand_over(db, gone, into) for gone, into in keeper.items()}
        account = {"reports": [], "merged": len(keeper)}
        pool = doubts.joined(before, keeper)
        take_step(db, project, steps.MERGE, pool, account, lambda saved: changes(before, saved, keeper, []))
        latest, *earlier = steps.read(db)
        steps.write(db, [replace(latest, handed=handed), *earlier])
        records.put(db, "settings", same=[*kept.same, *((into, gone) for gone, into in keeper.items())])


def keep_apart(project: Project, pairs: Iterable[Pair]) -> None:
    """Note that each pair is two people, and so is not asked about again, nor held back for the other's sake."""
    with project.people.saving() as db:
        apart = [*settings.read(db).apart, *pairs]
        pool = project.people.read(db)
        if (parted := doubts.parted(pool, apart, project.decisions.read(db).barred)) is not pool:
            project.people.write(db, parted)
        records.put(db, "settings", apart=apart)


def _from(db: sqlite3.Connection, step_id: str) -> list[steps.Step]:
    """The steps from the newest back to this one."""
    kept = steps.read(db)
    ids = [step.id for step in kept]
    if step_id not in ids:
        raise InputError("That import has been undone already, or is too old to be undone.")
    return kept[: ids.index(step_id) + 1]


def _with_collected(pool: Pool, now: Pool) -> Pool:
    """An earlier list, with what has been collected for those of its people who still have the same handle."""
    if now.accounts.empty:
        return pool
    posts, links, targets = (table[table["collected"] != ""] for table in (now.posts, now.links, now.targets))
    return up_to_date(merge(pool, Pool.of(pool.people[[]], posts, links, targets, accounts=now.accounts)).pool)
