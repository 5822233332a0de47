"""People and decisions at one moment, and the keeping of what is computed from them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial, reduce
from itertools import compress
from typing import TypeVar

import numpy as np
import pandas as pd

from core.asks import channels
from core.asks.ask import Ask
from core.asks.channels import Channel
from core.asks.decisions import Decisions
from core.asks.teaching import taught
from core.cache import Cache, digest
from core.pool import NETWORKS, Pool
from core.progress import Progress, Reporter, quiet, reporting_to

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A change to the people or the decisions makes a new snapshot, which shares the `cache`.

    Attributes:
        stored: The pool as the user's files have it.
        evidence_key: A digest of all of `stored` but its labels, and `sheet_key` one of its rows of people.
        channel: That of the asks that it ranks for. Whoever closed that channel is not in its `pool`.
        aside: A name under which results are kept apart, so that testing a ranking does not push the real one out.
    """

    stored: Pool
    decisions: Decisions = field(default_factory=Decisions)
    cache: Cache = field(default_factory=Cache)
    evidence_key: str = ""
    sheet_key: str = ""
    reporter: Reporter = field(default=reporting_to(quiet))
    channel: Channel = Channel.EMAIL
    aside: str = ""

    @property
    def everyone(self) -> Pool:
        """The whole list, with the labels and every do not contact from decisions."""
        return self.quick("everyone", self.labels_key, lambda _: taught(self.stored, self.decisions))

    @property
    def addressable(self) -> Pool:
        """The same without the numbers and addresses that their owners have closed."""
        return self.quick("addressable", self.labels_key, lambda _: channels.without_closed(self.everyone))

    def reachable(self, ask: Ask, ids: Iterable[str]) -> list[str]:
        """Those of these people who are on the list and open to the ask's channel."""
        pool, ids = self.everyone, list(ids)
        rows = pool.people.index.get_indexer(ids)
        is_open = np.append(~channels.closed(pool, ask.channel), False)[rows]
        return list(compress(ids, is_open))

    @property
    def pool(self) -> Pool:
        """The same in the order of the signals, which leave out whomever the user's files bar from the channel."""
        return self.quick("pool", self.labels_key, lambda _: taught(self._contactable, self.decisions))

    @property
    def labels_key(self) -> str:
        """Changes with the list's own labels, with what a re-rank teaches, and at once for do not contact."""
        decisions = self.decisions
        make = partial(digest, self.sheet_key, decisions.lessons, decisions.barred.keys())
        return self.cache.latest("labels key", (self.sheet_key, decisions), make)

    def names(self, ids: Sequence[str] | pd.Index) -> pd.Series:
        """What to call each person: their name, or else a handle, email or id."""

        def of_everyone(_: Progress) -> pd.Series:
            people = self.stored.people
            fallbacks = (people[column] for column in (*NETWORKS, "email"))
            return reduce(pd.Series.fillna, fallbacks, people["name"])

        ids = pd.Index(ids, dtype="str")
        called = self.quick("names", self.sheet_key, of_everyone).reindex(ids)
        return called.mask(called.isna(), ids.array).rename(None)

    def slow(self, name: str, key: object, compute: Callable[[Progress], T]) -> T:
        """A value that is worth keeping on the disk. `key` is text, numbers, or tuples and dataclasses of them."""
        return self.cache.kept(self.aside + name, self._key(key), partial(self._reported, compute))

    def has_kept(self, name: str, key: object) -> bool:
        """Whether `slow` would answer at once."""
        return self.cache.has(self.aside + name, self._key(key))

    def quick(self, name: str, key: object, compute: Callable[[Progress], T]) -> T:
        """A value that is kept until the next one of its name."""
        return self.cache.latest(self.aside + name, self._key(key), partial(self._reported, compute))

    def _key(self, key: object) -> object:
        return self.evidence_key, self.channel, key

    def _reported(self, compute: Callable[[Progress], T]) -> T:
        with self.reporter() as progress:
            return compute(progress)

    @property
    def _contactable(self) -> Pool:
        return self.quick("contactable", self.sheet_key, lambda _: channels.open_to(self.stored, self.channel))
