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
from core.progress import Step

if TYPE_CHECKING:
    from core.asks import ShortList, Workspace
    from core.pool import Pool
    from core.readers import File, Report

_BAR = 30  # characters


class Method(StrEnum):
    DEFAULT = "default"
    PAPER = "paper"


PoolPath = Annotated[
    Path, typer.Argument(metavar="POOL", help="A spreadsheet of people, or a folder or zip of tables.")
]
Columns = Annotated[
    list[str] | None, typer.Option("--column", metavar="HEADER=ROLE", help="Correct what a column is taken to be.")
]
HistoryParts = Annotated[
    list[str] | None,
    typer.Option(
        "--history",
        metavar="FILE:PART=VALUE",
        help="Correct how a history file is read: its kind, who, date, order, detail, amount, status or kind_column.",
    ),
]
OtherColumns = Annotated[
    bool,
    typer.Option(
        "--use-other-columns",
        help="Count the columns that are not recognised, other than those that look sensitive or give the label away.",
    ),
]
Out = Annotated[Path, typer.Option(help="A .csv of every candidate, or an .xlsx of the selected.")]
IncludeKnown = Annotated[bool, typer.Option("--include-known", help="Also rank people who are already labelled.")]
IncludeOrganisations = Annotated[
    bool, typer.Option("--include-organisations", help="Let organisations and bots be selected.")
]


def say(line: str) -> None:
    """Progress and notes go to standard error, without any control characters from the user's files."""
    on_screen = sys.stderr.isatty()
    if isinstance(line, Step) and line.share > 0:
        if on_screen:
            print(f"[{'#' * round(line.share * _BAR):{_BAR}}]", end="\r", file=sys.stderr, flush=True)
        return
    text = "".join(letter if letter.isprintable() else " " for letter in line)
    print(text.ljust(_BAR + 2) if on_screen else text, file=sys.stderr)  # wide enough to cover a bar


def load(
    path: Path,
    columns: list[str] | None,
    out: Path | None = None,
    use_other_columns: bool = False,
    history: list[str] | None = None,
) -> "Pool":
    """Read a pool and say what was repaired. Refuse to go on if the file `out` is among those read."""
    from core.readers import read_pool
    from core.readers.history_layout import typed_corrections

    for pair in columns or ():
        if "=" not in pair:
            raise InputError(f'--column "{pair}" has no "=". Write it as --column "Header=role".')
    roles = {header: role for header, _, role in (pair.rpartition("=") for pair in columns or ())}
    imported = read_pool(path, roles, use_other_columns, typed_corrections(history or ()))
    if out and path.is_dir():
        _refuse_overwriting_in(path, out, imported.reports)
    for note in imported.notes:
        say(note)
    return imported.pool


def analyse(
    path: Path,
    columns: list[str] | None,
    use_other_columns: bool,
    out: Path,
    keep_posts: bool,
    history: list[str] | None = None,
    by: str = "email",
) -> "Workspace":
    """The people who may be contacted this way, and their signals. Letting go of the posts halves the memory needed."""
    from core.asks import Workspace
    from core.asks.channels import Channel, open_to
    from core.signals import build_signals

    whole = [open_to(load(path, columns, out, use_other_columns, history), Channel(by))]
    pool = whole[0] if keep_posts else whole[0].sheet()
    return Workspace.unsaved(pool, build_signals(whole.pop(), say), say, Channel(by))


def share(value: float | None) -> float | None:
    """The check on an option from 0 to 1. Typer's own lets NaN through."""
    if value is not None and not 0 <= value <= 1:
        raise InputError("--alpha and --gamma take a number from 0 to 1.")
    return value


def check_output(out: Path, endings: tuple[str, ...], pool: Path | None = None, *other_inputs: Path | None) -> None:
    """Refuse, before the work starts, an output that cannot be written or would change an input.

    Which files of a folder are inputs is known only once it is read, so `load` checks those.
    """
    from core.readers.table_names import table_named

    if out.suffix.lower() not in endings:
        raise InputError(f"Cannot tell what to write to {out}. End its name with {' or '.join(endings)}.")
    if out.is_dir() or not out.parent.is_dir():
        raise InputError(f"Cannot write {out}. Name a file in a folder that exists.")
    _refuse_overwriting(out, filter(None, [pool, *other_inputs]))
    if table_named(out.stem) and pool and pool.is_dir() and out.parent.samefile(pool):
        raise InputError(f"{out} would be taken for a table of your list. Give --out another name.")


def _refuse_overwriting(out: Path, inputs: Iterable[Path]) -> None:
    for path in inputs:
        if _same_file(out, path):
            raise InputError(f"Writing {out} would overwrite {path}, which is read as input. Give --out another name.")


def _same_file(out: Path, existing: Path) -> bool:
    """Names that differ only in letter case count as one, as they are on Windows and macOS."""
    if not os.path.exists(existing):  # noqa: PTH110 (`Path.exists` raises if a folder is closed to us)
        return False
    if out.exists() and out.samefile(existing):
        return True
    return out.name.casefold() == existing.name.casefold() and out.parent.samefile(existing.parent)


def _refuse_overwriting_in(folder: Path, out: Path, reports: list["Report"]) -> None:
    """Guard the files of a folder that went into the pool. An earlier ranking that was left unread may be replaced."""
    from core.readers.files import in_folder

    names = {report.name for report in reports if report.kind}
    at_risk = [file for file in in_folder(folder) if _same_file(out, folder / file.name)]
    _refuse_overwriting(out, [folder / file.name for file in at_risk if _was_read(file, names)])


def _was_read(file: "File", reports: set[str]) -> bool:
    """A report is named for a file, one of its sheets, a member of it, or the first of several captures."""
    from core.readers import facebook, linkedin, twitter
    from core.readers.sheets import JSON

    if twitter.in_archive(file) or facebook.section(file) or linkedin.section(file) or linkedin.companion(file):
        return True
    if file.suffix in JSON and any(name.endswith(" and others") for name in reports):
        return True
    parts = (f"{file.name}, sheet ", f"{file.name}/")
    return any(name == str(file.name) or name.startswith(parts) for name in reports)


def write_list(out: Path, workspace: "Workspace", shorts: Iterable["ShortList"]) -> None:
    """Write short lists one after another: all their rows as CSV, or the selected rows and the settings as XLSX."""
    import pandas as pd

    from core.asks import exports
    from core.ranking.export import csv_pieces, to_xlsx

    selected, sizes = [], []

    def ranked(short: "ShortList") -> pd.DataFrame:
        table = exports.ranked(workspace, short, exports.Whom.EVERYONE)
        selected.append(table[table["selected"] == "yes"])
        sizes.append(len(table))
        return table

    if out.suffix.lower() == ".csv":
        write(out, csv_pieces(map(ranked, shorts)))
    else:
        for short in shorts:
            ranked(short)
        settings = exports.settings(workspace, short, one_of_many=len(sizes) > 1)
        write(out, to_xlsx(pd.concat(selected), settings=settings))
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
