"""What an import changes, as one table for the user to check."""

from collections.abc import Collection, Iterable
from enum import StrEnum

import numpy as np
import pandas as pd

from core.pool import contact
from core.pool.merging import Conflict
from core.pool.tables import Pool, differing

COLUMNS = ("what", "person_id", "name", "column", "before", "after")


class What(StrEnum):
    NEW = "new"
    CHANGED = "changed"
    MISSING = "missing"
    HELD_BACK = "held back"
    NOT_APPLIED = "not applied"


def changes(before: Pool, after: Pool, missing: Collection[str], not_applied: Iterable[Conflict]) -> pd.DataFrame:
    """A row for each person who is new, missing or newly held back, and for each cell changed or not applied.

    For a cell that was not applied, `before` is what the list keeps and `after` what the file says.
    """
    both = after.people.index.intersection(before.people.index)
    changed = _differences(before.own, after.own, both)
    # An archive changes a person without touching the user's own columns.
    details = [column for column in after.people if column not in contact.BARRED_IN.values()]
    elsewhere = _differences(before.listed[details], after.listed[details], both)
    elsewhere = elsewhere[~elsewhere["person_id"].isin(changed["person_id"].unique())]
    parts = {
        What.NEW: pd.DataFrame({"person_id": after.people.index.difference(both)}),
        What.CHANGED: pd.concat([changed, elsewhere]),
        What.MISSING: pd.DataFrame({"person_id": sorted(missing)}),
        What.HELD_BACK: _newly_held_back(before, after),
        What.NOT_APPLIED: pd.DataFrame(list(not_applied), columns=["person_id", "column", "before", "after"]),
    }
    table = pd.concat([part.astype("str").assign(what=str(what)) for what, part in parts.items()], ignore_index=True)
    ids = pd.Index(table["person_id"])
    table["name"] = after.people["name"].reindex(ids).fillna(before.people["name"].reindex(ids)).array
    is_listed = (after.people.index.get_indexer(ids) >= 0) | (before.people.index.get_indexer(ids) >= 0)
    return table[is_listed].reindex(columns=COLUMNS).astype("str").reset_index(drop=True)


def counts(table: pd.DataFrame) -> dict[str, int]:
    """How many people each kind of change touches."""
    return table.groupby("what")["person_id"].nunique().to_dict()


def _differences(old: pd.DataFrame, new: pd.DataFrame, ids: pd.Index) -> pd.DataFrame:
    old, new = old.reindex(ids, columns=new.columns).astype("str"), new.reindex(ids)
    parts = [pd.DataFrame(columns=["person_id", "column", "before", "after"], dtype="str")]
    for column in new:
        if (differ := differing(old[column], new[column])).any():
            cells = {"before": old[column].array[differ], "after": new[column].array[differ]}
            parts.append(pd.DataFrame({"person_id": ids[differ], "column": column, **cells}))
    return pd.concat(parts).sort_values("person_id", kind="stable")


def _newly_held_back(before: Pool, after: Pool) -> pd.DataFrame:
    is_new = np.zeros(len(after.people), bool)
    for column in contact.BARRED_IN.values():
        is_new |= (after.people[column].notna() & before.people[column].reindex(after.people.index).isna()).to_numpy()
    reasons = contact.reasons(after.people[is_new], after.stops)
    return pd.DataFrame({"person_id": reasons["person_id"], "column": reasons["source"], "after": reasons["value"]})
