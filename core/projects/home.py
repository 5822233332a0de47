"""The user's data folder, and the projects in it."""

import os
import secrets
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import pandas as pd
import platformdirs

from core import wording
from core.errors import InputError
from core.pool import Pool
from core.projects import collecting, formats, records
from core.projects.project import Project

LONGEST_NAME = 80
_ABANDONED_SECONDS = 3600


@dataclass(frozen=True)
class Entry:
    id: str
    name: str
    problem: str = ""


def folder() -> Path:
    home = os.environ.get("WHOTOASK_HOME") or platformdirs.user_data_path("whotoask", appauthor=False)
    return Path(home).expanduser().absolute() / "projects"


def listing() -> list[Entry]:
    """Every project, by name. One whose records cannot be read is listed with its problem."""
    entries = []
    for path in folder().glob("[!.]*/"):
        try:
            entries.append(Entry(path.name, Project(path).name))
        except InputError as error:
            entries.append(Entry(path.name, f"Unreadable project {path.name[:6]}", str(error)))
    return sorted(entries, key=lambda entry: (entry.name.casefold(), entry.id))


def entry_called(name: str) -> Entry:
    """The project of this name, in any letter case."""
    entries = listing()
    wanted = " ".join(name.split())
    found = [entry for entry in entries if entry.name == wanted]
    found = found or [entry for entry in entries if entry.name.casefold() == wanted.casefold()]
    if not found:
        names = ", ".join(f"“{entry.name}”" for entry in entries) or "none yet"
        raise InputError(f"“{name}” is neither a .whotoask file nor a saved project. The saved projects are: {names}.")
    return found[0]


def open_project(project_id: str) -> Project:
    """The last two projects opened stay in memory, shared by all tabs."""
    return _opened(folder() / project_id)


@lru_cache(maxsize=2)
def _opened(path: Path) -> Project:
    project = Project(path)
    formats.upgrade(project)
    with suppress(InputError):  # A disk that cannot be written to can still be read from.
        project.people.tidy()
    return project


def create(name: str, pool: Pool | None = None, project_id: str | None = None) -> Project:
    """A new project, empty unless given a pool."""
    project_id = project_id or secrets.token_hex(8)
    with drafting(project_id) as draft:
        formats.start(draft, free_name(name), records.FORMAT)
        draft.people.save(Pool.of(pd.DataFrame()) if pool is None else pool)
    return open_project(project_id)


@contextmanager
def drafting(project_id: str) -> Iterator[Project]:
    """An empty folder to start a project in, which appears in the listing whole or not at all."""
    draft = folder() / f".draft-{secrets.token_hex(8)}"
    try:
        with records.plain_errors():
            for path in (folder().parent, folder(), draft):
                path.mkdir(mode=0o700, parents=True, exist_ok=True)
            yield Project(draft)
            draft.rename(folder() / project_id)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def free_name(name: str, but: str = "") -> str:
    """A tidy name that no project has yet, `but` for the one with this id."""
    wanted = " ".join(name.split())[:LONGEST_NAME] or "My list"
    return wording.free_name(wanted, [entry.name for entry in listing() if entry.id != but])


def rename(project: Project, name: str) -> None:
    if name.split() not in ([], project.name.split()):
        project.rename(free_name(name, but=project.id))


def delete(project_id: str) -> None:
    collecting.discard(Project(folder() / project_id))
    with records.plain_errors(), suppress(FileNotFoundError):
        (folder() / project_id).rename(folder() / f".deleted-{secrets.token_hex(8)}")
    _opened.cache_clear()
    sweep()


def sweep(recent_too: bool = False) -> None:
    """Remove what was left when the program was killed while it made or deleted a project.

    A recent draft may be another window's, which would have to start again.
    """
    for path in folder().glob(".d*-*/"):
        with suppress(OSError):
            is_old = time.time() - path.stat().st_mtime > _ABANDONED_SECONDS
            if recent_too or is_old or path.name.startswith(".deleted"):
                shutil.rmtree(path)


def last_opened() -> str | None:
    with suppress(OSError, UnicodeError):
        return (folder() / ".last").read_text()
    return None


def note_opened(project_id: str) -> None:
    with suppress(OSError):
        (folder() / ".last").touch(mode=0o600)
        (folder() / ".last").write_text(project_id)


def erased_anywhere() -> Callable[[str], bool]:
    """A test of whether an email address or a handle was erased in any project. It changes nothing on the disk."""
    tests = [Project(folder() / entry.id).people.erased() for entry in listing() if not entry.problem]
    return lambda address: any(test(address) for test in tests)
