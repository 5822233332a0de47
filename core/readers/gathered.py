"""Evidence from a network's files, gathered row by row and then made a pool."""

from dataclasses import dataclass, field

import pandas as pd

from core.pool import Pool
from core.readers.account import Report
from core.readers.activity import read_times


@dataclass
class Gathered:
    network: str
    report: Report
    people: dict[str, dict[str, object]] = field(default_factory=dict)
    posts: list[tuple[str, str, str, object, str | None]] = field(default_factory=list)
    links: list[tuple[str, str, str]] = field(default_factory=list)
    targets: dict[str, str] = field(default_factory=dict)

    def person(self, person: str, **columns: object) -> None:
        """Note someone, and whichever of these columns of `people` are not blank."""
        self.report.read += person not in self.people
        self.people.setdefault(person, {}).update({name: str(value) for name, value in columns.items() if value})

    def post(self, person: str, kind: str, text: str, when: object = None, url: str | None = None) -> None:
        self.report.read += 1
        self.posts.append((person, kind, text.strip(), when or None, url or None))

    def link(self, person: str, relation: str, target: str, text: str | None = None) -> None:
        self.report.read += 1
        if target := target.strip().lower():
            self.links.append((person, relation, target))
            self.targets.update({target: text} if text else {})

    def pool(self) -> Pool:
        posts = pd.DataFrame(
            list(dict.fromkeys(self.posts)), columns=["person_id", "kind", "text", "created_at", "url"]
        )
        posts.index += 1
        posts["created_at"] = read_times(posts["created_at"], self.report)
        links = pd.DataFrame(list(dict.fromkeys(self.links)), columns=["person_id", "relation", "target"])
        targets = pd.DataFrame(self.targets.items(), columns=["target", "text"])
        people = pd.DataFrame(list(self.people.values()), list(self.people))
        pool = Pool.of(people, *(table.assign(network=self.network) for table in (posts, links, targets)))
        self.report.used = len(pool.people) + len(pool.posts) + len(pool.links)
        self.report.note(f"people: {len(pool.people):,}, posts: {len(pool.posts):,}, links: {len(pool.links):,}")
        return pool
