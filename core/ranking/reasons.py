"""From the named features behind a score to a sentence, and to quotations."""

from collections import defaultdict
from itertools import pairwise

import numpy as np
import pandas as pd
import scipy.sparse as sp

from core.pool import Pool
from core.signals import SOURCES, Counts, Signals

_CLAUSES, _TERMS = 3, 3
_WORTH_SAYING = 0.12  # of the strongest clause
_QUOTE_LENGTH = 320


def features(part: str, source: str, rows: np.ndarray, amounts: sp.csr_array, names: Counts) -> pd.DataFrame:
    """The terms of one of `SOURCES` as named features. `amounts` is `rows` by terms, in score units.

    The table has `row`, `part` (a column of `Ranking.parts`), `source`, `term`, `label` and `amount`.
    """
    cells = amounts.tocoo()
    used = cells.data != 0
    terms = cells.col[used]
    table = {"row": rows[cells.row[used]], "part": part, "source": source, "term": names.terms[terms]}
    return pd.DataFrame({**table, "label": names.labels[terms], "amount": cells.data[used].astype(float)})


def strongest(amounts: sp.csr_array, count: int = 8) -> sp.csr_array:
    """Each row's `count` largest cells and its `count` smallest: nobody reads a thousand words' worth."""
    keep = np.ones(amounts.nnz, bool)
    for start, end in pairwise(amounts.indptr):
        if end - start > 2 * count:
            keep[start + np.argsort(amounts.data[start:end], kind="stable")[count:-count]] = False
    starts = np.r_[0, keep.cumsum()][amounts.indptr]
    return sp.csr_array((amounts.data[keep], amounts.indices[keep], starts), shape=amounts.shape)


def statements(part: str, rows: np.ndarray, labels: np.ndarray | str, amounts: np.ndarray) -> pd.DataFrame:
    """Named features that are whole phrases, such as "has more active days than most". Their `source` is ""."""
    table = pd.DataFrame({"row": rows, "part": part, "source": "", "term": "", "label": labels, "amount": amounts})
    return table[table["amount"] != 0]


def remainder(part: str, rows: np.ndarray, label: str, amounts: np.ndarray) -> pd.DataFrame:
    """What keeps a part's features adding up, but is no reason to give anyone. Its `source` is "rest"."""
    return statements(part, rows, label, amounts).assign(source="rest")


def phrase(source: str, labels: list[str]) -> str:
    """For example: writes about “river”, “litter” and “volunteers”."""
    if source not in SOURCES:
        return labels[0]
    *rest, last = (SOURCES[source].term.format(label) for label in labels)
    return SOURCES[source].phrase.format(f"{', '.join(rest)} and {last}" if rest else last)


def why(named: pd.DataFrame, rows: np.ndarray) -> list[str]:
    """For each of these rows, one sentence on what raised the score most."""
    raised = named[(named["amount"] > 0) & (named["source"] != "rest")]
    raised = raised.sort_values("amount", ascending=False, kind="stable")
    raised = raised.assign(clause=raised["source"].where(raised["source"] != "", raised["part"] + " phrases"))
    groups = raised.groupby(["row", "clause"], sort=False)
    strongest = raised.assign(total=groups["amount"].transform("sum")).loc[groups.cumcount() < _TERMS]
    clauses: dict[int, dict[tuple[float, str, str], list[str]]] = defaultdict(lambda: defaultdict(list))
    columns = (strongest[name].tolist() for name in ("row", "total", "clause", "source", "label"))
    for row, total, clause, source, label in zip(*columns, strict=True):
        clauses[row][-total, clause, source].append(label)
    return [_sentence(clauses[row]) for row in rows.tolist()]


def _sentence(clauses: dict[tuple[float, str, str], list[str]]) -> str:
    if not clauses:
        return "Nothing stands out."
    best = sorted(clauses)[:_CLAUSES]
    text = "; ".join(phrase(key[2], clauses[key]) for key in best if key[0] <= _WORTH_SAYING * best[0][0])
    return f"{text[0].upper()}{text[1:]}."


def quotations(pool: Pool, signals: Signals, named: pd.DataFrame, row: int, count: int = 3) -> pd.DataFrame:
    """The person's own posts that hold most of the terms that raised their score; failing that, their latest."""
    theirs = (signals.author == row) & signals.original
    own = np.flatnonzero(theirs)
    # Column by column and by mask: by position, Arrow would first join all posts into one array.
    posts = pd.DataFrame({name: pool.posts[name].array[theirs] for name in ("network", "text", "created_at")})
    posts = posts.assign(text=lambda table: table["text"].fillna("").str.strip())
    raised = named[(named["row"] == row) & (named["amount"] > 0)]
    words = raised[raised["source"] == "posts"].groupby("term")["amount"].sum()
    strength = signals.posts.matrix[own].sign() @ words.reindex(signals.posts.terms, fill_value=0).to_numpy(float)
    for source, mark in (("mentions", "@"), ("hashtags", "#")):
        for tag in raised[raised["source"] == source].nlargest(_TERMS, "amount").itertuples():
            strength += tag.amount * posts["text"].str.contains(mark + tag.term, case=False, regex=False).to_numpy()
    # Long posts hold more of any list of words.
    posts["strength"] = strength / np.sqrt(posts["text"].str.len().clip(lower=_QUOTE_LENGTH))
    posts = posts[(posts["text"] != "") & ((strength > 0) | ~strength.any())]
    best = posts.sort_values(["strength", "created_at", "text"], ascending=False).drop_duplicates("text").head(count)
    long = best["text"].str.len() > _QUOTE_LENGTH
    return best.assign(text=best["text"].mask(long, best["text"].str[:_QUOTE_LENGTH] + "…"))
