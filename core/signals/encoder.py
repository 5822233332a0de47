"""Whole texts in, vectors out."""

import re
import threading
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from core.progress import Progress, quiet
from core.signals.counts import in_parallel, inverse
from core.signals.model import ModelFiles, NoModel, chosen_model, model_files

_MOST_TOKENS = 256
_COMMON_WORDS, _NEAREST_WORDS = 3000, 100
_PIECE = 32  # texts that a thread takes at a time
_WORDS_KEPT = 1000
_BATCH = 256  # words in one run of the model


class Meanings(NamedTuple):
    """One row for each of some texts.

    Attributes:
        vectors: At unit length.
        usual: The mean cosine with the nearest common words. A vague text, such as “Teacher”, is near many things.
    """

    vectors: np.ndarray
    usual: np.ndarray


class Encoder:
    """Without a model, every text's vector is empty, so that nothing is near anything.

    Attributes:
        digest: Of the model's files.
        width: The length of a vector.
        problem: Why there is no model, or "".
    """

    def __init__(self, files: ModelFiles | None, problem: str = "") -> None:
        self.digest = files.digest if files else ""
        self.problem = problem
        self.width = 0
        self._encode_word = lru_cache(_WORDS_KEPT)(lambda word: self.encode([word])[0])
        if files:
            import onnxruntime
            from tokenizers import Tokenizer, Truncation

            tokenizer = Tokenizer.from_file(str(files.tokenizer))
            tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=_MOST_TOKENS)
            self._tokenizer = tokenizer.compile()
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = 1  # whole texts side by side use the cores better
            self._session = onnxruntime.InferenceSession(files.network, options, providers=["CPUExecutionProvider"])
            self._inputs = [each.name for each in self._session.get_inputs()]
            self.width = self._run(self._tokens(["word"])).shape[1]

    @property
    def notes(self) -> list[str]:
        return [f"Searched by spelling alone, without the language model: {self.problem}."] if self.problem else []

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """One text at a time: in a quantised model, texts that are run together change each other's vectors."""
        if not (self.width and texts):
            return np.zeros((len(texts), self.width), np.float32)
        return np.vstack([self._run([tokens]) for tokens in self._tokens(texts)])

    def encode_words(self, words: Sequence[str]) -> np.ndarray:
        """As `encode`, for single words, which one search shares with the next."""
        return np.array(list(map(self._encode_word, words)), np.float32).reshape(len(words), self.width)

    def meanings(self, texts: Sequence[str]) -> Meanings:
        if not (self.width and texts):
            return Meanings(self.encode(texts), np.zeros(len(texts), np.float32))
        common_words = self._common_words

        def of_piece(start: int) -> Meanings:
            vectors = self.encode(texts[start : start + _PIECE])
            return Meanings(vectors, _usual_closeness(vectors, common_words))

        vectors, usual = zip(*in_parallel(of_piece, range(0, len(texts), _PIECE)), strict=True)
        return Meanings(np.vstack(vectors), np.concatenate(usual))

    def word_vectors(self, words: Sequence[str]) -> np.ndarray:
        """Three times as quick as `encode`, for a list of words that is always encoded as a whole."""
        vectors = np.zeros((len(words), self.width), np.float32)
        if not (self.width and words):
            return vectors
        tokens = self._tokens(words)
        lengths = np.array([len(each) for each in tokens])
        batches = []
        for length in np.unique(lengths):
            rows = np.flatnonzero(lengths == length)
            batches += np.array_split(rows, 1 + len(rows) // _BATCH)
        done = in_parallel(lambda rows: self._run([tokens[row] for row in rows]), batches)
        vectors[np.concatenate(batches)] = np.vstack(done)
        return vectors

    @cached_property
    def _common_words(self) -> np.ndarray:
        """A tokenizer numbers its words roughly by how common they are."""
        numbers = self._tokenizer.get_vocab()
        words = [token.lstrip("▁Ġ") for token in sorted(numbers, key=lambda token: numbers[token])]
        common = [word for word in words if re.fullmatch("[a-z]{3,}", word)][:_COMMON_WORDS]
        # In double precision, so that a cosine does not depend on which rows are multiplied together.
        return self.word_vectors(common).astype(float)

    def _tokens(self, texts: Sequence[str]) -> list[list[int]]:
        return [self._tokenizer.encode(text).ids for text in texts]

    def _run(self, tokens: list[list[int]]) -> np.ndarray:
        """The mean of the tokens' vectors, for texts of one length."""
        ids = np.array(tokens, np.int64)
        offered = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        output = self._session.run(None, {name: offered[name] for name in self._inputs})[0]
        vectors = output.mean(axis=1) if output.ndim == 3 else output
        return vectors * inverse(np.linalg.norm(vectors, axis=1, keepdims=True))


def _usual_closeness(vectors: np.ndarray, common_words: np.ndarray) -> np.ndarray:
    nearest = min(_NEAREST_WORDS, len(common_words))
    cosines = np.partition(vectors @ common_words.T, -nearest)
    return cosines[:, -nearest:].mean(axis=1).astype(np.float32)


_LOADED: dict[str, Encoder] = {}
_LOADING = threading.Lock()


def load_encoder(progress: Progress = quiet) -> Encoder:
    """The chosen model, fetched if need be. A model that cannot be had is not tried again until the next start."""
    name = chosen_model()
    with _LOADING:
        if name not in _LOADED:
            try:
                _LOADED[name] = Encoder(model_files(name, progress))
            except NoModel as problem:
                _LOADED[name] = Encoder(None, str(problem))
            except Exception:  # the hub's, the tokenizer's and ONNX's errors share no base
                _LOADED[name] = Encoder(None, f"{name} could not be loaded as an ONNX model of text")
    return _LOADED[name]
