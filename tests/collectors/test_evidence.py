import random

import pandas as pd
import pytest

from benchmarks.networks import Answer
from core import projects
from core.collectors import evidence
from core.collectors.accounts import Account, Post, Profile, Result
from core.collectors.discover import add_picked, discover
from core.errors import InputError
from core.pool import Pool, merge
from core.projects import rights

LIST = {"name": "Well diggers", "description": "Pumps", "creator": "org.test"}


def links(*rows):
    return pd.DataFrame(rows, columns=["person_id", "relation", "target"]).assign(network="bluesky")


@pytest.fixture
def imported(networks):
    """Ida has both networks, and the user's files already say something of her on one of them."""
    networks.add("org.test", "Today's bio"), networks.add("jo.test", "Jo's bio", ["Jo's post"], follows=["ida.test"])
    networks.add("ida.test", "Sky bio", ["Sky post"], follows=["org.test", "jo.test"])
    networks.add("ida@town.example", "Toot bio", ["Toot"], more={"bot": True})
    people = {"name": ["Ida Marsh", None], "bio": ["Our note", None], "bluesky": ["ida.test", "jo.test"]}
    return Pool.of(
        pd.DataFrame(people | {"mastodon": ["ida@town.example", None]}, ["1", "2"]),
        pd.DataFrame({"person_id": ["1"], "network": "bluesky", "text": "Imported post"}),
        links(("1", "follows", "org.test"), ("1", "follows", "old.test")),
        pd.DataFrame({"network": ["bluesky"], "target": "org.test", "text": "Imported bio"}),
        pd.DataFrame({"Job": ["Nurse", None]}, ["1", "2"]),
        {"Job": "demographics"},
    )


def test_collecting_adds_to_what_was_imported_and_deleting_gives_it_back(imported, collect, everything):
    pool = collect(imported)
    assert pool.people["name"].tolist() == ["Ida Marsh", "Jo"]
    assert pool.people.at["1", "bio"] == "Our note\nSky bio\nToot bio"
    assert sorted(pool.posts["text"]) == ["Imported post", "Jo's post", "Sky post", "Toot"]
    assert not pool.links.duplicated(["person_id", "network", "relation", "target"]).any()
    assert pool.own.equals(imported.own)
    assert pool.evidence == imported.evidence
    assert everything(collect(pool)) == everything(pool)
    assert everything(evidence.delete(collect(pool))) == everything(imported)


def test_deleting_leaves_a_later_import_after_a_save_and_an_erasure(imported, collect):
    later = Pool.of(imported.people[[]], links=links(("2", "follows", "later.test")))
    project = projects.create("List", merge(collect(imported), later).pool)
    assert sorted(evidence.delete(project.people.current()).links["target"]) == ["later.test", "old.test", "org.test"]
    rights.erase(project, "2")
    assert sorted(evidence.delete(project.people.current()).links["target"]) == ["old.test", "org.test"]


def test_a_later_import_of_what_was_collected_is_the_users_own(imported, collect):
    people = pd.DataFrame({"name": ["Jo"], "bio": "Jo's bio"}, ["2"])
    pool = collect(imported)
    posts, targets = (table.drop(columns="collected") for table in (pool.posts, pool.targets))
    later = Pool.of(people, posts, links(("2", "follows", "ida.test")), targets[targets["target"] == "jo.test"], people)
    merged = merge(pool, later).pool
    assert (len(merged.posts), len(merged.links)) == (len(pool.posts), len(pool.links))
    assert merged.people.equals(pool.people)
    left = evidence.delete(collect(merged))
    assert left.people.loc["2", ["name", "bio"]].tolist() == ["Jo", "Jo's bio"]
    assert sorted(left.posts["text"]) == ["Imported post", "Jo's post"]
    assert sorted(left.links["target"]) == ["ida.test", "old.test", "org.test"]
    assert sorted(left.targets["text"]) == ["Imported bio", "Jo's bio"]


@pytest.mark.parametrize("seed", range(4))
def test_whatever_the_order_deleting_leaves_just_the_imports(seed):
    rng, words = random.Random(seed), ["a.test", "b.test", "c.test"]
    people = pd.DataFrame({"bluesky": words}, words)
    pool = imports = Pool.of(people)
    for day in range(1, 9):
        who, word, other = rng.choices(words, k=3)
        if rng.random() < 0.5:
            row = pd.DataFrame({"person_id": [who], "network": "bluesky", "text": word, "target": other})
            sheet = people.loc[[who]].assign(name=word, bio=word)
            new = Pool.of(sheet, row, row.assign(relation="follows"), row, sheet)
            pool, imports = merge(pool, new).pool, merge(imports, new).pool
        else:
            status = rng.choice(["collected", "collected", "collected", "failed", "opted out"])
            found = [Profile(who, word, word), [Post("post", word, "", "")], [Profile(other, bio=word)]]
            found = found if status == "collected" else []
            pool = evidence.add(pool, [Result(Account("bluesky", who), status, "", "", f"2026-01-0{day}", *found)])
        left = evidence.delete(pool)
        assert left.people.equals(imports.people)
        for name, table in imports.tables().items():
            assert sorted(left.tables()[name].to_csv(index=False).split()) == sorted(table.to_csv(index=False).split())


def test_a_refresh_replaces_what_changed_and_drops_who_has_opted_out(imported, networks, collect, everything):
    pool = collect(imported)
    networks.add("ida.test", "New bio", ["New post"], follows=["jo.test"])
    networks.people["jo.test"].more = {"labels": [{"val": "!no-unauthenticated"}]}
    held = everything(collect(pool))
    assert all(words in held for words in ("New bio", "New post", "Our note", "Imported post", "Toot bio"))
    assert not any(words in held for words in ("Sky", "Jo's", ",Jo,"))


def test_a_failed_refresh_keeps_the_earlier_evidence(imported, networks, collect, status):
    pool = collect(imported)
    networks.fault = lambda _: Answer(500, {})
    again = collect(collect(pool))
    assert set(status(again).values()) == {"failed"}
    assert again.posts.equals(pool.posts)
    assert evidence.statuses(again)["date"].equals(evidence.statuses(pool)["date"])


def test_a_corrected_handle_is_waiting_again(networks, collect):
    pool = collect("typo.test")
    assert not evidence.accounts(evidence.statuses(pool), missing_only=True)
    corrected = pool.changed(people=pool.listed.assign(bluesky="ida.test"))
    assert evidence.accounts(evidence.statuses(corrected), missing_only=True) == [("bluesky", "ida.test")]


@pytest.fixture
def find(networks, client):
    networks.add("org.test"), networks.add("ida.test", "I dig wells"), networks.add("jo.test", follows=["org.test"])
    networks.add("kit.test", "Sketches wells"), networks.add("erased.test", "Loves wells")
    networks.add("shy.test", "wells", more={"labels": [{"val": "!no-unauthenticated"}]})
    networks.lists["good"] = LIST | {"purpose": "app.bsky.graph.defs#curatelist"}, ["jo.test", "ida.test", "shy.test"]
    networks.lists["mute"] = LIST | {"purpose": "app.bsky.graph.defs#modlist"}, ["org.test"]
    return lambda query: discover(query, "erased.test".__eq__, client())


def found(discovery):
    return [one.profile.handle for one in discovery.candidates]


def test_a_topic_finds_profiles_and_packs_and_only_the_picked_are_added(find, networks, collect, linked):
    discovery = find("well")
    assert (found(discovery), discovery.skipped) == (["ida.test", "jo.test", "kit.test"], 2)
    assert not [request for request in networks.requests if "Feed" in request.path]
    mine = Pool.of(pd.DataFrame({"bluesky": ["ida.test"]}, ["7"]))
    pool = add_picked(add_picked(mine, "bluesky", discovery.candidates[:1]), "bluesky", discovery.candidates[::2])
    assert pool.people["bluesky"].tolist() == ["ida.test", "kit.test"]
    refreshed = collect(collect(pool))
    assert linked(refreshed, "listed_in") == ["well diggers (by @org.test)"]
    assert refreshed.targets["text"].tolist() == ["Well diggers"]
    deleted = evidence.delete(refreshed)
    assert (len(deleted.people), len(deleted.links), len(deleted.targets)) == (2, 0, 0)


def test_a_link_gives_members_and_a_handle_gives_followers(find, networks):
    assert found(find("https://bsky.app/profile/org.test/lists/good?ref=x")) == ["jo.test", "ida.test"]
    assert networks.requests[-1].query["list"] == "at://did:plc:org.test/app.bsky.graph.list/good"
    for query in ("@org.test", "Org.Test", "https://bsky.app/profile/org.test"):
        assert found(find(query)) == ["jo.test"]
    networks.add("org@town.example"), networks.add("fan@far.example", follows=["org@town.example"])
    assert found(find("@org@town.example")) == ["fan@far.example"]


def test_one_refused_search_leaves_the_other(find, networks):
    networks.fault = lambda request: Answer(403, b"No") if "searchStarterPacks" in request.path else None
    discovery = find("well")
    assert found(discovery) == ["ida.test", "kit.test"]
    assert "Starter packs could not be searched" in discovery.notes[0]


@pytest.mark.parametrize(
    ("query", "field", "page"),
    [
        ("sketch", "actors", lambda view: view),
        ("@org.test", "followers", lambda view: view),
        ("https://bsky.app/profile/org.test/lists/good", "items", lambda view: {"subject": view}),
    ],
)
def test_a_refused_second_page_leaves_the_first(find, networks, query, field, page):
    def refuse(request):
        if "cursor" in request.query:
            return Answer(403, b"Request forbidden by administrative rules.")
        if "limit" in request.query and "Packs" not in request.path:
            return Answer(200, {field: [page(networks.view("kit.test"))], "cursor": "1"})
        return None

    networks.fault = refuse
    discovery = find(query)
    assert found(discovery) == ["kit.test"]
    assert [note.partition(":")[0] for note in discovery.notes] == [
        "There may be more, but a later page could not be fetched"
    ]


def test_what_moderators_hide_is_not_found(find, networks):
    hidden = {"labels": [{"val": "!hide"}]}
    networks.people["kit.test"].more = hidden
    networks.lists["good"][0].update(hidden)
    assert found(find("well")) == ["ida.test"]


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("https://bsky.app/profile/org.test/lists/mute", "moderation list"),
        ("https://bsky.app/profile/org.test/lists/none", "no such list"),
        ("@nobody.test", "no account has this handle"),
        ("@shy.test", "asks not to be shown"),
        ("https://go.bsky.app/abc", "copy the long one"),
        ("https://x.com/someone", "not a Bluesky list"),
        (" ", "Type a topic"),
    ],
)
def test_a_search_that_cannot_be_made_says_why(find, query, words):
    with pytest.raises(InputError, match=words):
        find(query)
