import pandas as pd
import pytest

from core.pool import Pool, handles
from core.readers import read_pool


@pytest.mark.parametrize(
    ("text", "network", "handle"),
    [
        ("https://bsky.app/profile/Ana.Example.org/post/3k", "bluesky", "ana.example.org"),
        ("@ana.bsky.social", "bluesky", "ana.bsky.social"),
        ("did:plc:abc123", "bluesky", "did:plc:abc123"),
        ("@Ana@Hills.example", "mastodon", "ana@hills.example"),
        ("https://hills.example/@ana/1234", "mastodon", "ana@hills.example"),
        ("https://other.example/@ana@hills.example", "mastodon", "ana@hills.example"),
        ("https://mobile.twitter.com/Ana_B?s=20", "twitter", "ana_b"),
        ("facebook.com/profile.php?id=100012", "facebook", "100012"),
        ("https://www.facebook.com/p/Ana-Bell-100098765432/", "facebook", "100098765432"),
        ("linkedin.com/pub/ana-bell/1a/2b3/c", "linkedin", "ana-bell-00c2b31a"),
        ("https://uk.linkedin.com/in/zo%C3%AB-lee/", "linkedin", "zoë-lee"),
    ],
)
def test_text_that_shows_its_network(text, network, handle):
    assert handles.recognise(text) == (network, handle)
    assert handles.parse(text, network) == handle == handles.parse(handle, network)
    assert handles.recognise(handles.profile_link(network, handle)) == (network, handle)


@pytest.mark.parametrize(
    "text",
    [
        "ana",
        "ana@example.org",
        "https://example.org",
        "https://medium.com/@ana",
        "dev.to/@ana",
        "x.com/i/lists/1",
        "netflix.com/ana",
    ],
)
def test_text_that_does_not(text):
    assert handles.recognise(text) is None


@pytest.mark.parametrize("text", ["n/a", "none", "Ana Bell", "https://facebook.com/ana", ""])
def test_what_is_no_handle(text):
    assert handles.parse(text, "twitter") is None


def test_contacts_are_what_the_sheet_lacks_and_read_back(tmp_path):
    people = pd.DataFrame(
        {
            "email": ["a@x.org", None],
            "twitter": ["ana", None],
            "bluesky": ["a.test", "b.test"],
            "mastodon": [None, "b@m.test"],
        },
        ["a", "b"],
    )
    own = pd.DataFrame({"E-mail": ["A@x.org"], "X": ["https://x.com/Ana"], "bluesky": ["@a.test"]}, ["a"])
    pool = Pool.of(people, own=own)
    assert list(pool.contacts()) == ["bluesky address", "mastodon"]
    pool.own.join(pool.contacts()).to_csv(tmp_path / "out.csv")
    assert read_pool(tmp_path / "out.csv").pool.people.equals(pool.people)
    assert list(Pool.of(people).contacts()) == ["email", "bluesky", "mastodon", "twitter"]
