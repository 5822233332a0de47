"""One of the user's columns as values to choose among: item by item, whatever the letter case and spacing."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
import pandas as pd
import scipy.sparse as sp

from core.pool.dates import Dates, read_dates
from core.pool.numbers import Scale, read_numbers, scale_of
from core.pool.tags import holds_items
from core.wording import folded

BLANK = "(blank)"
_BETWEEN_ITEMS = r"[;|\n]|:::"
_OR_A_COMMA = rf"{_BETWEEN_ITEMS}|(?<!\d),|,(?!\d)"
_MOST_CHOICES = 1000
_LEGAL_FORM = r"^the |( (inc|ltd|limited|llc|llp|plc|corp|corporation|co|gmbh|ggmbh|ag|e v|ev))+$"  # model-labelled
_FEWEST_WORDS, _MOST_WORDS = 2, 8  # of a name that a longer one may begin with


def value_keys(texts: Iterable[str]) -> pd.Series:
    """One spelling for a value."""
    return folded(pd.Series(texts, dtype="str")).str.replace(r"\s+", " ", regex=True).str.strip('" ')


def _beginnings(name: str) -> list[str]:
    words = name.split()
    return [" ".join(words[:count]) for count in range(_FEWEST_WORDS, min(len(words), _MOST_WORDS + 1))]


class Values:
    """All work is done on the column's distinct cells."""

    def __init__(self, cells: pd.Series) -> None:
        self._cells = cells.str.strip().replace("", None)
        self._codes, distinct = pd.factorize(self._cells.fillna(BLANK))
        self._distinct = pd.Series(distinct, dtype="str")

    @property
    def filled(self) -> np.ndarray:
        return self._cells.notna().to_numpy()

    def among(self, wanted: Iterable[str]) -> np.ndarray:
        """Whose cell is one of these values, or lists one."""
        keys = self._every_reading
        return np.isin(self._codes, keys.index[keys.isin(value_keys(wanted))])

    def containing(self, text: str) -> np.ndarray:
        holds = self._keys.str.contains(value_keys([text])[0], regex=False).to_numpy()
        return holds[self._codes] & self.filled

    @cached_property
    def counts(self) -> pd.Series:
        """How many people have each of the commonest values, under its commonest spelling."""
        items = self._items.assign(people=np.bincount(self._codes)[self._items.index])
        spellings = (
            items.groupby(["key", "text"], sort=False)["people"].sum().sort_values(ascending=False, kind="stable")
        )
        values = (
            spellings.reset_index().groupby("key", sort=False).agg(text=("text", "first"), people=("people", "sum"))
        )
        return values.set_index("text")["people"].nlargest(_MOST_CHOICES)

    @cached_property
    def groups(self) -> sp.csr_array:
        """People by values. Blank cells are in no group, and "Open Data Trust UK" is also in "Open Data Trust"."""
        keys = self._items.loc[self._items["key"] != BLANK, "key"]
        bare = keys.str.replace(r"[^\pL\pN+#]+", " ", regex=True).str.strip().str.replace(_LEGAL_FORM, "", regex=True)
        names = bare.where(bare != "", keys)
        known = set(names.tolist())
        memberships = names.astype(object).map(lambda name: [name, *known.intersection(_beginnings(name))]).explode()
        group, found = pd.factorize(memberships)
        cells = sp.csr_array((np.ones(len(group)), (memberships.index, group)), (len(self._distinct), len(found)))
        return cells.sign()[self._codes]

    @cached_property
    def scale(self) -> Scale | None:
        """Whether the column can be asked for a range."""
        return scale_of(self._cells)

    @cached_property
    def numbers(self) -> pd.Series:
        return read_numbers(self._cells)

    @cached_property
    def dates(self) -> Dates:
        return read_dates(self._cells)

    @cached_property
    def _keys(self) -> pd.Series:
        return value_keys(self._distinct)

    @cached_property
    def _every_reading(self) -> pd.Series:
        """By distinct cell: the whole of it, and its items with and without commas taken to part them."""
        return pd.concat([self._keys, self._split(_BETWEEN_ITEMS)["key"], self._split(_OR_A_COMMA)["key"]])

    @cached_property
    def _items(self) -> pd.DataFrame:
        """Commas part the items of a list of skills, or wherever that gives fewer values. "Lee, Roy & Co" is one."""
        items, by_commas = self._split(_BETWEEN_ITEMS), self._split(_OR_A_COMMA)
        are_lists = holds_items(str(self._cells.name)) or by_commas["key"].nunique() < items["key"].nunique()
        return by_commas if are_lists and self.scale is None else items

    def _split(self, separator: str) -> pd.DataFrame:
        """Each item's `text` and `key`, by distinct cell."""
        is_list = self._distinct.str.contains(r"[;,|\n]|:::")
        listed = self._distinct[is_list].str.split(separator, regex=True).explode().astype("str")
        texts = pd.concat([self._distinct[~is_list], listed.str.strip('" \t\r')])
        items = pd.DataFrame({"text": texts, "key": value_keys(texts)})
        return items[(items["key"] != "") & ~items.set_index("key", append=True).index.duplicated()]
