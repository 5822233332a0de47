"""One saved project. Every change is on the disk when its method returns, and every read sees the latest change."""

from functools import partial
from pathlib import Path
from typing import Any

from core.asks import Ask, Job, ShortList, Workspace
from core.asks.channels import Channel
from core.cache import Cache, Latest, digest
from core.projects import asks, records
from core.projects.asks import AskStore
from core.projects.decisions import DecisionStore
from core.projects.people import PeopleStore
from core.projects.settings import SettingsStore


class Project:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.id = folder.name
        self.people = PeopleStore(folder)
        self.asks = AskStore(folder)
        self.decisions = DecisionStore(folder, self.people)
        self.settings = SettingsStore(folder)
        self._latest = Latest()

    @property
    def name(self) -> str:
        return records.facts(self.folder)["name"]

    def rename(self, name: str) -> None:
        with records.transaction(self.folder, write=True) as db:
            records.put(db, "facts", name=name)

    @property
    def cache(self) -> Cache:
        return self._cache(records.facts(self.folder))

    def workspace(self, channel: Channel = Channel.EMAIL) -> Workspace:
        """The people and decisions as they are now."""
        with records.transaction(self.folder) as db:
            facts = records.values(db, "facts")
            pool, decisions = self.people.read(db), self.decisions.read(db)
        sheet_key = digest(facts["tables"], facts["choices"])
        return Workspace(pool, decisions, self._cache(facts), facts["evidence_key"], sheet_key, channel=channel)

    def shortlist(self, ask: Ask) -> tuple[Workspace, ShortList]:
        """The ask's short list with everything as it is now, the ask too, and the workspace that made it."""
        ask = self.asks.current(ask)
        workspace = self.workspace(ask.channel)
        return workspace, workspace.shortlist(ask)

    def ask_in_hand(self, job: Job | None = None, ask_id: str | None = None) -> Ask:
        """The ask with this id, or else the open one that was last used, or else a new one that is not yet saved."""
        saved = self.asks.all()
        suited = [ask for ask in saved if job in (None, ask.job)]
        found = [ask for ask in suited if ask.id == ask_id] or [ask for ask in suited if not ask.closed]
        if found:
            return found[0]
        if job == Job.EXPERTS:
            return asks.first(job, self.workspace().commonest_topic(), saved)
        return asks.first(Job.VOLUNTEERS, "", saved)

    def _cache(self, facts: dict[str, Any]) -> Cache:
        """A new one after an erasure. After any change of evidence too, which frees the memory of the last."""

        era = _era(facts)
        make = partial(Cache, self.folder / "cache", era, partial(_is_in_era, self.folder, era))
        return self._latest("cache", (era, facts.get("evidence_key")), make)


def _era(facts: dict[str, Any]) -> str:
    return facts["salt"] + facts["erasure"]


def _is_in_era(folder: Path, era: str) -> bool:
    """Not a method: a cache that pointed back at its project would keep both in memory long after they were closed."""
    return _era(records.facts(folder)) == era
