"""Against Bluesky's reference server, as `seed.mjs` fills it. Start these with `tests/reference/run`."""

import json
import os
import subprocess
from pathlib import Path

import httpx
import pytest

from benchmarks.browser import WHOTOASK
from core.collectors import evidence
from core.collectors.accounts import Account, Depth
from core.collectors.client import Client
from core.collectors.discover import discover
from core.collectors.run import Collection
from core.errors import InputError
from core.readers import read_pool

SEEDED = json.loads(Path(os.environ["WHOTOASK_SEEDED"]).read_text())


def test_the_command_collects(tmp_path):
    expected = dict.fromkeys(["noor", "piet", "ticker", "pantry"], "collected")
    expected |= {"quiet": "opted out", "hidden": "opted out", "closed": "not found", "nobody": "not found"}
    (tmp_path / "list.csv").write_text("person_id,bluesky\n" + "".join(f"{one},@{one}.test\n" for one in expected))
    subprocess.run([*WHOTOASK, "collect", tmp_path / "list.csv", "--out", tmp_path / "pool"], check=True)
    pool = read_pool(tmp_path / "pool").pool
    assert evidence.statuses(pool).set_index("person_id")["status"].to_dict() == expected
    assert pool.people["organisation"].dropna().index.tolist() == ["ticker"]
    assert (pool.posts["person_id"] == "piet").sum() == 120
    posts, links = (table[table["person_id"] == "noor"] for table in (pool.posts, pool.links))
    assert dict(zip(posts["kind"], posts["text"], strict=True)) == {
        "post": "Packed forty food bank parcels with @emeka.test #volunteering",
        "repost": "RT @pantry.test: We are short of tinned fruit this week",
        "reply": "I will bring some",
        "quote": "Can anyone else give?",
    }
    assert posts["created_at"].notna().all()
    assert set(zip(links["relation"], links["target"], strict=True)) == {
        *(("follows", f"{name}.test") for name in ("pantry", "wanda", "quiet")),
        *((relation, "pantry.test") for relation in ("reposts", "mentions")),
    }
    assert pool.targets.set_index("target")["text"]["wanda.test"].startswith("Water engineer")
    assert not any("Unshown" in table.to_csv() for table in (pool.people, pool.posts, pool.targets))


def test_the_wish_not_to_be_recommended_is_found_through_the_directory(tmp_path, monkeypatch):
    class ToReference(httpx.AsyncHTTPTransport):
        async def handle_async_request(self, request):
            port = {"public.api.bsky.app": 2584, "plc.directory": 2582, "localhost": 2583}[request.url.host]
            request.url = request.url.copy_with(scheme="http", host="127.0.0.1", port=port)
            return await super().handle_async_request(request)

    monkeypatch.delenv("WHOTOASK_BLUESKY_URL")
    accounts = [Account("bluesky", "aloof.test"), Account("bluesky", "tomas.test")]
    results = Collection(accounts, Depth(), tmp_path / "journal", lambda: lambda _: False, Client(ToReference())).run()
    assert {one.account.handle: one.status for one in results} == {"aloof.test": "opted out", "tomas.test": "collected"}


@pytest.mark.parametrize(
    ("query", "names", "title"),
    [
        (SEEDED["list"], {"wanda"}, "Water people (by @pantry.test)"),
        (SEEDED["pack"], {"noor", "emeka"}, "Food rescue crew (by @pantry.test)"),
        ("rescue", {"noor", "emeka"}, "Food rescue crew (by @pantry.test)"),
        ("wanda", {"wanda"}, "Profile search"),
        ("@pantry.test", {"noor", "emeka"}, "Followers of @pantry.test"),
    ],
    ids=["list", "pack", "pack by topic", "profile search", "followers"],
)
def test_discovery(query, names, title):
    found = discover(query, lambda _: False).candidates
    assert {one.profile.handle for one in found} == {f"{name}.test" for name in names}
    assert {group.title for one in found for group in one.found_in} == {title}


def test_a_moderation_list_is_refused():
    with pytest.raises(InputError, match="moderation list"):
        discover(SEEDED["muted"], lambda _: False)
