"""Notes on standard error, and a file that is written whole or not at all, never over an input."""

import os
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from core.errors import InputError
from core.progress import Step

if TYPE_CHECKING:
    from core.asks import ShortList, Workspace
    from core.readers import File, Report

_BAR = 30  # characters


def say(line: str) -> None:
    """Progress and notes go to standard error, without any control characters from the user's files."""
    on_screen = sys.stderr.isatty()
    if isinstance(line, Step) and line.share > 0:
        if on_screen:
            print(f"[{'#' * round(line.share * _BAR):{_BAR}}]", end="\r", file=sys.stderr, flush=True)
        return
    text = "".join(letter if letter.isprintable() else " " for letter in line)
    print(text.ljust(_BAR + 2) if on_screen else text, file=sys.stderr)  # wide enough to cover a bar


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


def refuse_overwriting_in(folder: Path, out: Path, reports: list["Report"]) -> None:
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
