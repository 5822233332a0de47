"""A pool as Parquet files that are named for their content, so a save never overwrites what is in use."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow import csv

from core.cache import digest
from core.pool import Pool

_BY_PERSON = ("people", "own")
BULK = ("posts", "links", "targets", "accounts")
FIRST = (*_BY_PERSON, *BULK)  # the tables that every format has


def evidence_digest(pool: Pool, files: Mapping[str, str]) -> str:
    """A digest of all but the labels, and the columns of the user's sheet that do not count."""
    people = pool.people.drop(columns=["volunteer", "expertise"])
    own = pool.own.loc[:, pool.own.columns.isin(pool.evidence)]
    bulk = [files[name] for name in BULK]
    return digest(_cells_digest(people), _cells_digest(own), choices(pool), bulk)


def _cells_digest(frame: pd.DataFrame) -> str:
    text = pa.BufferOutputStream()
    csv.write_csv(_by_person(frame), text)
    return hashlib.sha256(text.getvalue()).hexdigest()


def _by_person(frame: pd.DataFrame) -> pa.Table:
    """The ids go first, without a name: the user's sheet may have a column of any name."""
    table = pa.Table.from_pandas(frame, preserve_index=False)
    return pa.table([pa.array(frame.index, pa.large_string()), *table.columns], ["", *table.column_names])


def choices(pool: Pool) -> dict[str, Any]:
    """The arguments of `Pool.of` that are not tables, as JSON values."""
    return {"evidence": dict(pool.evidence), "giveaways": dict(pool.giveaways)}


def path(folder: Path, name: str, content: str) -> Path:
    return folder / f"{name}-{content}.parquet"


def write(folder: Path, name: str, frame: pd.DataFrame) -> str:
    """Put one table safely on the disk, and return the digest in its file name."""
    if name in _BY_PERSON:
        table = _by_person(frame)
    else:
        table = pa.Table.from_pandas(frame, preserve_index=False).replace_schema_metadata()
    unfinished = path(folder, name, "unfinished")
    unfinished.touch(mode=0o600)
    with unfinished.open("w+b") as file:
        pq.write_table(table, file, compression="zstd", row_group_size=250_000, write_page_checksum=True)
        file.flush()
        os.fsync(file.fileno())
        file.seek(0)
        content = hashlib.file_digest(file, "sha256").hexdigest()[:32]
    unfinished.replace(path(folder, name, content))
    return content


def write_changed(folder: Path, pool: Pool, old: Pool, old_files: Mapping[str, str]) -> dict[str, str]:
    """The file of each of a pool's tables. Those that are as in the `old` pool are not written again."""
    files, before = {}, old.tables()
    for name, frame in pool.tables().items():
        is_kept = name in old_files and (frame is before[name] or frame.equals(before[name]))
        files[name] = old_files[name] if is_kept else write(folder, name, frame)
    return files


def read(source: Path | BinaryIO, name: str) -> pd.DataFrame:
    with pq.ParquetFile(source, page_checksum_verification=True) as file:
        # Group by group takes a third of the time of reading all at once, and less memory.
        table = pa.concat_tables([file.read_row_group(group) for group in range(file.num_row_groups)])
    if name not in _BY_PERSON:
        return table.to_pandas(ignore_metadata=True)
    columns = dict(zip(table.column_names[1:], (column.to_pandas().array for column in table.columns[1:]), strict=True))
    return pd.DataFrame(columns, pd.Index(table.column(0).to_pandas(), dtype="str"))


def sweep(folder: Path, files: Iterable[tuple[str, str]]) -> None:
    """Delete every table but those of these names and digests: old versions, and what an interrupted save left."""
    for stale in set(folder.glob("*.parquet")) - {path(folder, *file) for file in files}:
        stale.unlink(missing_ok=True)
