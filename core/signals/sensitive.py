"""Words on religion, politics, health, ethnicity, sexuality and the like, which decide nothing unless typed."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd
import scipy.sparse as sp

from core.signals.counts import Counts
from core.signals.wordlists import SENSITIVE


def is_sensitive(terms: pd.Index, typed: Collection[str] = ()) -> np.ndarray:
    """For each lemma or name, whether it is a sensitive word other than the typed ones."""
    return terms.isin(list(SENSITIVE.difference(typed)))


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
