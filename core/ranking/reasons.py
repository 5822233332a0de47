"""From the named features behind a score to a sentence."""

import re
import textwrap
from collections import defaultdict
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from core.pool import Pool
from core.pool.identity import grouped
from core.pool.tags import SEPARATOR
from core.signals import SOURCES
from core.signals.search import Match
from core.signals.sources import OWN_COLUMNS
from core.signals.tokens import lemmas_of

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_COLUMNS = {"row": int, "part": object, "source": object, "term": object, "label": object, "amount": float}
FACT, MEASURE = "fact", "measure"
_OWN_WORDS = ("posts", "bio", "hashtags", "answers")
_CLAUSES, _TERMS, _PHRASES = 3, 3, 2
# Shares of the strongest clause: for any other, for someone's own words, and for a fact of their history.
_WORTH_SAYING, _WORTH_QUOTING, _FACT_WORTH_SAYING = 0.12, 0.06, 0.02
_EXCERPT_LENGTH = 80
_Feature = tuple[float, str, str]  # amount, term and label
_Clauses = dict[tuple[str, str], list[_Feature]]  # by source and subject


def named_features(*batches: tuple[ArrayLike, ...]) -> pd.DataFrame:
    """What `Ranking.explain` gives. Each batch holds the columns in order, as arrays or as one value for all.

    The columns are `row`; `part`, a column of `Ranking.parts`; `source`, `term` and `label`; and `amount`, in score
    units. `source` is a key of `SOURCES`; or "" where the label is a whole phrase, such as "posts more than most"; or
    `FACT` where it is a clause by itself; or "rest" for what keeps a part adding up but is no reason to give anyone.
    For a `FACT` or a `MEASURE`, `label` is the same for everyone, and `term` may say it with the person's own figure.
    """
    nothing = (np.zeros(0),) * len(_COLUMNS)
    spread = (np.broadcast_arrays(*map(np.asarray, batch, _COLUMNS.values())) for batch in (nothing, *batches))
    columns = [np.concatenate([array.ravel() for array in column]) for column in zip(*spread, strict=True)]
    return pd.DataFrame({name: column[columns[-1] != 0] for name, column in zip(_COLUMNS, columns, strict=True)})


def phrase(source: str, labels: list[str]) -> str:
    """For example: writes about “river”, “litter” and “volunteers”."""
    if source not in SOURCES:
        return " and ".join(map(unmarked, labels))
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


def wording(source: str, term: str, label: str) -> str:
    """One feature of one person: with their own figure, if it has one."""
    return term if term and source in (FACT, MEASURE) else phrase(source, [label])


def why(named: pd.DataFrame, rows: np.ndarray, pool: Pool) -> list[str]:
    """For each of these rows, one sentence on what raised the score most."""
    people = _by_clause(named)
    matched = grouped((line.row, line) for line in named[named["source"] == "matched"].itertuples())
    sentences = []
    for row in rows.tolist():
        said = _clauses(_worth_saying(people[row]), pool, row)
        unsaid = [line.label for line in matched[row] if not any(unmarked(line.term) in clause for clause in said)]
        text = "; ".join(unsaid + said) or "nothing that is known of them raises their score"
        sentences.append(f"{text[0].upper()}{text[1:]}.")
    return sentences


def _by_clause(named: pd.DataFrame) -> dict[int, _Clauses]:
    """By row, the features that raised the score, the strongest first."""
    raised = named[(named["amount"] > 0) & (named["source"] != "rest")]
    raised = raised.sort_values("amount", ascending=False, kind="stable")
    columns = [raised[name].tolist() for name in ("row", "part", "source", "term", "label", "amount")]
    people: dict[int, _Clauses] = defaultdict(lambda: defaultdict(list))
    for row, part, source, term, label, amount in zip(*columns, strict=True):
        people[row][source, _subject(source, part, label)].append((amount, term, label))
    return people


def _subject(source: str, part: str, label: str) -> str:
    """A clause is on one fact, one source, one of the user's columns, or one factor's measures."""
    if source == FACT:
        return label
    return label.rpartition(": ")[0] if source in OWN_COLUMNS else part


def _worth_saying(clauses: _Clauses) -> _Clauses:
    """The strongest clauses, each with its strongest features. A clause in someone's own words needs less weight."""
    kept = {}
    for key, features in clauses.items():
        most = _TERMS if key[0] in SOURCES else _PHRASES
        kept[key] = [each for each in features[:most] if each[0] >= _WORTH_SAYING * features[0][0]]
    totals = {key: sum(each[0] for each in features) for key, features in kept.items()}
    strongest = max(totals.values(), default=0)
    order = sorted(totals, key=lambda key: (-totals[key], key))
    least = {key: _FACT_WORTH_SAYING if key[0] == FACT else _WORTH_SAYING for key in order}
    said = [key for key in order[:_CLAUSES] if totals[key] >= least[key] * strongest]
    worded = next((key for key in order if key[0] in _OWN_WORDS), None)
    if worded and worded not in said and len(said) < _CLAUSES and totals[worded] >= _WORTH_QUOTING * strongest:
        said.append(worded)
    return {key: kept[key] for key in said}


def _clauses(clauses: _Clauses, pool: Pool, row: int) -> list[str]:
    said = []
    for (source, subject), features in clauses.items():
        if source in OWN_COLUMNS and subject in pool.own:
            said.append(f"{subject}: “{_excerpt(pool.own[subject].iloc[row], [term for _, term, _ in features])}”")
        elif source in SOURCES:
            said.append(phrase(source, [label for _, _, label in features]))
        else:
            both = " and ".join(wording(source, term, label) for _, term, label in features)
            said.append(re.sub(r" your volunteers( and .* your volunteers)$", r"\1", both))
    return said


def _excerpt(cell: str, terms: list[str]) -> str:
    """The items or sentences of one of the user's cells that hold these terms."""
    pieces = [piece.strip(' "') for piece in re.split(rf"{SEPARATOR}|[.!?](?:\s|$)", cell)]
    text = ", ".join(piece for piece in pieces if not set(terms).isdisjoint(lemmas_of(piece))) or cell.strip()
    return textwrap.shorten(text, _EXCERPT_LENGTH, placeholder="…")


def named_in_why(theirs: pd.DataFrame, row: int) -> list[tuple[str, str, float]]:
    """Sources, terms and amounts. What matched the ask counts as much as the strongest."""
    said = _worth_saying(_by_clause(theirs)[row])
    features = [(source, term, amount) for (source, _), some in said.items() for amount, term, _ in some]
    strongest = max((amount for *_, amount in features), default=1.0)
    return features + [("", term, strongest) for term in theirs.loc[theirs["source"] == "matched", "term"]]


def unmarked(text: str) -> str:
    """A post's words on one line, without the Markdown or HTML around them."""
    if not re.search(r"[*_`\[<&\n]|^[#>]+ ", text):
        return text.strip()
    pieces = []
    for block in _markdown().parse(text):
        tokens = block.children or [block]
        pieces += [" " if "break" in token.type else token.content for token in tokens if token.type != "html_inline"]
        pieces.append(" ")
    return " ".join("".join(pieces).split())


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt().disable("html_block")
