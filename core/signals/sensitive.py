"""Words on religion, politics, health, ethnicity, sexuality and the like, which decide nothing unless typed."""

import re
from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache

import numpy as np
import pandas as pd
import scipy.sparse as sp

from core.signals.counts import Counts
from core.signals.tokens import lemmas_of
from core.signals.wordlists import SENSITIVE


def is_sensitive(terms: pd.Index, typed: Collection[str] = ()) -> np.ndarray:
    """For each lemma or name, whether it is a sensitive word other than the typed ones."""
    return terms.isin(list(SENSITIVE.difference(typed)))


@lru_cache(2**16)
def sensitive_in(word: str) -> frozenset[str]:
    """The sensitive lemmas in one word as it is spelt, be it a plural or a hashtag."""
    return SENSITIVE.intersection([*lemmas_of(word), word.lower()])


def blanked(text: str, typed: Collection[str] = (), blank: str = "…") -> str:
    """The text with `blank` for each sensitive word that was not typed."""
    return re.sub(r"#?[^\W\d_]+", lambda word: blank if sensitive_in(word[0]).difference(typed) else word[0], text)


def set_apart(counts: Counts) -> tuple[Counts, Counts]:
    """The counts without their sensitive words, and those words alone. Both keep every column."""
    matrix = counts.matrix
    sensitive = is_sensitive(counts.terms)[matrix.indices]
    cells = np.flatnonzero(sensitive)
    starts = np.searchsorted(cells, matrix.indptr).astype(matrix.indptr.dtype)
    taken = sp.csr_array((matrix.data[cells], matrix.indices[cells], starts), matrix.shape)
    if len(cells):
        left = matrix.data[~sensitive], matrix.indices[~sensitive], matrix.indptr - starts
        counts = replace(counts, matrix=sp.csr_array(left, matrix.shape))
    return counts, replace(counts, matrix=taken)
