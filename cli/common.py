"""What the commands share: the pool argument, notes on standard error, and writing a result whole or not at all."""

import os
import sys
import tempfile
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from core.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from core.pool import Pool
    from core.signals import Signals


class Method(StrEnum):
    DEFAULT = "default"
    PAPER = "paper"


PoolPath = Annotated[
    Path, typer.Argument(metavar="POOL", help="A spreadsheet of people, or a folder or zip of tables.")
]
Columns = Annotated[
    list[str] | None, typer.Option("--column", metavar="HEADER=ROLE", help="Correct what a column is taken to be.")
]
Out = Annotated[Path, typer.Option(help="A .csv of every candidate, or an .xlsx of the selected.")]
IncludeKnown = Annotated[bool, typer.Option("--include-known", help="Also rank people who are already labelled.")]
IncludeOrganisations = Annotated[
    bool, typer.Option("--include-organisations", help="Let organisations and bots be selected.")
]


def say(line: str) -> None:
    """Progress and notes go to standard error, without any control characters from the user's files."""
    print("".join(letter if letter.isprintable() else " " for letter in line), file=sys.stderr)


def load(path: Path, columns: list[str] | None) -> "Pool":
    """Read a pool and say what was repaired."""
    from core.readers import read_pool

    for pair in columns or ():
        if "=" not in pair:
            raise InputError(f'--column "{pair}" has no "=". Write it as --column "Header=role".')
    imported = read_pool(path, {header: role for header, _, role in (pair.rpartition("=") for pair in columns or ())})
    for note in imported.notes:
        say(note)
    return imported.pool


def analyse(path: Path, columns: list[str] | None, keep_posts: bool) -> tuple["Pool", "Signals"]:
    """The people who may be contacted, and their signals. Letting go of the posts halves the memory needed."""
    from core.signals import build_signals

    whole = [load(path, columns).contactable()]
    return whole[0] if keep_posts else whole[0].sheet(), build_signals(whole.pop(), say)


def check_output(out: Path, endings: tuple[str, ...], pool: Path) -> None:
    """Refuse, before the work starts, an output that cannot be written or would change the pool."""
    from core.pool import COLUMNS

    if out.suffix.lower() not in endings:
        raise InputError(f"Cannot tell what to write to {out}. End its name with {' or '.join(endings)}.")
    if out.is_dir() or not out.parent.is_dir():
        raise InputError(f"Cannot write {out}. Name a file in a folder that exists.")
    is_table = out.parent.resolve() == pool.resolve() and out.stem.lower() in COLUMNS
    if is_table or out.resolve() == pool.resolve():
        raise InputError(f"Writing {out} would overwrite your list. Give --out another name.")


def write_list(out: Path, tables: Iterable["pd.DataFrame"]) -> None:
    """Write export tables one after another: all their rows as CSV, or the selected rows as XLSX."""
    import pandas as pd

    from core.ranking.export import csv_pieces, to_xlsx

    selected, sizes = [], []

    def noted(table: pd.DataFrame) -> pd.DataFrame:
        selected.append(table[table["selected"] == "yes"])
        sizes.append(len(table))
        return table

    if out.suffix.lower() == ".csv":
        write(out, csv_pieces(map(noted, tables)))
    else:
        for table in tables:
            noted(table)
        write(out, to_xlsx(pd.concat(selected)))
    say(f"Selected {sum(map(len, selected)):,} of {sum(sizes):,}.")


def write(out: Path, content: bytes | Iterable[bytes]) -> None:
    """Write a file that only its owner can read."""
    try:
        with tempfile.TemporaryDirectory(dir=out.parent) as folder:
            draft = Path(folder, out.name)
            draft.touch(0o600)
            with draft.open("wb") as file:
                file.writelines([content] if isinstance(content, bytes) else content)
            draft.replace(out)
    except OSError as error:
        raise InputError(f"Cannot write {out}: {os.strerror(error.errno or 0)}.") from error
    say(f"Wrote {out}")
