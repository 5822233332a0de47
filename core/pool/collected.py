"""Which collected rows still stand. The user's own rows are never touched here."""

import numpy as np
import pandas as pd

from core.pool.tables import Pool


def precedence(table: pd.DataFrame) -> np.ndarray:
    """For each row, a number by which an imported row beats a collected one, and a later day an earlier."""
    days = table["collected"].astype("category").cat
    places = days.categories.argsort().argsort()
    return np.where(days.categories == "", len(places), places).astype(np.int32)[days.codes]


def among(table: pd.DataFrame, others: pd.DataFrame) -> np.ndarray:
    """For each row of `table`, whether it was collected and agrees with a row of `others` in all of their columns."""
    found = (table["collected"] != "").to_numpy(copy=True)
    keys = pd.MultiIndex.from_frame(table.loc[found, list(others)])
    found[found] = keys.isin(pd.MultiIndex.from_frame(others))
    return found


def up_to_date(pool: Pool) -> Pool:
    """The pool less collected rows that an account's latest collection has overtaken, as in an old copy added again."""
    accounts = pool.accounts
    if accounts.empty:
        return pool
    opted_out = accounts[accounts["status"] == "opted out"]
    # A failed refresh keeps the date of the evidence before it.
    latest = accounts.loc[accounts["status"].isin(["collected", "failed"]), ["person_id", "network", "date"]]

    def overtaken(table: pd.DataFrame) -> np.ndarray:
        current = among(table, latest.rename(columns={"date": "collected"}))
        return among(table, accounts[["person_id", "network"]]) & ~current

    # The lists that somebody was found in come from a search, which no refresh repeats.
    withdrawn = among(pool.links, opted_out[["person_id", "network"]])
    links = pool.links[~np.where(pool.links["relation"] == "listed_in", withdrawn, overtaken(pool.links))]
    targets = pool.targets
    linked = links.loc[links["target"].isin(targets.loc[targets["collected"] != "", "target"]), ["network", "target"]]
    private = among(targets, opted_out[["network", "handle"]].rename(columns={"handle": "target"}))
    targets = targets[(targets["collected"] == "") | (among(targets, linked) & ~private)]
    return pool.changed(posts=pool.posts[~overtaken(pool.posts)], links=links, targets=targets)
