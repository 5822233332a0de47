"""Which collected rows still stand. The user's own rows are never touched here."""

import numpy as np
import pandas as pd

from core.pool.tables import NETWORKS, Pool

_ACCOUNT = ["person_id", "network"]


def precedence(table: pd.DataFrame) -> np.ndarray:
    """For each row, a number by which an imported row beats a collected one, and a later day an earlier."""
    days = table["collected"].astype("category").cat
    places = days.categories.argsort().argsort()
    return np.where(days.categories == "", len(places), places).astype(np.int32)[days.codes]


def agrees(table: pd.DataFrame, others: pd.DataFrame) -> np.ndarray:
    """For each row of `table`, whether it agrees with a row of `others` in all of their columns."""
    return pd.MultiIndex.from_frame(table[list(others)]).isin(pd.MultiIndex.from_frame(others))


def among(table: pd.DataFrame, others: pd.DataFrame) -> np.ndarray:
    """For each row of `table`, whether it was collected and `agrees` with a row of `others`."""
    found = (table["collected"] != "").to_numpy(copy=True)
    found[found] = agrees(table.loc[found, list(others)], others)
    return found


def up_to_date(pool: Pool) -> Pool:
    """The pool less what was collected and no longer stands. Call it after anything that can change a handle.

    That is all that came from a handle which the person no longer has, and whatever an account's latest collection
    has overtaken, as in an old copy added again.
    """
    if pool.accounts.empty and (pool.links["collected"] == "").all():
        return pool
    handles = pool.people.reset_index().melt("person_id", list(NETWORKS), "network", "handle").dropna()
    is_theirs = agrees(pool.accounts, handles)
    accounts = pool.accounts[is_theirs]
    strangers = pool.accounts.loc[~is_theirs, _ACCOUNT]
    opted_out = accounts[accounts["status"] == "opted out"]
    # A refresh that was refused or failed keeps the date of the evidence before it.
    latest = accounts.loc[~accounts["status"].isin(["opted out", "not found"]), [*_ACCOUNT, "date"]]
    latest = latest.rename(columns={"date": "collected"})

    def overtaken(table: pd.DataFrame) -> np.ndarray:
        return among(table, pool.accounts[_ACCOUNT]) & ~among(table, latest)

    # The lists that somebody was found in come from a search, which no refresh repeats.
    links = pool.links
    has_no_handle = (links["collected"] != "") & ~among(links, handles[_ACCOUNT])
    withdrawn = has_no_handle | among(links, strangers) | among(links, opted_out[_ACCOUNT])
    links = links[~np.where(links["relation"] == "listed_in", withdrawn, overtaken(links))]
    posts = pool.posts[~overtaken(pool.posts)]
    return pool.changed(accounts=accounts, posts=posts, links=links, targets=_linked(pool.targets, links, opted_out))


def _linked(targets: pd.DataFrame, links: pd.DataFrame, opted_out: pd.DataFrame) -> pd.DataFrame:
    """`targets` less the collected bios that no link points to, and those of accounts that have opted out."""
    is_collected = targets["collected"] != ""
    linked = links.loc[links["target"].isin(targets.loc[is_collected, "target"]), ["network", "target"]]
    private = among(targets, opted_out[["network", "handle"]].rename(columns={"handle": "target"}))
    return targets[~is_collected | (among(targets, linked) & ~private)]
