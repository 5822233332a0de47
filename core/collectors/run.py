"""One collection: many accounts at once, with progress, a way to stop, and a journal to resume from."""

import asyncio
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import aclosing
from datetime import date
from pathlib import Path

from core.collectors import bluesky, journal, mastodon
from core.collectors.accounts import BARRED, FAILED, OPTED_OUT, UNANSWERED, Account, Barred, Depth, Result, Unavailable
from core.collectors.client import Client, together
from core.progress import Progress, quiet
from core.wording import counted

_FETCH = {"bluesky": bluesky.fetch, "mastodon": mastodon.fetch}
_HOSTS_AT_ONCE = 10
_SECONDS_BETWEEN_REPORTS = 2


def notice(accounts: Iterable[Account], depth: Depth) -> str:
    """What will be fetched and from where: the line that the user sees before agreeing."""
    hosts = _by_host(accounts)
    places = []
    if on_bluesky := len(hosts.pop("", ())):
        also = " (and their opt-out settings from plc.directory and their own hosts)"
        also = also if bluesky.server() == bluesky.PUBLIC_SERVER else ""
        places.append(f"{counted(on_bluesky, 'Bluesky account')} from {bluesky.source()}{also}")
    if hosts:
        names = ", ".join(list(hosts)[:3]) + (f" and {len(hosts) - 3:,} more" if len(hosts) > 3 else "")
        places.append(f"{counted(sum(map(len, hosts.values())), 'Mastodon account')} from their own servers ({names})")
    return (
        f"This fetches the public profile and up to {depth.posts:,} recent posts, {depth.follows:,} follows and "
        f"{depth.followers:,} followers, with their bios, of {' and '.join(places)}. "
        "Accounts that have opted out are skipped, and nobody is messaged."
    )


class Collection:
    """`run` it once, on any thread; `stop`, `share` and `line` may be used from another.

    `barring` is asked afresh for each account, since someone can be erased while the work goes on.
    """

    def __init__(
        self,
        accounts: Iterable[Account],
        depth: Depth,
        journal_file: Path,
        barring: Callable[[], Barred],
        client: Client | None = None,
    ) -> None:
        self._accounts = list(dict.fromkeys(accounts))
        self._depth, self._journal, self._barring = depth, journal_file, barring
        self._client = client or Client()
        self._stopped = threading.Event()
        self._results: dict[Account, Result] = {}
        self._resumed = self._fetched = 0
        self._started = time.monotonic()

    def run(self, progress: Progress = quiet) -> list[Result]:
        """Every account that was finished, now or in the journal. The caller stores them, then removes the journal."""
        self._results = journal.read(self._journal)
        waiting = [account for account in self._accounts if account not in self._results]
        self._resumed = len(self._accounts) - len(waiting)
        if self._resumed:
            progress(f"Resuming: {counted(self._resumed, 'account')} already fetched.")
        asyncio.run(self._supervise(waiting, progress))
        results, self._results = self._results, {}  # A finished collection keeps nobody's words in memory.
        self._client.check_online()
        barred = self._barring()
        return [result.without(barred) for result in results.values()]

    def stop(self) -> None:
        self._stopped.set()

    def share(self) -> float:
        return (self._resumed + self._fetched) / max(len(self._accounts), 1)

    def line(self) -> str:
        done, total = self._resumed + self._fetched, len(self._accounts)
        pause, host = self._client.longest_pause()
        line = f"{done:,} of {counted(total, 'account')} done"
        if self._fetched and done < total:
            left = (time.monotonic() - self._started) / self._fetched * (total - done)
            line += f", about {_duration(max(left, pause))} left"
        return f"{line}. {host} has asked for a pause of {_duration(pause)}." if pause > 3 else f"{line}."

    async def _supervise(self, waiting: list[Account], progress: Progress) -> None:
        turns = asyncio.Semaphore(_HOSTS_AT_ONCE)

        async def work_through(accounts: Iterator[Account]) -> None:
            for account in accounts:
                await self._finish(account)

        async def one_host(accounts: Iterator[Account]) -> None:
            async with turns:
                await together(*(work_through(accounts) for _ in range(self._client.patience.at_once)))

        async with aclosing(self._client):
            work = asyncio.create_task(together(*(one_host(iter(some)) for some in _by_host(waiting).values())))
            reported = time.monotonic()
            while not (work.done() or self._stopped.is_set()):
                await asyncio.wait([work], timeout=0.1)
                if time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
                    reported = time.monotonic()
                    progress(self.line())
                if not self._client.answered and len(self._client.unreachable) >= 2 * _HOSTS_AT_ONCE:
                    break
            if work.done():
                work.result()
            work.cancel()
            await asyncio.wait([work])

    async def _finish(self, account: Account) -> None:
        source = bluesky.source() if account.network == "bluesky" else account.handle.rpartition("@")[2]
        if self._barring()(account.handle):
            result = Result(account, OPTED_OUT, BARRED)
        else:
            try:
                result = await _FETCH[account.network](self._client, account.handle, self._depth)
            except Unavailable as error:
                result = Result(account, error.status, str(error), source)
            except Exception:  # Whatever one server sends, the other accounts must go on.
                result = Result(account, FAILED, "the server's reply could not be read", source)
        result.date = date.today().isoformat()
        self._results[account] = result = result.without(self._barring())
        if result.status not in UNANSWERED and result.detail != BARRED:
            journal.append(self._journal, result)
        self._fetched += 1


def _by_host(accounts: Iterable[Account]) -> dict[str, list[Account]]:
    """Accounts by Mastodon domain, with Bluesky's under "". The longest queues come first."""
    hosts = defaultdict(list)
    for account in dict.fromkeys(accounts):
        hosts[account.handle.rpartition("@")[2] if account.network == "mastodon" else ""].append(account)
    return dict(sorted(hosts.items(), key=lambda item: -len(item[1])))


def _duration(seconds: float) -> str:
    return counted(max(round(seconds), 1), "second") if seconds < 90 else counted(round(seconds / 60), "minute")
