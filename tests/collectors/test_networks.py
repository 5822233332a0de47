from datetime import date

import pandas as pd
import pytest

from benchmarks.networks import Answer
from core.collectors import evidence
from core.collectors.accounts import Depth
from core.pool import Pool

HIDDEN = {"labels": [{"val": "!no-unauthenticated"}]}
REPOST = {"reason": {"$type": "app.bsky.feed.defs#reasonRepost", "indexedAt": "2026-04-02T08:00:00Z"}}


def test_bluesky_profile_posts_and_follows(networks, collect, linked):
    networks.add("shelter.test", "Night shelter", follows=["ida.test"], more={"labels": [{"val": "bot"}]})
    networks.add("jo.test")
    ida = networks.add("ida.test", "Nurse\nand cyclist", ["Soup with @shelter.test #winter"], follows=["shelter.test"])
    ida.feed += [
        networks.post("shelter.test", "Blankets wanted") | REPOST,
        networks.post("ida.test", "Me too", 1, reply={"root": {}})
        | {"reply": {"parent": {"author": networks.view("jo.test")}}},
        networks.post("ida.test", "Look", 2, embed={"$type": "app.bsky.embed.gallery"}, tags=["Rota"]),
        networks.post("ida.test", "New", 3, embed={"$type": "app.bsky.embed.hologram"}),
        networks.post("ida.test", "Pin", 4) | {"reason": {"$type": "app.bsky.feed.defs#reasonPin"}},
    ]
    pool = collect("ida.test", "shelter.test")
    assert pool.people.loc["ida.test", ["name", "bio"]].tolist() == ["Ida", "Nurse and cyclist"]
    assert pool.people["organisation"].dropna().to_dict() == {"shelter.test": "yes"}
    assert pool.posts["kind"].tolist() == ["post", "repost", "reply", "photo", "post", "post"]
    assert pool.posts.loc[1, ["text", "created_at", "url"]].tolist() == [
        "RT @shelter.test: Blankets wanted",
        pd.Timestamp("2026-04-02 08:00"),
        "https://bsky.app/profile/shelter.test/post/900",
    ]
    assert (linked(pool, "mentions"), linked(pool, "hashtag")) == (["jo.test"], ["rota"])
    assert linked(pool, "follows") == linked(pool, "followed_by") == ["ida.test", "shelter.test"]
    assert pool.targets.set_index("target")["text"]["shelter.test"] == "Night shelter"
    assert evidence.statuses(pool).loc[0, ["source", "date"]].tolist() == ["127.0.0.1", date.today().isoformat()]
    assert not pool.evidence


def test_mastodon_is_asked_at_home_and_its_html_becomes_text(networks, collect, linked):
    networks.add("kit@far.example", "Wells &amp; pumps", more={"group": True})
    networks.add("near@town.example", "Neighbour")
    fields = {"fields": [{"name": "Work", "value": "<a href='x'>Clinic</a>"}]}
    ida = networks.add("ida@town.example", "Nurse", follows=["kit@far.example", "near@town.example"], more=fields)
    html = "Hi <a href='https://far.example/@kit'>@<span>kit</span></a><br><a href='t'>#<span>Water</span></a> <![x"
    ida.feed = [
        networks.post(ida.handle, html, 1, mentions=[{"url": "https://far.example/@kit", "acct": "kit@far.example"}]),
        networks.post(ida.handle, "", 2, reblog=networks.post("kit@far.example", "New pump")),
        networks.post(ida.handle, "Yes", 3, in_reply_to_id="1", spoiler_text="Food"),
        networks.post(ida.handle, "Secret", 4, visibility="private"),
    ]
    pool = collect(ida.handle, "kit@far.example")
    assert pool.posts["text"].tolist() == [
        "Hi @kit@far.example\n#Water <![x",
        "RT @kit@far.example: New pump",
        "Food\nYes",
    ]
    assert pool.posts["kind"].tolist() == ["post", "repost", "reply"]
    assert pool.people["bio"].tolist() == ["Nurse Work: Clinic", "Wells & pumps"]
    assert pool.people.at["kit@far.example", "organisation"] == "yes"
    assert linked(pool, "follows") == ["kit@far.example", "near@town.example"]
    assert evidence.statuses(pool)["source"].tolist() == ["api.town.example", "api.far.example"]


@pytest.mark.parametrize("ending", [".test", "@town.example"])
def test_pages_are_followed_up_to_the_depth(networks, collect, linked, ending):
    others = [networks.add(f"p{n}{ending}", follows=[f"ida{ending}"]).handle for n in range(170)]
    networks.add(f"ida{ending}", posts=[f"Post {n}" for n in range(250)], follows=others)
    pool = collect(f"ida{ending}", depth=Depth(posts=130, follows=500, followers=0))
    assert pool.posts["text"].tolist() == [f"Post {n}" for n in range(130)]
    assert linked(pool, "follows") == sorted(others)
    assert not [request for request in networks.requests if "ollowers" in request.path]


@pytest.mark.parametrize("more", [{"hide_collections": True}, {"hide_collections": None, "following_count": 12}])
def test_hidden_follow_lists_are_unknown(networks, collect, more):
    networks.add("ida@town.example", posts=["Hello"], more=more)
    pool = collect("ida@town.example")
    assert evidence.statuses(pool).loc[0, "detail"] == "follow lists are hidden, so they are unknown"
    assert (len(pool.posts), len(pool.links)) == (1, 0)


@pytest.mark.parametrize(
    ("ending", "more"),
    [(".test", HIDDEN), (".test", {"labels": [{"val": "!hide"}]})]
    + [("@town.example", {flag: True}) for flag in ("locked", "noindex", "memorial")]
    + [("@town.example", {flag: False}) for flag in ("indexable", "discoverable")]
    + [("@town.example", {"note": "Private words #NoBot"})],
)
def test_nothing_that_an_opted_out_account_wrote_is_kept(networks, collect, status, everything, ending, more):
    shy = networks.add(f"shy{ending}", "Private bio", ["Private post"], follows=[f"ida{ending}"], more=more)
    ida = networks.add(f"ida{ending}", follows=[shy.handle])
    ida.feed = [shy.feed[0] | REPOST if ending == ".test" else networks.post(ida.handle, "", reblog=shy.feed[0])]
    pool = collect(ida.handle, shy.handle)
    assert status(pool) == {ida.handle: "collected", shy.handle: "opted out"}
    assert "Private" not in everything(pool) + collect.journal
    assert pool.links["relation"].tolist() == ["follows"]
    assert len([request for request in networks.requests if "Feed" in request.path or "statuses" in request.path]) == 1


def test_unset_flags_ask_for_nothing(networks, collect, status):
    networks.add("ida@town.example", more={"discoverable": None, "noindex": False, "indexable": True})
    networks.add("ida.test", more={"labels": [{"val": "!no-unauthenticated", "neg": True}]})
    assert set(status(collect("ida@town.example", "ida.test")).values()) == {"collected"}


def test_the_wish_not_to_be_recommended_is_read_from_the_accounts_own_host(networks, collect, status, monkeypatch):
    monkeypatch.delenv("WHOTOASK_BLUESKY_URL")  # The fake transport still takes every request to the loopback server.
    networks.add("shy.test"), networks.add("ida.test")

    def hosts(request):
        if request.host == "plc.directory":
            return Answer(200, {"service": [{"id": "#atproto_pds", "serviceEndpoint": "https://home.example"}]})
        if request.host == "home.example" and "shy" in request.query["repo"]:
            return Answer(200, {"value": {"hideFromAlgorithmicRecommendations": True}})
        return None

    networks.fault = hosts
    assert status(collect("ida.test", "shy.test")) == {"ida.test": "collected", "shy.test": "opted out"}


@pytest.mark.parametrize(
    ("host", "answer", "outcome"),
    [
        ("home.example", Answer(400, {"error": "RecordNotFound"}), "collected"),
        ("home.example", Answer(400, {"message": "Could not locate record: at://ida.test"}), "collected"),
        ("home.example", Answer(200, {"value": {"hideFromAlgorithmicRecommendations": False}}), "collected"),
        ("home.example", Answer(400, {"error": "InvalidRequest", "message": "Could not find repo"}), "failed"),
        ("home.example", Answer(403, b"<html>Forbidden</html>"), "failed"),
        ("home.example", Answer(404, b"Not found"), "failed"),
        ("home.example", Answer(501, {"error": "MethodNotImplemented"}), "failed"),
        ("home.example", Answer(503, b"Down"), "failed"),
        ("home.example", Answer(200, {}), "failed"),
        ("plc.directory", Answer(404, {"message": "DID not registered"}), "failed"),
        ("plc.directory", Answer(200, {"service": []}), "failed"),
    ],
)
def test_an_account_is_collected_only_if_its_declaration_is_known(
    networks, collect, monkeypatch, host, answer, outcome
):
    monkeypatch.delenv("WHOTOASK_BLUESKY_URL")
    networks.add("ida.test", posts=["Hello"])
    directory = Answer(200, {"service": [{"id": "#atproto_pds", "serviceEndpoint": "https://home.example"}]})
    answers = {"plc.directory": directory, host: answer}
    networks.fault = lambda request: answers.get(request.host)
    row = evidence.statuses(collect("ida.test")).loc[0]
    assert row.status == outcome
    assert ("opt-out setting could not be checked" in row.detail) == (outcome == "failed")
    assert any("Feed" in request.path for request in networks.requests) == (outcome == "collected")


@pytest.mark.parametrize(("code", "outcome"), [(501, "collected"), (404, "collected"), (403, "failed")])
def test_a_server_named_by_hand_need_not_serve_declarations(networks, collect, code, outcome):
    networks.add("ida.test")
    networks.fault = lambda request: Answer(code, {}) if "getRecord" in request.path else None
    row = evidence.statuses(collect("ida.test")).loc[0]
    assert row.status == outcome and "opt-out setting could not be checked" in row.detail


def test_a_post_that_moderators_hide_is_left_out(networks, collect):
    ida = networks.add("ida.test", posts=["Hidden", "Shown"])
    ida.feed[0]["post"]["labels"] = [{"val": "!hide"}]
    assert collect("ida.test").posts["text"].tolist() == ["Shown"]


def test_emoji_shortcodes_are_not_words(networks, collect):
    name = {"display_name": ":flag_ie: Ida :verified: Marsh :bike:\u200b:tea:"}
    networks.add("ida@town.example", "Nurse :blobcat:", [":blobcat:", "At 10:30:00 :tea: use std::sort"], more=name)
    pool = collect("ida@town.example")
    assert pool.people.iloc[0][["name", "bio"]].tolist() == ["Ida Marsh", "Nurse"]
    assert pool.posts["text"].tolist() == ["At 10:30:00 use std::sort"]


@pytest.mark.parametrize("missing", [Answer(404, b"<html>"), Answer(404, {"error": "No route"}), Answer(501, {})])
def test_a_server_without_lookup_is_searched_for_the_very_address(networks, collect, missing):
    for handle in ("ida@far.example", "idaho@town.example", "ida@town.example", "jo@town.example"):
        networks.add(handle, posts=[f"By {handle}"])
    similar = [networks.view(handle, "town.example") for handle in networks.people if "ida" in handle]
    answers = {"/api/v1/accounts/lookup": missing, "/api/v2/search": Answer(200, {"accounts": similar})}
    networks.fault = lambda request: answers.get(request.path)
    pool = collect("ida@town.example", "jo@town.example")
    assert pool.posts["text"].tolist() == ["By ida@town.example"]
    row = evidence.statuses(pool).loc[1]
    assert (row.status, row.detail) == ("failed", "the account exists, but its server offers no way to look it up")


def test_barred_people_are_neither_looked_up_nor_kept_from_others_lists(networks, collect, status, everything):
    for name in ("marked", "erased"):
        networks.add(f"{name}.test", "Private bio", ["Private post"], follows=["ida.test"])
    ida = networks.add("ida.test", follows=["marked.test", "erased.test"])
    ida.feed = [networks.people[handle].feed[0] | REPOST for handle in ida.follows]
    people = pd.DataFrame({"bluesky": ["ida.test", *ida.follows], "do_not_contact": [None, "yes", None]})
    pool = collect(Pool.of(people), erased={"erased.test"})
    assert list(status(pool).values()) == ["collected", "opted out", "opted out"]
    assert all("ida.test" in str(request.query) for request in networks.requests)
    assert pool.links.empty
    assert "Private" not in everything(pool) + collect.journal
    assert "erased.test" not in collect.journal


def test_each_account_ends_with_a_plain_status(networks, collect):
    networks.add("ida.test"), networks.add("out@town.example", more={"suspended": True})
    networks.add("old@town.example", more={"moved": {"acct": "new@far.example"}})
    networks.addresses["dead.example"] = []
    faults = {"gone.test": Answer(400, {"error": "AccountDeactivated"}), "closed.example": Answer(401, {})}
    faults["wall.test"] = Answer(403, b"<html>Forbidden</html>")
    networks.fault = lambda request: faults.get(request.query.get("actor")) or faults.get(request.host)
    expected = {
        "ida.test": ("collected", ""),
        "nobody.test": ("not found", "no account has this handle"),
        "gone.test": ("not found", "the account is deactivated"),
        "wall.test": ("needs login", "the server shows this only to people who are logged in"),
        "x@closed.example": ("needs login", "the server shows this only to people who are logged in"),
        "x@dead.example": ("failed", "dead.example could not be reached"),
        "x@town.example": ("not found", "no account has this address"),
        "out@town.example": ("not found", "the account is suspended"),
        "old@town.example": ("not found", "the account has moved to new@far.example"),
    }
    table = evidence.statuses(collect(*expected))
    assert {row.handle: (row.status, row.detail) for row in table.itertuples()} == expected
