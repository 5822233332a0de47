"""Find people by name, or by anything else in their row."""

import numpy as np
import pandas as pd

from core.asks.channels import Channel, closed
from core.asks.workspace import Workspace
from core.pool import IDENTIFIERS, Pool
from core.progress import Progress
from core.wording import folded


def look_up(workspace: Workspace, query: str) -> np.ndarray:
    """For each person of `workspace.pool`, whether their row holds the query, whatever its case and accents."""
    rows = workspace.quick("searchable", workspace.sheet_key, lambda _: _searchable(workspace.pool))
    return _holding(rows, query)


def anyone_called(workspace: Workspace, query: str) -> pd.Index:
    """The ids of those whose name, email address, number or id holds the query, as everyone's holds a blank one.

    Unlike `look_up`, it finds those who may not be contacted, and those who have decisions but have left the list.
    """
    people = workspace.stored.people
    decided = pd.Index(sorted({decision.person for decision in workspace.decisions.standing}), dtype="str")
    departed = decided[people.index.get_indexer(decided) < 0]
    if not query.strip():
        return people.index.append(departed)

    def labels(_: Progress) -> pd.Series:
        details = [people.index.to_series(), people["email"], people["phone"]]
        return folded(workspace.names(people.index).str.cat(details, sep="\n", na_rep=""))

    listed = people.index[_holding(workspace.quick("called", workspace.sheet_key, labels), query)]
    return listed.append(departed[_holding(folded(departed.to_series()), query)])


def closed_in_words(workspace: Workspace, person: str) -> str:
    """How somebody on the list must not be contacted, or nothing if they may be."""
    pool = workspace.everyone
    row = pool.people.index.get_loc(person)
    ways = [channel for channel in Channel if closed(pool, channel)[row]]
    return f"This person must not be contacted by {' or '.join(ways)}." if ways else ""


def _holding(texts: pd.Series, query: str) -> np.ndarray:
    wanted = folded(pd.Series([query.strip()])).iloc[0]
    return texts.str.contains(wanted, regex=False).to_numpy()


def _searchable(pool: Pool) -> pd.Series:
    cells = pd.concat([pool.people[["name", "bio", *IDENTIFIERS]], pool.own], axis="columns", ignore_index=True)
    return folded(pool.people.index.to_series().str.cat(cells, sep="\n", na_rep=""))
