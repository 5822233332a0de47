"""Find people by name, or by anything else in their row."""

import numpy as np
import pandas as pd

from core.asks.workspace import Workspace
from core.pool import IDENTIFIERS, Pool
from core.wording import folded


def look_up(workspace: Workspace, query: str) -> np.ndarray:
    """For each person of `workspace.pool`, whether their row holds the query, whatever its case and accents."""
    rows = workspace.quick("searchable", workspace.sheet_key, lambda _: _searchable(workspace.pool))
    wanted = folded(pd.Series([query.strip()])).iloc[0]
    return rows.str.contains(wanted, regex=False).to_numpy()


def _searchable(pool: Pool) -> pd.Series:
    cells = pd.concat([pool.people[["name", "bio", *IDENTIFIERS]], pool.own], axis="columns", ignore_index=True)
    return folded(pool.people.index.to_series().str.cat(cells, sep="\n", na_rep=""))
