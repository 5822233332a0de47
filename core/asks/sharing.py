"""Many briefs that draw on the same people: share them out, and say which briefs are poorly covered."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from statistics import median

from core.asks import panels
from core.asks.ask import Ask
from core.asks.briefs import Brief
from core.asks.shortlist import ShortList
from core.asks.workspace import Workspace
from core.wording import shortened, some_of

_WEAK = 0.5  # of the usual brief's best score
_NAMED = 10


def shortlists(workspace: Workspace, ask: Ask, briefs: Sequence[str | Brief]) -> Iterable[ShortList]:
    """Each brief's short list, with nobody on more of them than the ask allows."""
    shorts = workspace.shortlists(ask, briefs)
    if ask.most_per_person is None:
        return shorts
    apart = list(shorts)
    wanted = [
        panels.Wanted(short.qualified["row"].to_numpy(), short.qualified["score"].to_numpy(), short.count or 0)
        for short in apart
    ]
    groups = workspace.facts(ask).groups(ask.one_per) if ask.one_per else None
    return list(map(ShortList.allotted, apart, panels.assign(wanted, ask.most_per_person, groups)))


@dataclass
class Coverage:
    """How well each brief was filled: its best score, or None if it has fewer people than were wanted."""

    best: dict[str, float | None] = field(default_factory=dict)

    def noting(self, shorts: Iterable[ShortList]) -> Iterator[ShortList]:
        for short in shorts:
            is_filled = len(short.chosen) >= (short.count or 1)
            self.best[short.ask.about] = short.chosen["score"].max() if is_filled else None
            yield short

    @property
    def notes(self) -> list[str]:
        scores = {topic: best for topic, best in self.best.items() if best is not None}
        least = _WEAK * median(scores.values() or [0])
        poor = {
            "with fewer people than you asked for": [topic for topic in self.best if topic not in scores],
            "with only weak matches": [topic for topic, best in scores.items() if best < least],
        }
        return [f"Poorly covered, {how}: {_some(topics)}." for how, topics in poor.items() if topics]


def _some(topics: list[str]) -> str:
    return some_of((f"“{shortened(topic)}”" for topic in topics[:_NAMED]), len(topics))
