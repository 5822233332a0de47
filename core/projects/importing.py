"""An import: files that have been read, what adding them would give, and adding them."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from typing import NamedTuple

from core.cache import Latest
from core.pool import FACTORS, Pool
from core.projects import home
from core.projects.project import Project
from core.readers import Found, Imported, assemble

_ACCOUNTS_KEPT = 10


class Forecast(NamedTuple):
    """What the list will hold, and how many people or rows of the files will be left out."""

    people: int
    new: int
    volunteers: int
    barred: int
    erased: int
    skipped_rows: int


@dataclass
class Pending:
    """Files that have been read but not yet added, and the user's corrections so far.

    Attributes:
        project: Where they are to go; None for a new project, which is to be called `name`.
        columns: The roles that the user has given to headers.
        owners: Whose each personal archive is, where the user has said.
    """

    found: Found
    project: Project | None
    name: str
    columns: dict[str, str] = field(default_factory=dict)
    owners: dict[str, str] = field(default_factory=dict)
    _latest: Latest = field(default_factory=Latest)

    def __post_init__(self) -> None:
        if self.project:
            self.columns = self.project.settings.current().columns | self.columns

    def outcome(self) -> Imported:
        """The files added to the list as it is now."""
        onto = self.project.people.current() if self.project else None
        key = onto, dict(self.columns), dict(self.owners)
        return self._latest("outcome", key, lambda: assemble(self.found, self.columns, onto, self.owners))

    def forecast(self) -> Forecast:
        outcome = self.outcome()
        pool = outcome.pool
        erased = self.project.people.erased_among(pool) if self.project else []
        stays = ~pool.people.index.isin(erased)
        before = len(self.project.people.current().people) if self.project else 0
        events = (event for report in outcome.reports for event in report.events)
        return Forecast(
            people=stays.sum(),
            new=stays.sum() - before,
            volunteers=(stays & (pool.people["volunteer"] == "yes")).sum(),
            barred=(stays & pool.barred).sum(),
            erased=len(erased),
            skipped_rows=sum(count for action, _, count, _ in events if action == "skipped"),
        )

    def commit(self) -> Project:
        """Save the outcome, with an account of it and the user's corrections."""
        outcome = self.outcome()
        if project := self.project:
            project.people.save(outcome.pool)
        else:
            project = home.create("My list" if outcome.owners else self.name, outcome.pool)
        settings = project.settings.current()
        imports = (_account(outcome), *settings.imports)[:_ACCOUNTS_KEPT]
        project.settings.change(imports=imports, columns=settings.columns | self.columns)
        return project


def count_columns(project: Project, roles: Mapping[str, str]) -> None:
    """Change the factor under which some of the list's own columns count, or stop them counting."""

    def recounted(pool: Pool) -> Pool:
        evidence = {header: role for header, role in {**pool.evidence, **roles}.items() if role in FACTORS}
        return replace(pool, evidence=evidence)

    project.people.revise(recounted)
    project.settings.change(columns={**project.settings.current().columns, **roles})


def _account(outcome: Imported) -> dict[str, object]:
    """An archive's file name may name its owner, and a conflict holds cell values. Erasure would miss both."""
    reports = [
        {"name": report.kind if report.name in outcome.owners else report.name}
        | {part: getattr(report, part) for part in ("kind", "read", "used", "events")}
        for report in outcome.reports
    ]
    disputed = Counter(column for _, column, *_ in outcome.conflicts)
    return {"date": date.today().isoformat(), "reports": reports, "conflicts": dict(disputed.most_common())}
