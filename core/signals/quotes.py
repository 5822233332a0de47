"""The passages behind a match, as they are shown."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from core.signals.sensitive import blanked

_LONGEST = 140  # characters
_REST = "Likeness of their other words"


@dataclass(frozen=True, eq=False)
class Quotes:
    """Each person's best passages.

    Attributes:
        table: By person and then best first: `row`, `source`, `title`, `passage` (a place in `texts`), `amount`, and
            `clear`, which says whether it is evidence.
        holds_sensitive: For each of `texts`, whether it has a word that is shown only if it is among the `typed`.
    """

    table: pd.DataFrame
    texts: pd.Series
    holds_sensitive: np.ndarray
    typed: Collection[str]

    def scaled(self, factors: np.ndarray) -> "Quotes":
        """Each person's amounts multiplied by their factor."""
        return replace(self, table=self.table.assign(amount=self.table["amount"] * factors[self.table["row"]]))

    def explain(self, rows: np.ndarray, found: np.ndarray) -> pd.DataFrame:
        """As `itemise`. A passage is named if it is evidence, or is the nearest of someone who was not `found`."""
        table = self.table[self.table["row"].isin(rows)]
        clear = table["clear"].to_numpy()
        named = clear | (~table["row"].duplicated().to_numpy() & ~found[table["row"]])
        labels = np.full(len(table), _REST, object)
        labels[named] = self._labels(table[named])
        labels[named & ~clear] = "no clear match; the nearest is " + labels[named & ~clear]
        lines = {"row": table["row"], "origin": table["source"].astype("str"), "source": np.where(named, "", "rest")}
        return pd.DataFrame({**lines, "term": "", "label": labels, "amount": table["amount"]})

    def _labels(self, table: pd.DataFrame) -> list[str]:
        """For example: Job title: “Accountant”."""
        passages = table["passage"].unique()
        texts = zip(self.texts.iloc[passages].tolist(), self.holds_sensitive[passages], strict=True)
        shown = dict(zip(passages, (self._shown(text, sensitive) for text, sensitive in texts), strict=True))
        return [f"{title}: “{shown[passage]}”" for title, passage in zip(table["title"], table["passage"], strict=True)]

    def _shown(self, text: str, holds_sensitive: bool) -> str:
        """A work is known by its title, which is its first sentence."""
        text = re.split(r"(?<=\w{3}[.?!])\.? ", text, maxsplit=1)[0].rstrip(".")
        if holds_sensitive:
            text = blanked(text, self.typed)
        return text if len(text) <= _LONGEST else text[: _LONGEST - 1].rstrip() + "…"
