"""The user's own columns as evidence: words and ticks become terms, and what a form fills is also kept whole."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd
import scipy.sparse as sp

from core.pool import Pool
from core.pool.tags import all_tags, holds_tags, without_tags
from core.signals.counts import Counts, one_hot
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
    worded, filled = {}, []
    for column in sorted(name for name, under in pool.evidence.items() if under == SOURCES[source].factor):
        cells = counted_cells(pool, column)
        found = as_ranks(column, source, cells) or as_answers(column, source, cells)
        if found:
            filled.append(found)
        if not (found and found.ranked):
            worded[column] = cells
    return _terms(worded, len(pool.own)), filled


def _terms(columns: Mapping[str, pd.Series], people: int) -> Counts:
    """Each column's words, and its answers that have none. The distinct cells of all columns are read in one go."""
    if not columns:
        nothing = pd.Index([], dtype="str")
        return Counts(sp.csr_array((people, 0), dtype=np.float32), nothing, nothing)
    cell_of, distinct = zip(*map(pd.factorize, columns.values()), strict=True)
    sizes = [len(cells) for cells in distinct]
    texts = pd.Series(distinct[0].append(list(distinct[1:])), dtype="str")
    words = content_words(texts)
    # "Yes", "B" and "18-25" hold no content word, so they count whole.
    answer_of, answers = pd.factorize(texts.str.lower().where(~words.present).str[:_SHORT_ANSWER], sort=True)
    found = sp.hstack([words.matrix, one_hot(answer_of, len(answers))], format="coo")
    # A word is a term of its own in each column that has it.
    column_of = np.repeat(np.arange(len(columns)), sizes)
    pairs, term_of = np.unique(column_of[found.row] * found.shape[1] + found.col, return_inverse=True)
    column, word = np.divmod(pairs, max(found.shape[1], 1))
    by_cell = sp.csr_array((found.data, (found.row, term_of.astype(np.int32))), shape=(len(texts), len(pairs)))
    holders = sp.hstack([*map(one_hot, cell_of, sizes)], format="csr")
    headers = pd.Index(list(columns), dtype="str")[column]
    labels = headers + ": " + words.labels.append(answers).astype("str")[word]
    return Counts(holders @ by_cell, words.terms.append(answers).astype("str")[word], labels)
