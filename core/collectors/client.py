"""The one HTTP client: concurrent within each host's limits, with time-outs, bounded retries and a cap on size."""

import asyncio
import json
import time
from collections.abc import Awaitable, Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple

import httpx

from core.collectors.accounts import NEEDS_LOGIN, Unavailable
from core.collectors.guard import BY_HAND, Guard
from core.errors import InputError

MOST_BYTES = 8_000_000  # A full page of posts is under 1 MB.
MOST_REDIRECTS = 4
_MOST_BARREN_PAGES = 5
LONGEST_PAUSE = 16 * 60  # Mastodon's longest window is 15 minutes.


class Patience(NamedTuple):
    """Requests at once to a host; seconds for a whole reply; tries; and seconds before the first retry, doubling."""

    at_once: int = 10
    timeout: float = 20
    tries: int = 4
    backoff: float = 0.5


class Reply(NamedTuple):
    """`body` is None where an error's body is not JSON. `next` is the link to the following page, or ""."""

    code: int
    body: Any
    next: str = ""

    def accepted(self) -> Any:
        """The body of a good reply; otherwise the reason, raised."""
        if self.code in (401, 403):
            raise Unavailable("the server shows this only to people who are logged in", NEEDS_LOGIN)
        if self.code != 200:
            raise Unavailable(f"the server refused the request (error {self.code})")
        return self.body


@dataclass
class _Host:
    """`quota_ends_at` is the count of requests `sent` at which to wait until `resets`. Times are monotonic."""

    slots: asyncio.Semaphore
    sent: int = 0
    finished: int = 0
    quota_ends_at: int = 0
    resets: float = 0
    paused_until: float = 0
    failures_in_a_row: int = 0
    last_failure: str = ""

    def pause(self) -> float:
        """Seconds until another request may be sent."""
        return max(self.paused_until, self.resets if self.sent >= self.quota_ends_at else 0) - time.monotonic()

    def heed(self, response: httpx.Response, finished_before: int) -> None:
        """Note a reply's limits, by the server's own clock where it gives one.

        Only the requests that had finished before this one was sent are sure to be counted in what it says remains.
        """

        def limit(name: str) -> str:
            return response.headers.get(f"ratelimit-{name}") or response.headers.get(f"x-ratelimit-{name}", "")

        now = _moment(response.headers.get("date", ""), 0) or time.time()
        to_monotonic = time.monotonic() - now
        reset = _moment(limit("reset"), now)
        if response.is_error:
            until = _moment(response.headers.get("retry-after", ""), now)
            if not until and response.status_code == 429:
                until = reset
            self.paused_until = max(self.paused_until, until + to_monotonic)
        if limit("remaining").isdecimal():
            self.quota_ends_at = finished_before + 1 + int(limit("remaining"))
            self.resets = reset + to_monotonic


class Client:
    """GETs JSON. Use it inside one event loop, and close it."""

    def __init__(self, transport: httpx.AsyncBaseTransport | None = None, patience: Patience | None = None) -> None:
        self.patience = patience or Patience()
        self.answered = False
        self.unreachable: set[str] = set()
        self._hosts: dict[str, _Host] = {}
        self._http = httpx.AsyncClient(
            transport=transport or Guard(),
            headers={"User-Agent": "whotoask", "Accept": "application/json", "Accept-Encoding": "gzip"},
            timeout=httpx.Timeout(None, connect=self.patience.timeout / 4),
        )

    async def aclose(self) -> None:
        await self._http.aclose()

    def check_online(self) -> None:
        """Being offline is one message, not a failure for each account."""
        if self.unreachable and not self.answered:
            hosts = ", ".join(sorted(self.unreachable)[:3])
            raise InputError(f"Could not reach {hosts}. Check your internet connection and try again.")

    def longest_pause(self) -> tuple[float, str]:
        """The seconds left of the longest pause that a host has asked for, and that host."""
        return max(((host.pause(), name) for name, host in list(self._hosts.items())), default=(0, ""))

    async def get(self, address: str, params: dict[str, Any] | None = None, by_hand: bool = False) -> Reply:
        """Fetch an address. `by_hand` exempts it from the guard, but not a redirect to another server."""
        try:
            url = httpx.URL(address).copy_merge_params(params) if params else httpx.URL(address)
            for _ in range(MOST_REDIRECTS + 1):
                response, content = await self._persist(url, by_hand)
                if not response.has_redirect_location:
                    following = response.links.get("next", {}).get("url")
                    return Reply(response.status_code, _parsed(response, content), following or "")
                target = url.join(response.headers["location"])
                by_hand = by_hand and (target.scheme, target.netloc) == (url.scheme, url.netloc)
                url = target
        except (httpx.InvalidURL, UnicodeError) as error:
            raise Unavailable("the server's address is not valid") from error
        raise Unavailable("the server keeps redirecting")

    async def _persist(self, url: httpx.URL, by_hand: bool) -> tuple[httpx.Response, bytes]:
        host = self._hosts.setdefault(url.host, _Host(asyncio.Semaphore(self.patience.at_once)))
        for attempt in range(self.patience.tries):
            if host.failures_in_a_row >= 2 * self.patience.at_once:
                raise Unavailable(host.last_failure)
            await asyncio.sleep(self.patience.backoff * 2 ** (attempt - 1) if attempt else 0)
            code = None
            try:
                async with host.slots:
                    response, content = await self._send(host, url, by_hand)
            except (httpx.ConnectError, httpx.ConnectTimeout):
                self.unreachable.add(url.host)
                problem = f"{url.host} could not be reached"
            except TimeoutError:
                problem = f"{url.host} took too long to answer"
            except httpx.RequestError:
                problem = f"{url.host} sent a broken reply"
            else:
                code = response.status_code
                if code != 429:
                    host.failures_in_a_row = 0
                if code not in (408, 429, 500, 502, 503, 504):
                    return response, content
                problem = f"{url.host} {'is too busy' if code == 429 else 'has a fault'} (error {code})"
        if code in (None, 429):
            host.failures_in_a_row += 1
        host.last_failure = problem
        raise Unavailable(problem)

    async def _send(self, host: _Host, url: httpx.URL, by_hand: bool) -> tuple[httpx.Response, bytes]:
        while (pause := host.pause()) > 0:
            if pause > LONGEST_PAUSE:
                raise Unavailable(f"{url.host} asks to be left alone for {pause / 60:,.0f} minutes")
            await asyncio.sleep(min(pause, 0.25))  # A reply still on its way may show more room.
        host.sent += 1
        finished_before = host.finished
        try:
            async with (
                asyncio.timeout(self.patience.timeout),
                self._http.stream("GET", url, extensions={BY_HAND: by_hand}) as response,
            ):
                self.answered = True
                host.heed(response, finished_before)
                return response, await _read(response)
        finally:
            host.finished += 1


async def _read(response: httpx.Response) -> bytes:
    # Layers of compression would unpack to any size before it could be measured.
    if response.headers.get("content-encoding", "gzip").lower() not in ("gzip", "identity"):
        raise httpx.DecodingError("An encoding that was not asked for")
    content = bytearray()
    async for chunk in response.aiter_bytes():
        content += chunk
        if len(content) > MOST_BYTES:
            raise Unavailable("the server's reply is too large")
    return bytes(content)


def _parsed(response: httpx.Response, content: bytes) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(content)
    if response.is_success:
        raise Unavailable("the server's reply could not be read")
    return None


def _moment(value: str, now: float) -> float:
    """Epoch seconds from a delay, epoch seconds (Bluesky), an ISO time (Mastodon) or an HTTP date; else 0."""
    with suppress(ValueError):
        return float(value) if float(value) > 1e9 else now + max(0, float(value))
    for parse in (datetime.fromisoformat, parsedate_to_datetime):
        with suppress(ValueError, OverflowError):
            return parse(value).timestamp()
    return 0


async def paged(
    page: Callable[[str, int], Awaitable[tuple[Any, str]]],
    key: Callable[[Any], Hashable],
    most: int,
    notes: list[str] | None = None,
) -> list[Any]:
    """Up to `most` distinct items. `page(cursor, wanted)` gives a list and the next cursor, "" at either end.

    A short or empty page is not the end; a repeated cursor is, and so are a few pages in a row with nothing new.
    A page that cannot be had fails the whole list. With `notes`, the pages before it are kept, and a note says so.
    """
    found: dict[Hashable, Any] = {}
    cursor = ""
    seen = set()
    barren = 0
    while len(found) < most and cursor not in seen and barren < _MOST_BARREN_PAGES:
        seen.add(cursor)
        before = len(found)
        try:
            batch, cursor = await page(cursor, most - before)
            if not isinstance(batch, list):
                raise Unavailable("the server's reply could not be read")
        except Unavailable as error:
            if notes is None or not found:
                raise
            notes.append(f"There may be more, but a later page could not be fetched: {error}.")
            break
        found.update((name, item) for item in batch if (name := key(item)))
        barren = 0 if len(found) > before else barren + 1
    return list(found.values())[:most]


async def together(*jobs: Awaitable[Any]) -> list[Any]:
    """Like `asyncio.gather`, but the first failure calls off the others."""
    tasks = [asyncio.ensure_future(job) for job in jobs]
    try:
        return await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
