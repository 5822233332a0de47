from dataclasses import replace
from urllib.parse import parse_qs, urlsplit

import pandas as pd
import pytest

from core.asks import Ask, Job, Message, message
from core.asks.channels import Channel
from core.pool import Pool


@pytest.fixture
def mixed():
    """Somebody from a sheet, somebody from saved posts, somebody from both, and somebody found by a search."""
    handles = {"twitter": ["ann", "bo", "cy", None], "bluesky": [None, None, None, "di.test"]}
    posts = pd.DataFrame({"person_id": ["b", "c"], "network": "twitter", "text": "Wells"})
    return Pool.of(pd.DataFrame(handles, list("abcd")), posts, own=pd.DataFrame({"ward": "North"}, ["a", "c"]))


def test_the_message_names_only_what_is_held(mixed):
    assert [message.held_on(mixed, person) for person in "abcd"] == [
        "our own contact list",
        "your posts on X (Twitter)",
        "our own contact list and your posts on X (Twitter)",
        "your profile on Bluesky",
    ]


def test_a_pasted_abstract_stays_out_of_the_subject(mixed):
    abstract = "We study how rivers flood. " * 20
    assert message.draft(Ask(Job.EXPERTS, abstract), mixed, "a").subject == "Could you help with our work?"
    named = Ask(Job.EXPERTS, abstract, name="the flood review", named=True)
    assert message.draft(named, mixed, "a").subject == "Could you help with the flood review?"


def test_the_draft_spells_the_topic_as_it_was_typed(mixed):
    draft = message.draft(Ask(Job.EXPERTS, "NHS funding."), mixed, "a")
    assert draft.subject == "Could you help with NHS funding?" and draft.link is None
    assert "Hello there," in draft.body and "rather not hear from us" in draft.body


@pytest.mark.parametrize(
    ("name", "first"),
    [("Ann Aalto", "Ann"), ("Aalto, Ann", "Ann"), ("Dr. Ann Aalto", "Ann"), ("Ann Aalto, PhD", "Ann"), ("", "there")],
)
def test_first_names(name, first):
    assert message.fill("Hi {First name}", name, "", "") == f"Hi {first}"


def test_names_and_addresses_stay_text_in_a_message():
    body = message.fill("{name}: {cause} {other} {", "{cause}&cc=x", "soup", "")
    assert body == "{cause}&cc=x: soup {other} {"
    link = urlsplit(message.mail_link("a+b@example.org", "Two\nlines", f"{body}\nBye"))
    assert parse_qs(link.query) == {"subject": ["Two lines"], "body": [f"{body}\r\nBye"]}
    assert message.mail_link("a@example.org?bcc=b@example.org", "", "") is None


def test_an_ask_by_phone_drafts_words_to_say():
    pool = Pool.of(pd.DataFrame({"name": "Ann Aalto", "email": "ann@example.org"}, ["a"]))
    ask = Ask(Job.VOLUNTEERS, "the fair", channel=Channel.PHONE)
    draft = message.draft(ask, pool, "a")
    assert draft.body.startswith("Hello, is that Ann?") and draft.body.endswith("just tell me.") and draft.link is None
    assert message.draft(replace(ask, message=Message(body="Hi!")), pool, "a").body.startswith("Hi!\n\nBefore I go")
