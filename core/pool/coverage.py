"""How much is known, and from where."""

import numpy as np
import pandas as pd

from core.pool.tables import NETWORKS, Pool
from core.wording import network_name


def coverage(pool: Pool) -> tuple[pd.DataFrame, int]:
    """A row for each source, and the number of people with evidence from none.

    `people` have evidence from the source; `waiting` have only a handle there; `posts` and `links` count rows.
    """
    people = pool.people
    posts, links = _per_network(pool.posts), _per_network(pool.links)
    known = {
        "Bio": people["bio"].notna(),
        "Education and profile": people[["education", "connections", "profile_sections"]].notna().any(axis=1),
        "Your own columns": pd.DataFrame({c: pool.scored(c) for c in pool.evidence}, people.index).notna().any(axis=1),
        "History": pool.history["person_id"].value_counts(sort=False).set_axis(people.index) > 0,
    }
    rows = {source: {"people": has.sum()} for source, has in known.items()}
    for network in dict.fromkeys([*NETWORKS, *posts, *links]):
        counts = pd.DataFrame({"posts": posts.get(network, 0), "links": links.get(network, 0)}, people.index)
        has = known[network] = counts.any(axis=1)
        waiting = (people[network].notna() & ~has).sum() if network in NETWORKS else 0
        rows[network_name(network)] = {"people": has.sum(), "waiting": waiting, **counts.sum()}
    table = pd.DataFrame(rows).T.fillna(0).astype(int)
    return table[table.any(axis=1)], int((~pd.DataFrame(known).any(axis=1)).sum())


def _per_network(table: pd.DataFrame) -> dict[str, np.ndarray]:
    person, network = table["person_id"].cat, table["network"].cat
    codes, networks = person.codes.to_numpy(), network.codes.to_numpy()
    return {
        name: np.bincount(codes[networks == place], minlength=len(person.categories))
        for place, name in enumerate(network.categories)
    }
