"""The passages of a person's own posts that bear out the reason given for them."""

import re

import numpy as np
import pandas as pd

from core.pool import Pool
from core.ranking.reasons import named_in_why, unmarked
from core.signals import SOURCES, Signals
from core.signals.tokens import lemmas_of

_QUOTE_LENGTH = 320


def quotations(pool: Pool, signals: Signals, named: pd.DataFrame, row: int, count: int = 3) -> pd.DataFrame:
    """Passages of the person's own posts that hold the words, tags or passages that their `why` names."""
    theirs = (signals.author == row) & signals.original
    own = np.flatnonzero(theirs)
    span = slice(own[0], own[-1] + 1) if len(own) else slice(0)
    # Column by column and by mask: by position, Arrow would first join all posts into one array.
    posts = pd.DataFrame(
        {name: pool.posts[name].array[span][theirs[span]] for name in ("network", "kind", "text", "created_at")}
    )
    texts = posts["text"].fillna("")
    strength = np.zeros(len(posts))
    lemmas, spelt = set(), []
    for source, term, amount in named_in_why(named[named["row"] == row], row):
        if source == "posts":
            lemmas.add(term)
            strength += amount * (signals.posts.matrix[own] @ (signals.posts.terms == term) > 0)
        elif sought := _as_written(source, term):
            spelt.append(sought.lower())
            strength += amount * texts.str.contains(sought, case=False, regex=False).to_numpy(bool)
    # Long posts hold more of any list of words.
    posts["strength"] = strength / np.sqrt(texts.str.len().clip(lower=_QUOTE_LENGTH))
    best = posts[strength > 0].sort_values(["strength", "created_at", "text"], ascending=False)
    best = best.drop_duplicates("text").head(count)
    return best.assign(text=[_passage(text, lemmas, spelt) for text in best["text"]])


def _as_written(source: str, term: str) -> str:
    """What to look for in a post: an @account, a #hashtag, or the longest unbroken piece of a quoted passage."""
    if source in ("mentions", "hashtags"):
        return SOURCES[source].term.format(term)
    return max(term.split("…"), key=len) if source == "" else ""


def _passage(text: str, lemmas: set[str], spelt: list[str]) -> str:
    """A long post is quoted from the sentence that holds most of what was sought."""
    text = unmarked(text)
    if len(text) <= _QUOTE_LENGTH:
        return text
    sentences = re.split(r"(?<=[.!?]) ", text)
    found = [len(lemmas.intersection(lemmas_of(each))) + sum(map(each.lower().count, spelt)) for each in sentences]
    start = int(np.argmax(found))
    rest = " ".join(sentences[start:])
    shown = rest if len(rest) <= _QUOTE_LENGTH else rest[:_QUOTE_LENGTH].rsplit(" ", 1)[0] + "…"
    return f"…{shown}" if start else shown
