"""Which field a word belongs to: “nurse” is no synonym of “healthcare”, but both are found among the same words.

The fields are Empath's categories, each placed in the space of `Meanings` by its name and its members.
"""

from functools import cache

import numpy as np
import pandas as pd
import scipy.sparse as sp

from core.signals.counts import inverse, tally
from core.signals.embedding import Meanings

_PULL = 0.6  # how far a word is moved towards its fields
_NEIGHBOURS = 30


def in_their_fields(words: pd.Index) -> Meanings:
    """The words' meanings, each moved towards the fields that list it."""
    listed, _, membership, centres = _fields()
    meanings, place = Meanings(words.tolist()), listed.get_indexer(words)
    meanings.vectors[place >= 0] += _PULL * _unit(membership[place[place >= 0]] @ centres)
    meanings.vectors = _unit(meanings.vectors)
    return meanings


def broadened(directions: np.ndarray) -> np.ndarray:
    """Each row moved halfway to its nearest listed words, which evens out the accidents of one word's spelling."""
    vectors, directions = _fields()[1], _unit(directions)
    cosines = directions @ vectors.T
    nearest = np.argpartition(cosines, -_NEIGHBOURS)[:, -_NEIGHBOURS:]
    around = np.einsum("ij,ijk->ik", np.take_along_axis(cosines, nearest, 1), vectors[nearest])
    return _unit(directions + _unit(around))


@cache
def _fields() -> tuple[pd.Index, np.ndarray, sp.csr_array, np.ndarray]:
    """The listed words, their vectors, words by fields, and the fields' vectors."""
    from empath import Empath

    pairs = pd.Series(Empath().cats).explode().str.replace("_", " ")
    (word, words), (field, names) = pd.factorize(pairs), pd.factorize(pairs.index.str.replace("_", " "))
    vectors, membership = Meanings(words.tolist()).vectors, tally(word, field, (len(words), len(names)))
    return words, vectors, membership, _unit(_unit(membership.T @ vectors) + Meanings(names.tolist()).vectors)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors * inverse(np.linalg.norm(vectors, axis=1, keepdims=True))
