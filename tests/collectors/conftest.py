"""Every request in these tests ends at one loopback server. Names are never really looked up."""

import httpx
import pandas as pd
import pytest

from benchmarks.networks import serving
from core.collectors import evidence
from core.collectors.accounts import Depth
from core.collectors.client import Client, Patience
from core.collectors.guard import Guard
from core.collectors.run import Collection
from core.pool import Pool

PUBLIC = "93.184.216.34"  # Only ever handed to the transport below, which replaces it.


class ToLoopback(httpx.AsyncHTTPTransport):
    """Notes where the guard would have connected, and goes to the test's own server instead."""

    def __init__(self, networks):
        super().__init__(verify=False)
        self.networks = networks

    async def handle_async_request(self, request):
        self.networks.dialled.append((request.url.host, request.extensions.get("sni_hostname")))
        request.url = request.url.copy_with(scheme="http", host="127.0.0.1", port=self.networks.port)
        return await super().handle_async_request(request)


@pytest.fixture
def networks(monkeypatch):
    with serving() as served:
        served.dialled, served.addresses = [], {}
        monkeypatch.setenv("WHOTOASK_BLUESKY_URL", f"http://127.0.0.1:{served.port}")
        yield served


@pytest.fixture
def client(networks):
    async def resolve(host):
        found = networks.addresses.get(host, [PUBLIC])
        if not found:
            raise OSError("No such host")
        return found

    def make(**patience):
        return Client(Guard(resolve, lambda: ToLoopback(networks)), Patience(**{"backoff": 0.01, **patience}))

    return make


@pytest.fixture
def journal(tmp_path):
    return tmp_path / "journal.jsonl"


@pytest.fixture
def collect(client, journal):
    """Collect for a pool, or for handles, which are then the ids too. Gives the pool with its evidence."""

    def run(*people, depth=None, erased=(), **patience):
        pool = people[0]
        if not isinstance(pool, Pool):
            pool = Pool.of(pd.DataFrame([{"mastodon" if "@" in one else "bluesky": one} for one in people], people))
        accounts, barred = evidence.accounts(evidence.statuses(pool)), evidence.barred_in(pool, erased.__contains__)
        results = Collection(accounts, depth or Depth(), journal, lambda: barred, client(**patience)).run()
        run.journal = journal.read_text() if journal.exists() else ""
        journal.unlink(missing_ok=True)
        return evidence.add(pool, results)

    return run


@pytest.fixture
def status():
    return lambda pool: evidence.statuses(pool).set_index("handle")["status"].to_dict()


@pytest.fixture
def linked():
    return lambda pool, relation: sorted(pool.links.loc[pool.links["relation"] == relation, "target"])


@pytest.fixture
def everything():
    return lambda pool: "".join(t.to_csv() for t in (pool.people, *pool.tables().values()))
