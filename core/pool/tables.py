"""The pool: the people to rank and the evidence on them, in the one shape that every stage relies on."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

import pandas as pd

NETWORKS = ("bluesky", "mastodon", "twitter", "facebook", "linkedin")
RELATIONS = ("follows", "followed_by", "reposts", "mentions", "hashtag", "likes", "listed_in")
COLUMNS = {
    "people": (
        *("name", "email", "location", "bio", *NETWORKS),
        *("education", "connections", "gender", "relationship_status", "profile_sections"),
        *("volunteer", "expertise", "do_not_contact", "organisation"),
    ),
    "posts": ("person_id", "network", "kind", "text", "created_at", "url"),
    "links": ("person_id", "network", "relation", "target"),
    "targets": ("network", "target", "text"),
}
_FEW_VALUES = ("person_id", "network", "kind", "relation")


@dataclass(frozen=True, eq=False)
class Pool:
    """Clean tables. Build one with `Pool.of`; never change its frames in place.

    Attributes:
        people: One row a person, indexed and sorted by `person_id`. Every column is text, and missing is unknown.
            `volunteer` is "yes" or "no"; `do_not_contact` and `organisation` are "yes"; `connections` is digits;
            `expertise` and `profile_sections` are joined by "; "; handles are lower case, without "@" or link.
        posts: `person_id`, `network` and `kind` are categories, "" where unknown. `created_at` is UTC, without zone.
        links: `person_id`, `network` and `relation` are categories. `target` is lower case, without "@" or "#".
        targets: What a link's target says of itself, one row per network and target.
        own: The user's sheet as it came, as text, on the index of `people`. It is exported again.
        evidence: The columns of `own` that count towards a score, each with its factor:
            "demographics", "personal" or "activators".
    """

    people: pd.DataFrame
    posts: pd.DataFrame
    links: pd.DataFrame
    targets: pd.DataFrame
    own: pd.DataFrame
    evidence: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        people: pd.DataFrame,
        posts: pd.DataFrame | None = None,
        links: pd.DataFrame | None = None,
        targets: pd.DataFrame | None = None,
        own: pd.DataFrame | None = None,
        evidence: Mapping[str, str] | None = None,
    ) -> "Pool":
        """Give clean values their types and fill in absent tables and columns.

        `people` and `own` are indexed by unique id. Posts and links of anyone else are dropped.
        """
        people = people.set_axis(people.index.astype("str").rename("person_id")).sort_index()
        ids = people.index
        return cls(
            people.reindex(columns=COLUMNS["people"]).astype("str"),
            _typed(posts, "posts", ids),
            _typed(links, "links", ids),
            _typed(targets, "targets", ids),
            pd.DataFrame(index=ids) if own is None else own.reindex(ids).astype("str"),
            dict(evidence or {}),
        )

    def without(self, ids: Collection[str]) -> "Pool":
        """The same pool less these people and all their rows."""
        gone = self.people.index.isin(ids)
        if not gone.any():
            return self
        return Pool.of(self.people[~gone], self.posts, self.links, self.targets, self.own, self.evidence)

    def contactable(self) -> "Pool":
        """The same pool less everyone marked do not contact."""
        return self.without(self.people.index[self.people["do_not_contact"] == "yes"])

    def sheet(self) -> "Pool":
        """The people alone: all that is needed of a large pool once its signals are built."""
        return Pool.of(self.people, own=self.own, evidence=self.evidence)

    def labelled(self, **labels: pd.Series) -> "Pool":
        """The same evidence with other `volunteer`, `expertise` or `do_not_contact` columns."""
        return replace(self, people=self.people.assign(**labels).astype("str"))


def _typed(table: pd.DataFrame | None, name: str, ids: pd.Index) -> pd.DataFrame:
    table = pd.DataFrame() if table is None else table.reset_index(drop=True)
    columns = {}
    for column in COLUMNS[name]:
        if column in _FEW_VALUES:
            columns[column] = _category(table, column)
        elif column == "created_at":
            columns[column] = pd.Series(table.get(column, pd.NaT), table.index, "datetime64[us]")
        else:
            columns[column] = pd.Series(table.get(column), table.index, "str")
    typed = pd.DataFrame(columns, copy=False)
    if "person_id" in typed:
        # The codes of this column are then row numbers in `people`.
        typed["person_id"] = typed["person_id"].cat.set_categories(ids)
        if typed["person_id"].hasnans:
            typed = typed.dropna(subset="person_id", ignore_index=True)
    return typed


def _category(table: pd.DataFrame, column: str) -> pd.Series:
    if column not in table:
        return pd.Series("", table.index, pd.CategoricalDtype(pd.Index([""], dtype="str")))
    values = table[column].astype("category")
    values = values.cat.rename_categories(values.cat.categories.astype("str"))
    if values.hasnans:
        values = values.cat.set_categories(values.cat.categories.union([""])).fillna("")
    return values
