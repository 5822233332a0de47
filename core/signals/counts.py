"""Sparse counts with named columns, and the few operations that every model applies to them."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import scipy.sparse as sp

A = TypeVar("A")
B = TypeVar("B")
THREADS = min(os.cpu_count() or 1, 4)


@dataclass(frozen=True, eq=False)
class Counts:
    """How often each row (a person, post or account) holds each term.

    Attributes:
        matrix: Rows by terms, float32. The order of the columns does not depend on the order of the input.
        terms: What a query matches: a lemma, or the lower-case name of an account or hashtag. Not always unique.
        labels: Each term as a reader should see it, such as a lemma's commonest spelling.
    """

    matrix: sp.csr_array
    terms: pd.Index
    labels: pd.Index

    @cached_property
    def holders(self) -> np.ndarray:
        """For each term, the number of rows that hold it."""
        pieces = np.array_split(self.matrix.indices, 1 + self.matrix.nnz // 10_000_000)  # bincount copies its input
        return reduce(np.add, (np.bincount(piece, minlength=len(self.terms)) for piece in pieces)).astype(np.int32)

    @cached_property
    def idf(self) -> np.ndarray:
        return 1 + np.log((1 + self.matrix.shape[0]) / (1 + self.holders), dtype=np.float32)

    @property
    def present(self) -> np.ndarray:
        """For each row, whether it holds anything."""
        return np.diff(self.matrix.indptr) > 0

    def pooled(self, weights: sp.csr_array) -> "Counts":
        """Sum the rows into new ones: posts into their authors, or bios into those who follow them."""
        return replace(self, matrix=weights @ self.matrix)

    def only(self, keep: np.ndarray) -> "Counts":
        """The same rows with just the terms that the boolean mask keeps."""
        columns = np.flatnonzero(keep)
        return Counts(self.matrix[:, columns], self.terms[columns], self.labels[columns])

    def tfidf(self, rows: np.ndarray | None = None, columns: np.ndarray | None = None) -> sp.csr_array:
        """Sublinear TF-IDF of all or some rows and columns, each row at unit length. An empty row stays empty."""
        matrix = self.matrix if rows is None else self.matrix[rows]
        matrix, idf = (matrix, self.idf) if columns is None else (matrix[:, columns], self.idf[columns])
        return unit_rows(with_values(matrix, (1 + np.log(matrix.data)) * idf[matrix.indices]))


def tally(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sp.csr_array:
    """Count (row, column) pairs."""
    pairs = rows.astype(np.int32, copy=False), columns.astype(np.int32, copy=False)
    return sp.csr_array((np.ones(len(rows), np.float32), pairs), shape=shape)


def one_hot(codes: np.ndarray, count: int) -> sp.csr_array:
    """Rows by codes, with nothing in a row whose code is -1."""
    rows = np.flatnonzero(codes >= 0)
    return tally(rows, codes[rows], (len(codes), count))


def with_values(matrix: sp.csr_array, values: np.ndarray) -> sp.csr_array:
    """The same cells with other values. The two share their indices, so neither may be sorted or pruned in place."""
    return sp.csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def binary(matrix: sp.csr_array) -> sp.csr_array:
    """One wherever a cell is stored."""
    return with_values(matrix, np.ones(matrix.nnz, np.float32))


def scale_rows(matrix: sp.csr_array, factors: np.ndarray) -> sp.csr_array:
    return with_values(matrix, matrix.data * np.repeat(factors.astype(matrix.dtype), np.diff(matrix.indptr)))


def row_sums(matrix: sp.csr_array) -> np.ndarray:
    return matrix @ np.ones(matrix.shape[1], matrix.dtype)


def unit_rows(matrix: sp.csr_array) -> sp.csr_array:
    return scale_rows(matrix, inverse(np.sqrt(row_sums(with_values(matrix, matrix.data**2)))))


def inverse(values: np.ndarray) -> np.ndarray:
    """1 / values, and 0 where a value is 0."""
    return np.divide(1, values, out=np.zeros(values.shape, np.result_type(values, np.float32)), where=values != 0)


def release_memory() -> None:
    """Hand freed blocks back to the system, so that the next stage's large arrays do not add to them."""
    pa.default_memory_pool().release_unused()


def in_parallel(work: Callable[[A], B], items: Iterable[A]) -> list[B]:
    """Map on threads: Arrow and SciPy's sparse routines release the interpreter's lock."""
    with ThreadPoolExecutor(THREADS) as threads:
        release_memory()
        return list(threads.map(work, items))


@contextmanager
def meanwhile(work: Callable[..., B], *arguments: object) -> Iterator[Future[B]]:
    """Do some work on another thread while the block runs. It is done when the block ends."""
    with ThreadPoolExecutor(1) as thread:
        yield thread.submit(work, *arguments)
