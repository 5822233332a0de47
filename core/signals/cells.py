"""What counts as evidence in one of the user's columns. Most repeat a few texts, so each text is held once."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import scipy.sparse as sp

from core.pool import Pool
from core.pool.tags import all_tags, holds_tags, without_tags
from core.signals.sources import OWN_COLUMNS
from core.signals.tokens import lemmas_of
from core.signals.wordlists import SENSITIVE

_HOUSEHOLD = re.compile(r"(?:\S+ ){1,5}household", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Cells:
    """One column.

    Attributes:
        source: A key of `OWN_COLUMNS`.
        texts: Its different cells.
        codes: Each person's place in `texts`, or -1 for a blank.
    """

    header: str
    source: str
    texts: list[str]
    codes: np.ndarray

    @cached_property
    def counts(self) -> np.ndarray:
        """How many people have each text."""
        return np.bincount(self.codes + 1, minlength=len(self.texts) + 1)[1:]

    def rewritten(self, write: Callable[[str], str]) -> "Cells":
        """The same column with each text written anew. One that becomes empty is a blank."""
        written = list(map(write, self.texts))
        texts = [text for text in dict.fromkeys(written) if text]
        place = {text: code for code, text in enumerate(texts)}
        return replace(self, texts=texts, codes=recoded(self.codes, [place.get(text, -1) for text in written]))

    def first(self, count: int) -> pd.Series:
        """The texts of the first people who have one."""
        return pd.Series([self.texts[code] for code in self.codes[self.codes >= 0][:count].tolist()], dtype="str")

    def filled(self) -> pd.Series:
        """The texts of those who have one, as categories, by row number."""
        rows = np.flatnonzero(self.codes >= 0).astype(np.int32)
        return pd.Series(pd.Categorical.from_codes(self.codes[rows], self.texts, validate=False), rows, copy=False)


def counted_columns(pool: Pool) -> list[Cells]:
    """The columns that count, by source and then by header."""
    return [
        _counted(pool, header, name)
        for name, source in OWN_COLUMNS.items()
        for header in sorted(pool.evidence)
        if pool.evidence[header] == source.factor
    ]


def recoded(codes: np.ndarray, new_codes: Sequence[int] | np.ndarray) -> np.ndarray:
    """Each code's new one. A blank stays a blank."""
    return np.append(new_codes, -1).astype(np.int32)[codes]


def side_by_side(codes: Sequence[np.ndarray], sizes: Sequence[int], people: int) -> sp.csr_array:
    """People by the texts of several columns, given each column's codes and its number of texts."""
    by_person = np.array(codes, np.int32).reshape(len(codes), people).T.copy()
    is_filled = by_person >= 0
    by_person += np.cumsum([0, *sizes], dtype=np.int32)[:-1]
    starts = np.cumulative_sum(is_filled.sum(axis=1), dtype=np.int32, include_initial=True)
    return sp.csr_array((np.ones(starts[-1], np.float32), by_person[is_filled], starts), (people, sum(sizes)))


def sensitive_tags(pool: Pool, column: str) -> list[str]:
    """The tags of one of the user's columns that have a sensitive word in them. None of their words count."""
    tags = all_tags(pool.own[column]) if holds_tags(column) else []
    return [tag for tag in tags if not SENSITIVE.isdisjoint(lemmas_of(re.sub(r"[\W\d_]+", " ", tag)))]


def _counted(pool: Pool, header: str, source: str) -> Cells:
    codes, texts = without_tags(pool.scored(header), sensitive_tags(pool, header)).array.factorize()
    return Cells(header, source, texts.tolist(), codes).rewritten(_evidence_in)


def _evidence_in(cell: str) -> str:
    """A CRM files private people under "Lee Household", and a surname is no evidence."""
    text = cell.strip()
    return "" if _HOUSEHOLD.fullmatch(text) else text
