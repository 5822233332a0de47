"""The words and ticks in the user's own columns, as terms."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import scipy.sparse as sp

from core.signals.cells import Cells, side_by_side
from core.signals.counts import Counts, one_hot
from core.signals.tokens import content_words

_SHORT_ANSWER = 20


def column_terms(columns: Sequence[Cells], people: int) -> Counts:
    """Each column's words, and its answers that have none. The different cells of all columns are read in one go."""
    if not columns:
        nothing = pd.Index([], dtype="str")
        return Counts(sp.csr_array((people, 0), dtype=np.float32), nothing, nothing)
    sizes = [len(cells.texts) for cells in columns]
    texts = pd.Series([text for cells in columns for text in cells.texts], dtype="str")
    words = content_words(texts)
    # "Yes", "B" and "18-25" hold no content word, so they count whole.
    answer_of, answers = pd.factorize(texts.str.lower().where(~words.present).str[:_SHORT_ANSWER], sort=True)
    found = sp.hstack([words.matrix, one_hot(answer_of, len(answers))], format="coo")
    # A word is a term of its own in each column that has it.
    column_of = np.repeat(np.arange(len(columns)), sizes)
    pairs, term_of = np.unique(column_of[found.row] * found.shape[1] + found.col, return_inverse=True)
    column, word = np.divmod(pairs, max(found.shape[1], 1))
    by_cell = sp.csr_array((found.data, (found.row, term_of.astype(np.int32))), shape=(len(texts), len(pairs)))
    holders = side_by_side([cells.codes for cells in columns], sizes, people)
    headers = pd.Index([cells.header for cells in columns], dtype="str")[column]
    labels = headers + ": " + words.labels.append(answers).astype("str")[word]
    return Counts(holders @ by_cell, words.terms.append(answers).astype("str")[word], labels)
