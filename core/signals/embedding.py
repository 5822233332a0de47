"""What words mean, from the static token vectors that the wordllama package ships. Nothing is downloaded.

Its two files are read directly: wordllama's own loader fails on tokenizers 1, and importing it turns on logging.
"""

from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse as sp

from core.signals.counts import inverse


class Meanings:
    """Unit vectors for some words or phrases: each is the direction of the sum of its tokens."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.tokens = _tokens(texts)
        self.vectors = self.tokens @ _model()[1]
        self.lengths = np.sqrt(np.einsum("ij,ij->i", self.vectors, self.vectors))
        self.vectors *= inverse(self.lengths)[:, None]

    def likeness(self, query: "Meanings") -> tuple[np.ndarray, np.ndarray]:
        """Each text's cosine with the whole query, and whether that figure can be taken on trust.

        A word made of several tokens resembles any other with one of them: “sanitation” is near “sanity” and “san”.
        """
        direction = query.lengths @ query.vectors
        whole = np.diff(self.tokens.indptr) == 1
        return self.vectors @ (direction / np.linalg.norm(direction)), whole & ~self.overlap(query)

    def overlap(self, query: "Meanings") -> np.ndarray:
        """Whether each text has a token of the query."""
        return self.tokens @ (query.tokens.sum(axis=0) > 0).astype(np.float32) > 0


def _tokens(texts: Sequence[str]) -> sp.csr_array:
    tokenizer, table = _model()
    ids = [encoding.ids for encoding in tokenizer.encode_batch(list(texts), add_special_tokens=False)]
    flat = np.fromiter(chain.from_iterable(ids), np.int32)
    cells = np.ones(len(flat), np.float32), flat, np.cumsum([0, *map(len, ids)])
    return sp.csr_array(cells, shape=(len(ids), len(table)))


@cache
def _model() -> tuple[Any, np.ndarray]:
    from safetensors.numpy import load_file
    from tokenizers import Tokenizer

    spec = find_spec("wordllama")
    assert spec and spec.origin
    folder = Path(spec.origin).parent
    tokenizer = Tokenizer.from_file(str(folder / "tokenizers" / "l2_supercat_tokenizer_config.json")).compile()
    table = load_file(folder / "weights" / "l2_supercat_256.safetensors")["embedding.weight"]
    return tokenizer, table.astype(np.float32)
