"""The passages behind a match, as they are shown."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from core.signals.sensitive import blanked
from core.wording import shortened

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

    def explain(self, rows: np.ndarray, has_reasons: np.ndarray) -> pd.DataFrame:
        """As `itemise`. A passage is named if it is evidence, or is the nearest of someone with no other reasons.

        Its `term` is the quotation, and its `label` reads: Job title: “Accountant”.
        """
        table = self.table[self.table["row"].isin(rows)]
        clear = table["clear"].to_numpy()
        named = clear | (~table["row"].duplicated().to_numpy() & ~has_reasons[table["row"]])
        quotes, labels = np.full(len(table), "", object), np.full(len(table), _REST, object)
        quotes[named] = self._quotes(table["passage"].to_numpy()[named])
        labels[named] = table["title"].to_numpy(object)[named] + ": “" + quotes[named] + "”"
        labels[named & ~clear] = "no clear match; the nearest is " + labels[named & ~clear]
        lines = {"row": table["row"], "origin": table["source"].astype("str"), "source": np.where(named, "", "rest")}
        return pd.DataFrame({**lines, "term": quotes, "label": labels, "amount": table["amount"]})

    def _quotes(self, passages: np.ndarray) -> list[str]:
        distinct = np.unique(passages)
        texts = self.texts.iloc[distinct].tolist()
        shown = dict(zip(distinct, map(self._shown, texts, self.holds_sensitive[distinct]), strict=True))
        return [shown[passage] for passage in passages]

    def _shown(self, text: str, holds_sensitive: bool) -> str:
        """A work is known by its title, which is its first sentence."""
        text = re.split(r"(?<=\w{3}[.?!])\.? ", text, maxsplit=1)[0].rstrip(".")
        if holds_sensitive:
            text = blanked(text, self.typed)
        return shortened(text, _LONGEST)
