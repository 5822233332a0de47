"""What people did before one date, as arrays."""

import datetime as dt
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import scipy.sparse as sp

from core.signals.counts import binary, tally
from core.signals.sensitive import is_sensitive
from core.signals.tokens import content_words

_EPOCH = dt.date(1970, 1, 1)


def day_number(date: dt.date) -> int:
    return (date - _EPOCH).days


def date_of(day: int) -> dt.date:
    return _EPOCH + dt.timedelta(days=int(day))


@dataclass(frozen=True, eq=False)
class History:
    """The rows before the day `end`, oldest first. Later rows leave no trace, and amounts are not here at all.

    Attributes:
        people: How many there are.
        person, day, kind, detail: For each row: its person's row, its day's number, and its places in `kinds` and
            `details`.
        discreet: For each of `details`, whether it has a sensitive word. It is then neither learned from nor named.
    """

    people: int
    end: int
    person: np.ndarray
    day: np.ndarray
    kind: np.ndarray
    detail: np.ndarray
    kinds: pd.Index
    details: pd.Index
    discreet: np.ndarray

    @classmethod
    def of(cls, rows: pd.DataFrame, date: dt.date) -> "History":
        """From a pool's table. A kind of row that is sensitive in itself is left out."""
        all_kinds = rows["kind"].cat.categories
        rows = rows[(rows["date"] < pd.Timestamp(date)) & ~rows["kind"].isin(all_kinds[_have_sensitive(all_kinds)])]
        kind, kinds = _numbered(rows["kind"])
        detail, details = _numbered(rows["detail"])
        person = rows["person_id"].cat.codes.to_numpy().astype(np.int32)
        day = rows["date"].to_numpy().astype("datetime64[D]").astype(np.int32)
        order = np.lexsort((detail, kind, person, day))
        columns = person[order], day[order], kind[order], detail[order]
        people = len(rows["person_id"].cat.categories)
        return cls(people, day_number(date), *columns, kinds, details, _have_sensitive(details))

    @property
    def date(self) -> dt.date:
        return date_of(self.end)

    @cached_property
    def present(self) -> np.ndarray:
        """Who has any row."""
        return self.who(np.ones(len(self.day), bool))

    def who(self, rows: np.ndarray) -> np.ndarray:
        """Who has any of the rows in this mask."""
        return np.bincount(self.person[rows], minlength=self.people) > 0

    def of_kind(self, *kinds: str) -> np.ndarray:
        """A mask over rows."""
        return self.kinds.isin(kinds)[self.kind]

    def only(self, rows: np.ndarray) -> "History":
        return replace(
            self, person=self.person[rows], day=self.day[rows], kind=self.kind[rows], detail=self.detail[rows]
        )

    def occasions(self, rows: np.ndarray) -> sp.csr_array:
        """People by the occasions of these rows. An occasion is one job or event on one day."""
        rows = rows & ~self.discreet[self.detail]
        occasion, distinct = pd.factorize(self.day[rows].astype(np.int64) * len(self.details) + self.detail[rows])
        return binary(tally(self.person[rows], occasion, (self.people, len(distinct))))


def _numbered(column: pd.Series) -> tuple[np.ndarray, pd.Index]:
    used = column.cat.remove_unused_categories()
    used = used.cat.reorder_categories(used.cat.categories.sort_values())
    return used.cat.codes.to_numpy().astype(np.int32), used.cat.categories


def _have_sensitive(texts: pd.Index) -> np.ndarray:
    words = content_words(pd.Series(texts, dtype="str"))
    return words.matrix @ is_sensitive(words.terms).astype(np.float32) > 0
