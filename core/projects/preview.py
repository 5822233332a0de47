"""What a save would leave out, for showing before anything is saved."""

import pandas as pd

from core.pool import Pool
from core.projects import erasure, records
from core.projects.project import Project, _erased, _marker


def erased_among(project: Project, pool: Pool) -> pd.Index:
    """The people of `pool` whom `save_pool` would leave out, because they were erased from this project."""
    old = project.stored_pool().people
    with records.transaction(project.folder) as db:
        erased, mark = _erased(db), _marker(db)
    kept = erasure.without_erased(Pool.of(pool.people), old, erased, mark, searched=True) if erased else pool
    return pool.people.index.difference(kept.people.index)
