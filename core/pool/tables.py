"""The pool: the people to rank and the evidence on them, in the one shape that every stage relies on."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from core.pool import handles
from core.pool.history import VOLUNTEERED
from core.pool.tags import all_tags, holds_tags, without_tags

NETWORKS = ("bluesky", "mastodon", "twitter", "facebook", "linkedin")
IDENTIFIERS = ("email", *NETWORKS)
FACTORS = ("demographics", "personal", "activators")
RELATIONS = ("follows", "followed_by", "reposts", "mentions", "hashtag", "likes", "listed_in")
COLUMNS = {
    "people": (
        *("name", "email", "location", "bio", *NETWORKS),
        *("education", "connections", "gender", "relationship_status", "profile_sections"),
        *("volunteer", "expertise", "do_not_contact", "organisation", "phone", "do_not_phone"),
    ),
    "posts": ("person_id", "network", "kind", "text", "created_at", "url"),
    "links": ("person_id", "network", "relation", "target"),
    "targets": ("network", "target", "text"),
    "history": ("person_id", "date", "kind", "detail", "amount"),
}
_PROFILE = ["name", "bio", "organisation"]
ACCOUNT_COLUMNS = ("person_id", "network", "handle", "status", "detail", "source", "date", *_PROFILE)
STOP_DETAILS = ("name", "phone", *IDENTIFIERS)
STOP_COLUMNS = ("person_id", *STOP_DETAILS, "channel", "source", "value")
_HELD = {name: (*COLUMNS[name], "collected") for name in ("posts", "links", "targets")} | {"accounts": ACCOUNT_COLUMNS}
_FEW_VALUES = ("person_id", "network", "kind", "relation", "collected")


@dataclass(frozen=True, eq=False)
class Pool:
    """Clean tables. Build one with `Pool.of`; never change its frames in place.

    Attributes:
        people: One row a person, indexed and sorted by `person_id`. Every column is text, and missing is unknown.
            `volunteer` is "yes" or "no"; `organisation` is "yes"; `connections` is digits; `phone` is as typed;
            `do_not_contact` is "yes" for those barred altogether or by email, `do_not_phone` altogether or by phone;
            `expertise` and `profile_sections` are joined by "; "; handles are lower case, without "@" or link.
            A collected name or organisation flag fills a blank, and a collected bio is one more line of the bio.
        posts: `person_id`, `network` and `kind` are categories, "" where unknown. `created_at` is UTC, without zone.
        links: `person_id`, `network` and `relation` are categories. `target` is lower case, without "@" or "#".
        targets: What a link's target says of itself, one row per network and target.
            Posts, links and targets also have the category `collected`: the day, or "" for a row from the user's files.
        own: The user's sheet as it came, as text, on the index of `people`. It is exported again.
        evidence: The columns of `own` that count towards a score, each with one of the `FACTORS`.
        giveaways: For columns of `own` that hold tags, those that were seen to give the label away.
        accounts: How collection ended for each person and network, and the profile that it found.
        entered: For the people in `accounts`, the name, bio and organisation flag that the user's files gave.
        stops: Why people are barred: who, at which addresses, by which `channel`, and the column or file that is
            its `source`, with the cell's `value`. A row stays when its person leaves the list.
        history: What people did. `person_id`, `kind` and `detail` are categories, `date` is a day, and `amount` is
            hours or money, if known. See `core.pool.history`.
    """

    people: pd.DataFrame
    posts: pd.DataFrame
    links: pd.DataFrame
    targets: pd.DataFrame
    own: pd.DataFrame
    evidence: Mapping[str, str]
    giveaways: Mapping[str, Sequence[str]]
    accounts: pd.DataFrame
    entered: pd.DataFrame
    stops: pd.DataFrame
    history: pd.DataFrame

    @classmethod
    def of(
        cls,
        people: pd.DataFrame,
        posts: pd.DataFrame | None = None,
        links: pd.DataFrame | None = None,
        targets: pd.DataFrame | None = None,
        own: pd.DataFrame | None = None,
        evidence: Mapping[str, str] | None = None,
        giveaways: Mapping[str, Sequence[str]] | None = None,
        accounts: pd.DataFrame | None = None,
        stops: pd.DataFrame | None = None,
        history: pd.DataFrame | None = None,
    ) -> "Pool":
        """Give clean values their types and fill in absent tables and columns.

        `people` and `own` are indexed by unique id. Rows of other tables that belong to anyone else are dropped.
        """
        people = people.set_axis(people.index.astype("str").rename("person_id")).sort_index()
        ids = people.index
        people = people.reindex(columns=COLUMNS["people"]).astype("str")
        accounts = _typed(accounts, "accounts", ids)
        return cls(
            _with_profiles(people, accounts),
            _typed(posts, "posts", ids),
            _typed(links, "links", ids),
            _typed(targets, "targets", ids),
            pd.DataFrame(index=ids) if own is None else own.reindex(ids).astype("str"),
            dict(evidence or {}),
            dict(giveaways or {}),
            accounts,
            people.loc[accounts["person_id"].unique().tolist(), _PROFILE],
            pd.DataFrame(stops).reindex(columns=STOP_COLUMNS).astype("str").drop_duplicates(ignore_index=True),
            _typed(history, "history", ids),
        )

    @property
    def listed(self) -> pd.DataFrame:
        """`people` as the user's files have them, without anything collected."""
        if self.entered.empty:
            return self.people
        people = self.people.copy()
        people.loc[self.entered.index, _PROFILE] = self.entered
        return people

    def tables(self) -> dict[str, pd.DataFrame]:
        """The tables from which `Pool.of` would make this pool again."""
        names = ["own", *_HELD, "stops", "history"]
        return {"people": self.listed, **{name: getattr(self, name) for name in names}}

    def changed(self, **parts: Any) -> "Pool":
        """The same pool with other values for some arguments of `Pool.of`. Base new `people` on `listed`."""
        return Pool.of(**{**self.tables(), "evidence": self.evidence, "giveaways": self.giveaways, **parts})

    def giveaway_tags(self, column: str) -> list[str]:
        """The tags in a column of `own` that speak of volunteering, or are among its `giveaways`."""
        tags = all_tags(self.own[column]) if holds_tags(column) else []
        return [tag for tag in tags if "volunteer" in tag or tag in self.giveaways.get(column, ())]

    def scored(self, column: str) -> pd.Series:
        """A column of `own`, less the tags that give the label away."""
        return without_tags(self.own[column], self.giveaway_tags(column))

    def contacts(self) -> pd.DataFrame:
        """The email and handle columns that hold something which `own` lacks, under headers that `own` leaves free."""
        columns = {}
        for column in IDENTIFIERS:
            if self._own_lacks(column):
                header = column
                while header in self.own:
                    header += " address"
                columns[header] = self.people[column]
        return pd.DataFrame(columns, self.people.index)

    def _own_lacks(self, column: str) -> bool:
        """Whether somebody's email or handle is in no cell of their row. Nearly all are in one as they are."""
        unseen = self.people[column].dropna()
        for header in self.own:
            if unseen.empty:
                return False
            unseen = unseen[self.own[header].reindex(unseen.index).str.lower() != unseen]
        rows = self.own.loc[unseen.index].fillna("").itertuples(index=False)
        return any(not _holds(row, column, value) for row, value in zip(rows, unseen, strict=True))

    def without(self, ids: Collection[str]) -> "Pool":
        """The same pool less these people and all their rows."""
        gone = self.people.index.isin(ids)
        if not gone.any():
            return self
        return self.changed(people=self.listed[~gone])

    @property
    def barred(self) -> np.ndarray:
        """For each person, whether they must not be contacted at all, or not by email, which is the usual way."""
        return (self.people["do_not_contact"] == "yes").to_numpy()

    @property
    def has_volunteered(self) -> np.ndarray:
        """For each person, whether the list or their history says so."""
        shifts = self.history.loc[self.history["kind"] == VOLUNTEERED, "person_id"]
        return (self.people["volunteer"] == "yes").to_numpy() | (shifts.value_counts(sort=False).to_numpy() > 0)

    def contactable(self) -> "Pool":
        """The same pool less everyone who is `barred`."""
        return self.without(self.people.index[self.barred])

    def sheet(self) -> "Pool":
        """The people and their history: all that is needed of a large pool once its signals are built."""
        return Pool.of(
            self.people, own=self.own, evidence=self.evidence, giveaways=self.giveaways, history=self.history
        )

    def with_history(self, rows: pd.DataFrame) -> "Pool":
        """The same pool with these rows as its history."""
        return replace(self, history=_typed(rows, "history", self.people.index))

    def labelled(self, **labels: pd.Series) -> "Pool":
        """The same evidence with other `volunteer`, `expertise`, `do_not_contact` or `do_not_phone` columns."""
        return replace(self, people=self.people.assign(**labels).astype("str"))


def differing(one: pd.Series, other: pd.Series) -> np.ndarray:
    """For each row of two columns of text in the same order, whether they differ. A blank is a missing value."""
    if one.array.equals(other.array):
        return np.zeros(len(one), bool)
    return np.asarray(one.fillna("").array != other.fillna("").array)


def _holds(cells: Sequence[str], column: str, value: str) -> bool:
    if column == "email":
        return any(value in cell.lower() for cell in cells)
    stem = value.partition("@")[0].removesuffix(".bsky.social")
    return any(stem in cell.lower() and handles.parse(cell, column) == value for cell in cells)


def _with_profiles(people: pd.DataFrame, accounts: pd.DataFrame) -> pd.DataFrame:
    for _, rows in accounts.groupby(accounts["network"].astype("str")):
        found = rows.set_index(rows["person_id"].astype("str"))[_PROFILE].reindex(people.index)
        bios = people["bio"]
        pairs = zip(bios.fillna("").tolist(), found["bio"].fillna("").tolist(), strict=True)
        is_more = np.array([line not in bio.splitlines() for bio, line in pairs], bool)
        people = people.assign(bio=(bios + "\n" + found["bio"].where(is_more)).fillna(bios))
        people = people.assign(**{column: people[column].fillna(found[column]) for column in _PROFILE})
    return people


def _typed(table: pd.DataFrame | None, name: str, ids: pd.Index) -> pd.DataFrame:
    table = pd.DataFrame() if table is None else table.reset_index(drop=True)
    columns = {}
    for column in _HELD.get(name) or COLUMNS[name]:
        if column in _FEW_VALUES or (name, column) == ("history", "detail"):
            columns[column] = _category(table, column)
        elif column == "amount":
            columns[column] = pd.Series(table.get(column), table.index, float)
        elif (name, column) in (("posts", "created_at"), ("history", "date")):
            columns[column] = pd.Series(table.get(column, pd.NaT), table.index, "datetime64[us]")
        else:
            columns[column] = pd.Series(table.get(column), table.index, "str")
    typed = pd.DataFrame(columns, copy=False)
    if "person_id" in typed:
        typed["person_id"] = _row_numbers(typed["person_id"].array, ids)
        if typed["person_id"].hasnans:
            typed = typed.dropna(subset="person_id", ignore_index=True)
    if name == "history":  # a word that only an erased person's rows had must not stay behind
        typed = typed.assign(**{column: typed[column].cat.remove_unused_categories() for column in ("kind", "detail")})
    return typed


def _row_numbers(people: pd.Categorical, ids: pd.Index) -> pd.Categorical:
    """The same people, with codes that are row numbers in `ids`. Anybody else is missing.

    `from_codes` makes the codes wide enough for any row, which `set_categories` does not do where there were none.
    """
    codes = people.codes
    if len(codes) and not people.categories.equals(ids):
        codes = ids.get_indexer(people.categories)[codes]
    return pd.Categorical.from_codes(codes, ids, validate=False)


def _category(table: pd.DataFrame, column: str) -> pd.Series:
    if column not in table or (column == "person_id" and table.empty):
        blank = pd.Categorical.from_codes(np.zeros(len(table), np.int8), pd.Index([""], dtype="str"), validate=False)
        return pd.Series(blank, table.index, copy=False)
    values = table[column].astype("category")
    if values.cat.categories.dtype != "str":
        values = values.cat.rename_categories(values.cat.categories.astype("str"))
    if values.hasnans:
        values = values.cat.set_categories(values.cat.categories.union([""])).fillna("")
    return values
