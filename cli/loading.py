"""From a command's files to a workspace."""

from pathlib import Path
from typing import TYPE_CHECKING

from cli.output import refuse_overwriting_in, say
from core.errors import InputError

if TYPE_CHECKING:
    from core.asks import Workspace
    from core.pool import Pool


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
        refuse_overwriting_in(path, out, imported.reports)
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
