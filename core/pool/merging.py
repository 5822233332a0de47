"""Two pools made one. `core.pool.identity` says who is in both."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.pool import contact, history, identity
from core.pool.collected import precedence
from core.pool.matching import match
from core.pool.tables import Pool, differing
from core.pool.tags import added_up, holds_items

LISTS = ("expertise", "profile_sections")
Conflict = tuple[str, str, str, str]


@dataclass(frozen=True)
class Merged:
    """The outcome of a merge.

    Attributes:
        pool: Everyone and everything from both pools, once.
        ids: The id in `pool` of each person of the new pool.
        joined: How many of them were there already.
        conflicts: `person_id`, `column`, the value `kept` and the `other`, wherever the pools disagreed.
        other_system: Whether the new pool's ids turned out to be another system's.
        unapplied: As the conflicts, for the new sheet's cells that would have cleared a cell or taken an item away.
    """

    pool: Pool
    ids: dict[str, str]
    joined: int
    conflicts: pd.DataFrame
    other_system: bool
    unapplied: list[Conflict]


def merge(old: Pool, new: Pool, overwrite: Collection[str] | None = None, apart: Collection[str] = ()) -> Merged:
    """Add `new` to `old`. Merging the same pool again changes nothing.

    Where they disagree, a newer sheet of the user's wins, and an archive or a network does not.
    A blank never erases a value, and no stop is lost. Topics, skills and tags are put together.
    An imported row takes the place of the same row collected, and an account keeps its latest collection.

    With `overwrite`, the new sheet's cells replace the old even where they are blank or have fewer items, and so do
    these columns of its `people`. Those of the old people who are `apart` are joined by nobody of another name.
    """
    is_sheet = not new.own.columns.empty
    # Somebody who opted out and was then removed is still looked for, and comes back under their old id.
    known = identity.persons(contact.departed(old)) | identity.persons(old.listed, old.own.notna().any(axis=1).tolist())
    arriving = identity.persons(new.listed, [is_sheet] * len(new.people))
    matching = match(known, arriving, apart)
    ids = matching.ids
    placed = pd.Index([ids[person_id] for person_id in arriving], dtype="str", name="person_id")
    people, own = new.listed.set_axis(placed), new.own.set_axis(placed)
    both = people.index.intersection(old.people.index)
    if matching.other_system:
        for column in own.columns.intersection(old.own.columns):
            if new.own[column].tolist() == new.own.index.tolist():
                own.loc[both, column] = old.own.loc[both, column]
    listed, old_own = old.listed, old.own
    if overwrite is not None:
        listed, old_own = _cleared(listed, both, overwrite), _cleared(old_own, both, own.columns)
    if is_sheet:
        people, conflicts = _combined(people, listed, LISTS, people.columns)
    else:
        people, conflicts = _combined(listed, people, [*LISTS, "bio"], people.columns)
    headers = old.own.columns.union(own.columns, sort=False)
    cells, own_conflicts = _combined(own, old_own, list(filter(holds_items, headers)), list(new.evidence))
    # A column that is empty in the new sheet says nothing about whether it should count.
    refilled = new.own.columns[new.own.notna().any()]
    pool = Pool.of(
        people,
        _append(old.posts, new.posts, ids, ["person_id", "network", "text", "created_at"]),
        _append(old.links, new.links, ids, ["person_id", "network", "relation", "target"]),
        _targets(old.targets, new.targets),
        cells[headers],
        {**{column: factor for column, factor in old.evidence.items() if column not in refilled}, **new.evidence},
        {**old.giveaways, **new.giveaways},
        _accounts(old.accounts, new.accounts, ids),
        _stops(old.stops, new.stops, ids, known, arriving),
        history.added(old.history, _renamed(new.history, ids)),
    )
    disputed = pd.DataFrame(conflicts + own_conflicts, columns=["person_id", "column", "kept", "other"])
    return Merged(
        contact.honoured(pool), ids, len(both), disputed, matching.other_system, _unapplied(own.reindex(both), cells)
    )


def collapsed(rows: pd.DataFrame, lists: Collection[str]) -> tuple[pd.DataFrame, list[Conflict]]:
    """One row a person. The first value is kept, except that a yes beats a no and `lists` are put together."""
    twice = rows.index.duplicated(keep=False)
    if not twice.any():
        return rows, []
    again = rows[twice]
    kept = again.groupby(level=0).first()
    if "volunteer" in rows:
        kept.loc[again.index[again["volunteer"] == "yes"].unique(), "volunteer"] = "yes"
    conflicts: list[Conflict] = []
    for column in rows:
        values = again[column].dropna()
        others = values[values.str.lower().array != kept.loc[values.index, column].str.lower().array]
        if column in lists and len(others):
            cells = identity.grouped(values[values.index.isin(others.index)].items())
            kept.loc[list(cells), column] = [added_up(theirs) for theirs in cells.values()]
        elif len(others):
            firsts = kept.loc[others.index, column].tolist()
            conflicts += zip(others.index.tolist(), [column] * len(others), firsts, others.tolist(), strict=True)
    return pd.concat([rows[~twice], kept]), list(dict.fromkeys(conflicts))


def _combined(
    first: pd.DataFrame, second: pd.DataFrame, added: Collection[str], reported: Collection[str]
) -> tuple[pd.DataFrame, list[Conflict]]:
    """The cells of `first`, or else of `second`, and the conflicts in `reported` columns. Those `added` keep both."""
    everyone = first.index.union(second.index)
    first, second = first.reindex(everyone), second.reindex(everyone)
    columns = dict(second.items()) | dict(first.items())
    conflicts: list[Conflict] = []
    for column in first.columns.intersection(second.columns):
        kept, other = first[column], second[column]
        if kept.equals(other):
            continue
        columns[column] = kept.fillna(other)
        differ = kept.notna() & other.notna() & (kept.str.lower() != other.str.lower())
        pairs = list(zip(kept[differ].tolist(), other[differ].tolist(), strict=True))
        if column in added and pairs:
            columns[column][differ] = list(map(_both_bios if column == "bio" else added_up, pairs))
        elif column in reported:
            conflicts += [(person, column, *pair) for person, pair in zip(everyone[differ], pairs, strict=True)]
    return pd.DataFrame(columns, everyone), conflicts


def _cleared(table: pd.DataFrame, ids: pd.Index, columns: Collection[str]) -> pd.DataFrame:
    return table.assign(**{column: table[column].mask(table.index.isin(ids)) for column in columns if column in table})


def _unapplied(offered: pd.DataFrame, kept: pd.DataFrame) -> list[Conflict]:
    found: list[Conflict] = []
    kept = kept.reindex(offered.index)
    for column in offered:
        differ = differing(kept[column], offered[column])
        ours, theirs = kept[column][differ].fillna(""), offered[column][differ].fillna("")
        cells = zip(ours.index.tolist(), ours.tolist(), theirs.tolist(), strict=True)
        found += [(person, column, one, other) for person, one, other in cells]
    return found


def _both_bios(bios: Sequence[str]) -> str:
    kept, other = bios
    return kept if other in kept else f"{kept}\n{other}"


def _stops(
    old: pd.DataFrame,
    new: pd.DataFrame,
    ids: dict[str, str],
    known: Mapping[str, identity.Person],
    arriving: Mapping[str, identity.Person],
) -> pd.DataFrame:
    """The stops of both. Somebody who may be a barred person of the other file is held back with them."""
    stops = pd.concat([old, new.assign(person_id=new["person_id"].map(ids.get).astype("str"))], ignore_index=True)
    if stops.empty:
        return stops
    in_file = {ids[person_id]: person for person_id, person in arriving.items()}
    others = {person_id: person for person_id, person in known.items() if person_id not in in_file}
    stopped = set(stops["person_id"].tolist())
    pairs = []
    for side, opposite in ((in_file, others), (others, in_file)):
        pairs += identity.namesakes({person_id: side[person_id] for person_id in sorted(stopped & {*side})}, opposite)
    return pd.concat([stops, contact.inherited(stops, pairs)])


def _renamed(table: pd.DataFrame, ids: dict[str, str]) -> pd.DataFrame:
    return table if table.empty else table.assign(person_id=table["person_id"].cat.rename_categories(ids))


def _append(old: pd.DataFrame, new: pd.DataFrame, ids: dict[str, str], same: list[str]) -> pd.DataFrame:
    """`old`, then the rows of `new` that it lacks or that take precedence. Only people in both are compared."""
    if new.empty:
        return old
    new = _renamed(new, ids)
    if old.empty:
        return new
    for column in old.select_dtypes("category"):
        shared = pd.CategoricalDtype(old[column].cat.categories.union(new[column].cat.categories))
        old, new = old.astype({column: shared}), new.astype({column: shared})
    contested = old["person_id"].isin(new["person_id"].unique()).to_numpy()
    if count := contested.sum():
        rows = pd.concat([old[contested], new], ignore_index=True)
        group = rows.groupby(same, sort=False, dropna=False).ngroup().to_numpy()
        claim = 2 * precedence(rows) + (np.arange(len(rows)) < count)  # Between equals, the old row stays.
        wins = claim == pd.Series(claim).groupby(group).transform("max").to_numpy()
        stays = ~contested
        stays[contested] = wins[:count]
        old, new = old[stays], new[wins[count:]]
    return pd.concat([old, new], ignore_index=True)


def _targets(old: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    if new.empty:
        return old
    rows = pd.concat([old, new], ignore_index=True)
    rows = rows.iloc[precedence(rows).argsort(kind="stable")]
    return rows.drop_duplicates(["network", "target"], keep="last").sort_index()


def _accounts(old: pd.DataFrame, new: pd.DataFrame, ids: dict[str, str]) -> pd.DataFrame:
    """The latest of each account. Within one day an opt-out stands, and then the old row."""
    if new.empty:
        return old
    rows = pd.concat([_renamed(new, ids), old], ignore_index=True)
    rows = rows.assign(refused=rows["status"] == "opted out").sort_values(["date", "refused"], na_position="first")
    return rows.drop_duplicates(["person_id", "network"], keep="last").sort_values(["person_id", "network"])
