"""From the named features behind a score to a sentence, and to quotations."""

import re
import textwrap
from collections import defaultdict

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from core.pool import Pool
from core.signals import SOURCES, Signals
from core.signals.build import OWN_COLUMNS
from core.signals.search import Match
from core.signals.tokens import lemmas_of

_COLUMNS = {"row": int, "part": object, "source": object, "term": object, "label": object, "amount": float}
FACT = "fact"
_CLAUSES, _TERMS = 3, 3
_WORTH_SAYING, _FACT_WORTH_SAYING = 0.12, 0.02  # of the strongest clause
_QUOTE_LENGTH, _EXCERPT_LENGTH = 320, 80
_Feature = tuple[float, str, str]  # amount, term and label


def named_features(*batches: tuple[ArrayLike, ...]) -> pd.DataFrame:
    """What `Ranking.explain` gives. Each batch holds the columns in order, as arrays or as one value for all.

    The columns are `row`; `part`, a column of `Ranking.parts`; `source`, `term` and `label`; and `amount`, in score
    units. `source` is a key of `SOURCES`; or "" where the label is a whole phrase, such as "posts more than most"; or
    `FACT` where it is a clause by itself; or "rest" for what keeps a part adding up but is no reason to give anyone.
    """
    nothing = (np.zeros(0),) * len(_COLUMNS)
    spread = (np.broadcast_arrays(*map(np.asarray, batch, _COLUMNS.values())) for batch in (nothing, *batches))
    columns = [np.concatenate([array.ravel() for array in column]) for column in zip(*spread, strict=True)]
    return pd.DataFrame({name: column[columns[-1] != 0] for name, column in zip(_COLUMNS, columns, strict=True)})


def phrase(source: str, labels: list[str]) -> str:
    """For example: writes about “river”, “litter” and “volunteers”."""
    if source not in SOURCES:
        return " and ".join(labels[:2])
    *rest, last = (SOURCES[source].term.format(label) for label in labels)
    return SOURCES[source].phrase.format(f"{', '.join(rest)} and {last}" if rest else last)


def what_matched(match: Match, lines: pd.DataFrame) -> pd.DataFrame:
    """Of the lines that explain a match, each found person's strongest, to be said however little it counts.

    Its `source` is "matched" and its amount is 0.
    """
    named = lines[(lines["source"] != "rest") & match.found[lines["row"]]]
    best = named.sort_values("amount", ascending=False, kind="stable").drop_duplicates("row")
    labels = [phrase(source, [label]) for source, label in zip(best["source"], best["label"], strict=True)]
    return best.assign(source="matched", term=best["label"], label=labels, amount=0.0)


def why(named: pd.DataFrame, rows: np.ndarray, pool: Pool) -> list[str]:
    """For each of these rows, one sentence on what raised the score most."""
    raised = named[(named["amount"] > 0) & (named["source"] != "rest")]
    raised = raised.sort_values("amount", ascending=False, kind="stable")
    columns = [raised[name].tolist() for name in ("row", "part", "source", "term", "label", "amount")]
    people: dict[int, dict[tuple[str, str], list[_Feature]]] = defaultdict(lambda: defaultdict(list))
    for row, part, source, term, label, amount in zip(*columns, strict=True):
        people[row][source, _subject(source, part, label)].append((amount, term, label))
    matched = {line.row: line for line in named[named["source"] == "matched"].itertuples()}
    sentences = []
    for row in rows.tolist():
        said = _clauses(people[row], pool, row)
        if row in matched and not any(matched[row].term in clause for clause in said):
            said.insert(0, matched[row].label)
        text = "; ".join(said) or "nothing that is known of them raises their score"
        sentences.append(f"{text[0].upper()}{text[1:]}.")
    return sentences


def _subject(source: str, part: str, label: str) -> str:
    """A clause is on one fact, one source, one of the user's columns, or one factor's measures."""
    if source == FACT:
        return label
    return label.rpartition(": ")[0] if source in OWN_COLUMNS else part


def _clauses(clauses: dict[tuple[str, str], list[_Feature]], pool: Pool, row: int) -> list[str]:
    totals = {key: sum(each[0] for each in features[: _TERMS if key[0] else 2]) for key, features in clauses.items()}
    said = []
    for source, subject in sorted(totals, key=lambda key: (-totals[key], key))[:_CLAUSES]:
        features = clauses[source, subject]
        if totals[source, subject] < (_FACT_WORTH_SAYING if source == FACT else _WORTH_SAYING) * max(totals.values()):
            continue
        features = [each for each in features[:_TERMS] if each[0] >= _WORTH_SAYING * features[0][0]]
        if source in OWN_COLUMNS and subject in pool.own:
            said.append(f"{subject}: “{_excerpt(pool.own[subject].iloc[row], [term for _, term, _ in features])}”")
        else:
            said.append(phrase(source, [label for _, _, label in features]))
    return said


def _excerpt(cell: str, terms: list[str]) -> str:
    """The items or sentences of one of the user's cells that hold these terms."""
    pieces = [piece.strip(' "') for piece in re.split(r"[;,|\n]|:::|[.!?](?:\s|$)", cell)]
    text = ", ".join(piece for piece in pieces if not set(terms).isdisjoint(lemmas_of(piece))) or cell.strip()
    return textwrap.shorten(text, _EXCERPT_LENGTH, placeholder="…")


def quotations(pool: Pool, signals: Signals, named: pd.DataFrame, row: int, count: int = 3) -> pd.DataFrame:
    """The person's own posts that hold most of the terms that raised their score; failing that, their latest."""
    theirs = (signals.author == row) & signals.original
    own = np.flatnonzero(theirs)
    span = slice(own[0], own[-1] + 1) if len(own) else slice(0)
    # Column by column and by mask: by position, Arrow would first join all posts into one array.
    posts = pd.DataFrame(
        {name: pool.posts[name].array[span][theirs[span]] for name in ("network", "kind", "text", "created_at")}
    )
    posts = posts.assign(text=lambda table: table["text"].fillna("").str.strip())
    raised = named[(named["row"] == row) & (named["amount"] > 0)]
    words = raised[raised["source"] == "posts"].groupby("term")["amount"].sum()
    worth = np.zeros(len(signals.posts.terms))
    worth[signals.posts.terms.get_indexer(words.index)] = words
    strength = signals.posts.matrix[own].sign() @ worth
    for source, mark in (("mentions", "@"), ("hashtags", "#")):
        for tag in raised[raised["source"] == source].nlargest(_TERMS, "amount").itertuples():
            strength += tag.amount * posts["text"].str.contains(mark + tag.term, case=False, regex=False).to_numpy()
    for passage in raised[(raised["source"] == "") & (raised["term"] != "")].itertuples():
        words_quoted = max(passage.term.split("…"), key=len)
        strength += passage.amount * posts["text"].str.contains(words_quoted, regex=False).to_numpy()
    # Long posts hold more of any list of words.
    posts["strength"] = strength / np.sqrt(posts["text"].str.len().clip(lower=_QUOTE_LENGTH))
    posts = posts[(posts["text"] != "") & ((strength > 0) | ~strength.any())]
    best = posts.sort_values(["strength", "created_at", "text"], ascending=False).drop_duplicates("text").head(count)
    long = best["text"].str.len() > _QUOTE_LENGTH
    return best.assign(text=best["text"].mask(long, best["text"].str[:_QUOTE_LENGTH] + "…"))
