import gzip
import itertools
import threading
import time
from datetime import UTC, datetime
from email.utils import formatdate

import pytest

from benchmarks.networks import Answer
from core.collectors import evidence
from core.collectors.accounts import Account, Depth
from core.collectors.client import MOST_BYTES
from core.collectors.run import Collection
from core.errors import InputError


def on_feed_of(handle, answer):
    return lambda request: answer(request) if "Feed" in request.path and handle in request.query["actor"] else None


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (Answer(200, b'{"feed": [{"po'), "could not be read"),
        (Answer(200, b"[" * 100_000), "could not be read"),
        (Answer(200, {"feed": "none"}), "could not be read"),
        (Answer(200, b"{}", (("Content-Length", "50"), ("Connection", "close"))), "broken reply"),
        (Answer(200, b"{}", (("Content-Encoding", "gzip, gzip"),)), "broken reply"),
        (Answer(200, b" " * (MOST_BYTES + 1)), "too large"),
        (Answer(200, gzip.compress(b" " * (MOST_BYTES + 1)), (("Content-Encoding", "gzip"),)), "too large"),
        (Answer(503, b"Down"), "has a fault (error 503)"),
        (Answer(429, {}), "too busy"),
        (Answer(302, b"", (("Location", "?actor=bad.test"),)), "keeps redirecting"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_reply_fails_one_account_after_bounded_tries(networks, collect, answer, words):
    networks.add("bad.test"), networks.add("ida.test", posts=["Hello"])
    networks.fault = on_feed_of("bad.test", lambda _: answer)
    pool = collect("bad.test", "ida.test")
    table = evidence.statuses(pool)
    assert table["status"].tolist() == ["failed", "collected"]
    assert words in table.loc[0, "detail"]
    assert len([request for request in networks.requests if "Feed" in request.path]) <= 6


def test_a_server_that_hangs_times_out(networks, collect):
    networks.add("bad.test")
    networks.fault = on_feed_of("bad.test", lambda _: time.sleep(3))
    assert "too long" in evidence.statuses(collect("bad.test", timeout=0.5, tries=1)).loc[0, "detail"]


def test_odd_items_are_skipped_and_the_rest_kept(networks, collect):
    ida = networks.add("ida.test", "Half a pair \ud83d", ["Good"])
    ida.feed += [
        None,
        7,
        {"post": []},
        networks.post("ida.test", "Undated", 1, createdAt="0000-99", facets=[3], tags=4),
    ]
    pool = collect("ida.test")
    assert pool.posts["text"].tolist() == ["Good", "Undated"]
    assert pool.posts["created_at"].isna().tolist() == [False, True]


def test_a_passing_fault_is_retried(networks, collect):
    networks.add("ida.test", posts=["Hello"])
    answers = iter([Answer(502, b""), Answer(429, {})])
    networks.fault = on_feed_of("ida.test", lambda _: next(answers, None))
    assert len(collect("ida.test").posts) == 1


@pytest.mark.parametrize("cursors", [lambda: itertools.repeat("same"), lambda: map(str, itertools.count())])
def test_paging_that_never_advances_ends(networks, collect, cursors):
    ida, cursor = networks.add("ida.test", posts=["Hello"]), cursors()
    networks.fault = on_feed_of("ida.test", lambda _: Answer(200, {"feed": ida.feed, "cursor": next(cursor)}))
    assert len(collect("ida.test").posts) == 1
    assert len(networks.requests) <= 10


def test_a_short_or_empty_page_is_not_the_end(networks, collect):
    ida = networks.add("ida.test", posts=["One", "Two"])
    pages = iter([{"feed": ida.feed[:1], "cursor": "a"}, {"feed": [], "cursor": "b"}, {"feed": ida.feed[1:]}])
    networks.fault = on_feed_of("ida.test", lambda _: Answer(200, next(pages)))
    assert len(collect("ida.test").posts) == 2


def iso(moment):
    return datetime.fromtimestamp(moment, UTC).isoformat().replace("+00:00", "Z")


@pytest.mark.parametrize(
    ("code", "headers"),
    [
        (429, lambda now: {"Retry-After": "1"}),
        (429, lambda now: {"Retry-After": formatdate(now + 2, usegmt=True)}),
        (429, lambda now: {"RateLimit-Reset": str(int(now) + 2)}),
        (200, lambda now: {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": iso(now + 1)}),
        (200, lambda now: {"RateLimit-Remaining": "0", "RateLimit-Reset": "1500000001", "Date": formatdate(1.5e9)}),
    ],
)
def test_a_pause_that_the_server_asks_for_is_kept(networks, collect, status, code, headers):
    networks.add("ida.test")
    first = iter([Answer(code, networks.view("ida.test"), tuple(headers(time.time()).items()))])
    networks.fault = lambda _: next(first, None)
    assert status(collect("ida.test")) == {"ida.test": "collected"}
    assert networks.requests[1].time - networks.requests[0].time > 0.5


def test_a_quota_is_never_overrun_by_requests_under_way(networks, collect, status):
    handles = [networks.add(f"p{n}.test").handle for n in range(12)]
    window, lock, refused = {"end": 0, "left": 0}, threading.Lock(), []

    def limit(request):
        with lock:
            if time.time() >= window["end"]:
                window.update(end=time.time() + 1, left=25)
            window["left"] -= 1
            refused.extend([request] * (window["left"] < 0))
            headers = (("RateLimit-Remaining", str(max(window["left"], 0))), ("RateLimit-Reset", str(window["end"])))
        return networks._bluesky(request)._replace(headers=headers)

    networks.fault = limit
    assert set(status(collect(*handles)).values()) == {"collected"}
    assert len(networks.requests) == 60
    assert not refused


def test_a_host_that_wants_hours_or_is_dead_is_given_up_and_spoils_no_other(networks, collect, status):
    networks.add("ida.test")
    networks.fault = lambda request: Answer(429, {}, (("Retry-After", "7200"),)) if "busy" in request.host else None
    networks.addresses["dead.example"] = []
    pool = collect("ida.test", *(f"p{n}@{host}.example" for n in range(60) for host in ("busy", "dead")))
    assert [handle for handle, outcome in status(pool).items() if outcome != "failed"] == ["ida.test"]
    assert len([request for request in networks.requests if "busy" in request.host]) <= 10


def test_being_offline_is_one_message(networks, collect):
    hosts = [f"town{n}.example" for n in range(200)]
    networks.addresses = {host: [] for host in hosts}
    with pytest.raises(InputError, match=r"Could not reach town.*internet connection"):
        collect(*(f"ida@{host}" for host in hosts))


def test_a_stopped_or_crashed_collection_resumes_without_fetching_anyone_twice(networks, client, journal):
    accounts = [Account("bluesky", networks.add(f"p{n}.test", "Bio", ["Hello"]).handle) for n in range(6)]
    first = Collection(accounts, Depth(), journal, lambda: lambda _: False, client(at_once=1))

    def stop(request):
        if request.query.get("actor") == "p3.test":
            first.stop()
            time.sleep(2)

    networks.fault = stop
    done = first.run()
    assert [result.account for result in done] == accounts[:3]
    assert "3 of 6 accounts done, about" in first.line()
    assert journal.stat().st_mode & 0o777 == 0o600

    journal.write_bytes(journal.read_bytes()[:-20])  # The crash cut the third record short.
    networks.fault, networks.requests = lambda _: None, []
    results = Collection(accounts, Depth(), journal, lambda: lambda _: False, client()).run()
    assert results[:2] == done[:2]
    assert len(results) == 6
    fetched = {request.query["actor"] for request in networks.requests if "getProfile" in request.path}
    assert fetched == {account.handle for account in accounts[2:]}
