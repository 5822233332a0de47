"""The user's own columns as evidence: words and ticks become terms, and what a form fills is also kept whole."""

import re

import numpy as np
import pandas as pd
import scipy.sparse as sp

from core.pool import Pool
from core.pool.tags import all_tags, holds_tags, without_tags
from core.signals.counts import Counts, tally
from core.signals.form import FormColumn, as_answers, as_ranks
from core.signals.sources import SOURCES
from core.signals.tokens import content_words, lemmas_of
from core.signals.wordlists import SENSITIVE

_SHORT_ANSWER = 20
_HOUSEHOLD = r"(?i)^(?:\S+ ){1,5}household\s*$"


def sensitive_tags(pool: Pool, column: str) -> list[str]:
    """The tags of one of the user's columns that have a sensitive word in them. None of their words count."""
    tags = all_tags(pool.own[column]) if holds_tags(column) else []
    return [tag for tag in tags if not SENSITIVE.isdisjoint(lemmas_of(re.sub(r"[\W\d_]+", " ", tag)))]


def counted_cells(pool: Pool, column: str) -> pd.Series:
    """What counts as evidence in one of the user's columns, by row number."""
    codes, distinct = pd.factorize(without_tags(pool.scored(column), sensitive_tags(pool, column)))
    texts = pd.Series(distinct, dtype="str").str.strip()
    # A CRM files private people under "Lee Household", and a surname is no evidence.
    texts = texts.mask(texts.str.contains(_HOUSEHOLD) | (texts == ""))
    return pd.Series(texts.array.take(codes, allow_fill=True))


def own_columns(pool: Pool, source: str) -> tuple[Counts, list[FormColumn]]:
    """The terms of one source, and its columns that a form fills. A fixed answer is in both, for searches."""
    nothing = pd.Index([], dtype="str")
    parts = [Counts(sp.csr_array((len(pool.own), 0), dtype=np.float32), nothing, nothing)]
    filled = []
    for column in sorted(name for name, under in pool.evidence.items() if under == SOURCES[source].factor):
        cells = counted_cells(pool, column)
        if found := as_ranks(column, source, cells) or as_answers(column, source, cells):
            filled.append(found)
            if found.ranked:
                continue
        parts += _terms(column, cells)
    terms = nothing.append([part.terms for part in parts])
    labels = nothing.append([part.labels for part in parts])
    return Counts(sp.hstack([part.matrix for part in parts], format="csr"), terms, labels), filled


def _terms(column: str, cells: pd.Series) -> list[Counts]:
    """A column's words, and the answers that have none. Each distinct cell is read once."""
    cell_of, distinct = pd.factorize(cells)
    texts = pd.Series(distinct, dtype="str")
    words = content_words(texts)
    # "Yes", "B" and "18-25" hold no content word, so they count whole.
    answer_of, answers = pd.factorize(texts.str.lower().where(~words.present).str[:_SHORT_ANSWER], sort=True)
    whole = Counts(_holding(answer_of, len(answers)), answers, answers)
    people = _holding(cell_of, len(texts))
    return [
        Counts(people @ part.matrix, part.terms, f"{column}: " + part.labels.astype("str")) for part in (words, whole)
    ]


def _holding(codes: np.ndarray, count: int) -> sp.csr_array:
    """Rows by codes, with nothing in a row whose code is -1."""
    rows = np.flatnonzero(codes >= 0)
    return tally(rows, codes[rows], (len(codes), count))
