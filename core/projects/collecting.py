"""Collections at work on their own threads, so that they go on whatever the tab does.

A finished one waits for `take_in`, since saving it would re-rank the list under the user's cursor.
Its journal stays on the disk until then.
"""

import threading
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from core.collectors import evidence
from core.collectors.accounts import Account, Barred, Depth, Result
from core.errors import InputError
from core.projects import records
from core.projects.project import Project

if TYPE_CHECKING:
    from core.collectors.run import Collection


@dataclass
class Job:
    collection: "Collection"
    running: bool = True
    results: list[Result] | None = None
    problem: InputError | None = None

    def work(self) -> None:
        try:
            self.results = self.collection.run()
        except InputError as error:
            self.problem = InputError(str(error))  # Without the traceback, which holds what was fetched.
        except Exception:
            self.problem = InputError("The collection stopped because of a fault in the program. Start it again.")
            raise
        finally:
            self.running = False


_jobs: dict[Path, Job] = {}  # By project folder, for all tabs.
_turn = threading.RLock()


def current(project: Project) -> Job | None:
    return _jobs.get(project.folder)


def start(project: Project, accounts: list[Account], depth: Depth) -> None:
    from core.collectors.run import Collection

    with _turn:
        if not ((earlier := current(project)) and earlier.running):
            take_in(project)
            job = _jobs[project.folder] = Job(Collection(accounts, depth, journal(project), lambda: barred(project)))
            threading.Thread(target=job.work, daemon=True).start()


def take_in(project: Project) -> None:
    """Save the results of a finished collection, if there is one. If the save fails, they go on waiting."""
    with _turn:
        job = current(project)
        if job is None or job.running or job.results is None:
            return
        is_barred = barred(project)
        results = [result.without(is_barred) for result in job.results]
        project.people.revise(lambda pool: evidence.add(pool, results))
        discard(project)


def discard(project: Project) -> None:
    """Drop whatever has been fetched and not saved."""
    if job := _jobs.pop(project.folder, None):
        job.collection.stop()
    with records.plain_errors():
        journal(project).unlink(missing_ok=True)


def delete_evidence(project: Project) -> None:
    """Remove all that was collected, and every result that was computed from it."""
    discard(project)
    project.people.revise(evidence.delete)
    project.cache.clear()


def journal(project: Project) -> Path:
    """In the cache folder, which erasing anybody empties."""
    return project.folder / "cache" / "collecting.jsonl"


def barred(project: Project) -> Barred:
    return evidence.barred_in(project.workspace().everyone, project.people.erased())
