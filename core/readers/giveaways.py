"""The user's columns and tags that merely repeat who has volunteered, and so would teach a ranking nothing."""

from collections import Counter

import numpy as np
import pandas as pd

from core.pool import Pool
from core.pool.tags import SEPARATOR, has_several_tags, holds_tags, tags_in
from core.readers.roles import VOLUNTEER_TAG

_FEWEST = 5


def telling_tags(pool: Pool) -> dict[str, list[str]]:
    """For each column of tags, those that hardly anyone but volunteers holds."""
    yes, found = pool.people["volunteer"] == "yes", {}
    for header in filter(holds_tags, pool.own):
        hits, holders = _holders(pool.own.loc[yes, header]), _holders(pool.own[header])
        tags = [tag for tag, count in hits.items() if count >= _FEWEST and _tells(count, holders[tag], yes.to_numpy())]
        if tags:
            found[header] = sorted(tags)
    return found


def mirrors(pool: Pool, header: str) -> bool:
    """Whether a column, one of its values, or its merely being filled in, repeats the label.

    Tags that never count are passed over, unless volunteers seldom have others: then the gap would give them away.
    """
    whole, people = pool.own[header], pool.people
    yes = (people["volunteer"] == "yes").to_numpy()
    if people["expertise"].notna().any() and whole.str.lower().equals(people["expertise"].str.lower()):
        return True
    if not _FEWEST <= yes.sum() <= len(yes) - _FEWEST:
        return False
    cells = pool.scored(header) if has_several_tags(whole[yes], 0.1) else whole
    # A few thousand of each are enough to see a mirror, however long the list.
    rows = np.concatenate([side[:: len(side) // 2000 + 1] for side in (np.flatnonzero(yes), np.flatnonzero(~yes))])
    cells, label = cells.iloc[rows].reset_index(drop=True).str.lower(), yes[rows]
    items = cells.dropna().str.split(SEPARATOR, regex=True).explode().astype("str").str.strip()
    marks = [whole.iloc[rows].notna(), cells.notna(), cells.str.contains(VOLUNTEER_TAG)]
    marks.append(pd.to_numeric(cells, errors="coerce") > 0)
    held = [mark.to_numpy().nonzero()[0] for mark in marks]
    held += [np.unique(items.index[items == item]) for item in items.value_counts().index[:30]]
    weight = np.where(label, yes.sum() / label.sum(), (~yes).sum() / (~label).sum())
    for holders in held:
        hits, count = weight[holders] @ label[holders], weight[holders].sum()
        for found, among in ((hits, count), (yes.sum() - hits, len(yes) - count)):
            if found >= 0.4 * yes.sum() and _tells(found, among, yes):
                return True
    return False


def _tells(volunteers: float, among: float, yes: np.ndarray) -> bool:
    """Whether a group is nearly all volunteers, and that is neither chance nor true of the whole list."""
    return volunteers >= 0.95 * among and among < 0.9 * len(yes) and yes.mean() ** volunteers < 1e-4


def _holders(cells: pd.Series) -> Counter[str]:
    holders = Counter[str]()
    for cell, count in cells.value_counts().items():
        for tag in tags_in(cell):
            holders[tag] += count
    return holders
