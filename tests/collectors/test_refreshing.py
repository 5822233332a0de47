"""What a refresh may take away, and what goes when a handle changes."""

import pandas as pd
import pytest

from benchmarks.networks import Answer
from core.collectors import evidence
from core.collectors.discover import add_picked, discover
from core.pool import Pool, merge
from core.pool.collected import up_to_date

SKY, TOOT = "ida.test", "ida@town.example"
PAGE = b"<html>No</html>"
LONG_AGO = "2020-01-01"


@pytest.fixture
def earlier(networks, collect):
    """Ida's account as it was collected on an earlier day, with two pages of posts, a follow and a follower."""

    def make(handle):
        networks.add(handle.replace("ida", "org"), "Shelter", follows=[handle])
        networks.add(handle, "Nurse", [f"Post {n}" for n in range(101)], follows=[handle.replace("ida", "org")])
        pool = collect(handle)
        tables = {name: getattr(pool, name).assign(collected=LONG_AGO) for name in ("posts", "links", "targets")}
        return pool.changed(accounts=pool.accounts.assign(date=LONG_AGO), **tables)

    return make


def held(pool):
    return [table.to_csv(index=False) for table in (pool.people, pool.posts, pool.links, pool.targets)]


@pytest.mark.parametrize(
    ("handle", "where", "answer", "outcome"),
    [
        (SKY, "", Answer(403, PAGE), "needs login"),
        (SKY, "", Answer(401, {"error": "AuthMissing"}), "needs login"),
        (SKY, "", Answer(400, PAGE), "failed"),
        (SKY, "", Answer(400, {"error": "InvalidRequest", "message": "Try again"}), "failed"),
        (SKY, "", Answer(404, PAGE), "failed"),
        (SKY, "cursor", Answer(403, PAGE), "needs login"),
        (SKY, "getFollowers", Answer(403, PAGE), "needs login"),
        (SKY, "getRecord", Answer(403, PAGE), "failed"),
        (TOOT, "", Answer(403, PAGE), "needs login"),
        (TOOT, "", Answer(404, PAGE), "failed"),
        (TOOT, "lookup", Answer(422, {"error": "Needs a user"}), "needs login"),
        (TOOT, "lookup", Answer(404, {"error": "Not implemented"}), "failed"),
        (TOOT, "webfinger", Answer(403, PAGE), "failed"),
        (TOOT, "max_id", Answer(403, PAGE), "needs login"),
    ],
)
def test_a_refusal_keeps_what_was_collected(earlier, networks, collect, handle, where, answer, outcome):
    pool = earlier(handle)
    networks.fault = lambda request: answer if where in f"{request.path} {request.query}" else None
    refused = collect(collect(pool))
    assert held(refused) == held(pool)
    row = evidence.statuses(refused).loc[0]
    assert (row.status, row.date, row.detail.count("what was collected before is kept")) == (outcome, LONG_AGO, 1)
    assert not collect.journal  # So a resumed collection asks again.

    networks.fault = lambda _: None
    networks.add(handle, posts=["Newer"])
    assert collect(refused).posts["text"].tolist() == ["Newer"]


def test_a_refusal_in_another_copy_takes_nothing_away(earlier, networks, collect):
    pool = earlier(SKY)
    networks.fault = lambda _: Answer(403, PAGE)
    refused = collect(collect(SKY))
    assert "kept" not in evidence.statuses(refused).loc[0, "detail"]
    assert held(up_to_date(merge(pool, refused).pool)) == held(pool)


def test_a_refused_follow_list_is_kept_while_the_rest_is_refreshed(earlier, networks, collect, linked):
    pool = earlier(TOOT)
    networks.add("org@town.example")
    networks.add(TOOT, posts=["Newer"])
    networks.fault = lambda request: Answer(403, PAGE) if request.path.endswith("following") else None
    pool = collect(collect(pool))
    assert pool.posts["text"].tolist() == ["Newer"]
    assert (linked(pool, "follows"), linked(pool, "followed_by")) == (["org@town.example"], [])
    assert pool.targets["text"].tolist() == ["Shelter"]
    assert "refused a follow list" in evidence.statuses(pool).loc[0, "detail"]


def test_follow_lists_that_their_owner_has_since_hidden_go(earlier, networks, collect):
    pool = earlier(TOOT)
    networks.people[TOOT].more = {"hide_collections": True}
    pool = collect(pool)
    assert (len(pool.posts), len(pool.links), len(pool.targets)) == (101, 0, 0)


@pytest.mark.parametrize(
    ("handle", "answer"),
    [
        (SKY, None),
        (SKY, Answer(400, {"error": "AccountDeactivated"})),
        (SKY, Answer(400, {"error": "AccountTakedown"})),
        (TOOT, None),
        (TOOT, Answer(410, b"")),
    ],
)
def test_an_account_that_is_gone_takes_its_evidence_with_it(earlier, networks, collect, status, handle, answer):
    pool = earlier(handle)
    del networks.people[handle]
    networks.fault = lambda _: answer
    pool = collect(pool)
    assert status(pool) == {handle: "not found"}
    assert pool.posts.empty and pool.links.empty and pool.targets.empty and pool.people["bio"].isna().all()


def test_an_opt_out_outlasts_a_refusal_and_still_bars_an_old_copy(earlier, networks, collect, status):
    old = earlier(SKY)
    networks.people[SKY].more = {"labels": [{"val": "!no-unauthenticated"}]}
    pool = collect(old)
    networks.fault = lambda _: Answer(403, PAGE)
    pool = up_to_date(merge(collect(pool), old).pool)
    assert status(pool) == {SKY: "opted out"}
    assert pool.posts.empty


@pytest.fixture
def mistaken(networks, client, collect):
    """Ida has a stranger's Bluesky handle, found in a list, beside her own Mastodon address and an imported post."""
    networks.add("club.test", "Stranger's club")
    bot = {"displayName": "Stranger", "labels": [{"val": "bot"}]}
    networks.add("typo.test", "Stranger's bio", ["Stranger's post"], follows=["club.test"], more=bot)
    networks.add(SKY, posts=["Sky post"]), networks.add(TOOT, posts=["Toot"])
    about = {"name": "Stranger's list", "creator": "club.test", "purpose": "app.bsky.graph.defs#curatelist"}
    networks.lists["list"] = about, ["typo.test"]
    people = pd.DataFrame({"bluesky": "typo.test", "mastodon": TOOT}, ["1"])
    pool = Pool.of(people, pd.DataFrame({"person_id": ["1"], "network": "bluesky", "text": "Imported"}))
    found = discover("https://bsky.app/profile/club.test/lists/list", lambda _: False, client())
    pool = collect(add_picked(pool, "bluesky", found.candidates))
    assert sorted(pool.links["relation"]) == ["follows", "listed_in"]
    return pool


@pytest.mark.parametrize("handle", [SKY, None])
@pytest.mark.parametrize("collect_again", [False, True])
def test_a_strangers_evidence_goes_with_their_handle(mistaken, collect, everything, handle, collect_again):
    pool = mistaken.changed(people=mistaken.listed.assign(bluesky=handle))
    pool = collect(pool) if collect_again else up_to_date(pool)
    assert not any(words in everything(pool).lower() for words in ("stranger", "typo", "club"))
    assert set(pool.posts["text"]) == {"Imported", "Toot"} | ({"Sky post"} if handle and collect_again else set())
    assert pool.people.at["1", "name"] == "Ida"
    assert pool.people["organisation"].isna().all()
