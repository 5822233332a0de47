"""The formats of a project's records. Each is a step from the one before, and a new project takes them all."""

from core.projects import records
from core.projects.formats import one, two
from core.projects.project import Project

_STEPS = {2: two.migrate}


def start(project: Project, name: str, version: int) -> None:
    """Write the records of a new, empty project."""
    (project.folder / records.FILE).touch(mode=0o600)
    with records.transaction(project.folder, write=True) as db:
        one.create(db, name)
    upgrade(project, version)


def upgrade(project: Project, version: int = records.FORMAT) -> None:
    """Take every step that is due in one transaction, so that a crash leaves the project as it was."""
    with records.transaction(project.folder) as db:
        if records.format_of(db) >= version:
            return
    with records.transaction(project.folder, write=True) as db:
        for number, step in _STEPS.items():
            if records.format_of(db) < number <= version:
                step(db, project)
                db.execute(f"PRAGMA user_version = {number}")
