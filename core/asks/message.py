"""The message to one person. It is drafted here, and never sent."""

import re
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import quote

import pandas as pd

from core.asks.ask import Ask, Message
from core.asks.channels import Channel
from core.pool import NETWORKS, Pool, handles
from core.wording import network_name

_LONGEST_CAUSE = 120  # characters; a pasted abstract would fill the subject line
_USUAL_CALL = (
    "Hello, is that {first name}? We are looking for people who could help with {cause}, and we thought of you. "
    "Do you have a minute to hear more?\n"
)
_ENDINGS = {
    Channel.EMAIL: (
        "P.S. Your details came from {source}. If you would rather not hear from us, or want your details deleted, "
        "just reply and say so."
    ),
    Channel.PHONE: (
        "Before I go: your details came from {source}. If you would rather not hear from us, or want your details "
        "deleted, just tell me."
    ),
}
_LONGEST_LINK = 2000  # characters: beyond this, some mail programs cut the message short or do not open
_LONGEST_SUBJECT = 120
_OWN_LIST = "our own contact list"


class Draft(NamedTuple):
    """`link` opens it in a mail program, if it is an email to a usable address. One that `is_too_long` holds only
    the address and the subject, and the message must be copied in."""

    subject: str
    body: str
    link: str | None
    is_too_long: bool = False


def draft(ask: Ask, pool: Pool, person: str, source: str = "") -> Draft:
    """`source` says where everyone's details came from. Left blank, it names what is held on this person."""
    name, email = pool.people.loc[person, ["name", "email"]].fillna("")
    source = source.strip() or held_on(pool, person)
    subject = fill(ask.message.subject, name, cause_of(ask), source)
    body = fill(_with_ending(ask), name, cause_of(ask), source)
    link = mail_link(email, subject, body) if ask.channel == Channel.EMAIL else None
    if link and len(link) > _LONGEST_LINK:
        return Draft(subject, body, mail_link(email, subject[:_LONGEST_SUBJECT], ""), is_too_long=True)
    return Draft(subject, body, link)


def script(ask: Ask) -> str:
    """The message for nobody in particular, to say on the phone."""
    return fill(_with_ending(replace(ask, channel=Channel.PHONE)), "…", cause_of(ask), _OWN_LIST)


def body_of(ask: Ask) -> str:
    """The user's own words, or else the usual ones for an email or a call."""
    is_usual = ask.message.body == Message().body
    return _USUAL_CALL if is_usual and ask.channel == Channel.PHONE else ask.message.body


def cause_of(ask: Ask) -> str:
    """What people are asked to help with, to stand inside a sentence."""
    is_pasted = len(ask.about) > _LONGEST_CAUSE
    own_name = ask.name if ask.named else ""
    return ask.message.cause or (own_name if is_pasted else ask.about.rstrip(".")) or "our work"


def fill(template: str, name: str, cause: str, source: str) -> str:
    """Fill in {name}, {first name}, {cause} and {source}. Other braces stay as typed."""
    fields = {"name": name or "there", "first name": _first_name(name) or "there", "cause": cause, "source": source}

    def filled(placeholder: re.Match[str]) -> str:
        return fields.get(placeholder[1].strip().lower().replace("_", " "), placeholder[0])

    return re.sub(r"\{([\w ]+)\}", filled, template)


def held_on(pool: Pool, person: str) -> str:
    """Where this person's details came from, in words for them. It names only what is held."""

    def networks_in(table: pd.DataFrame) -> set[str]:
        return set(table.loc[table["person_id"] == person, "network"].unique())

    on_sheet = pool.own.loc[person].notna().any()
    posted = networks_in(pool.posts)
    profiled = networks_in(pool.links) | networks_in(pool.accounts[pool.accounts["status"] == "collected"])
    if not on_sheet:
        profiled |= set(profiles(pool, person))
    parts = [_OWN_LIST] if on_sheet else []
    for what, networks in (("posts", posted), ("profile", profiled - posted)):
        if networks:
            names = " and ".join(network_name(network) for network in NETWORKS if network in networks)
            parts.append(f"your {what} on {names or 'social media'}")
    return " and ".join(parts) or _OWN_LIST


def profiles(pool: Pool, person: str) -> dict[str, str]:
    """A link to each of this person's profiles, by network."""
    held = {network: pool.people.at[person, network] for network in NETWORKS}
    return {network: handles.profile_link(network, handle) for network, handle in held.items() if pd.notna(handle)}


def mail_link(email: str, subject: str, body: str) -> str | None:
    """A mailto link (RFC 6068), or None unless `email` is one plain address."""
    if not re.fullmatch(r"[\w.+'=-]+@[\w-]+(\.[\w-]+)+", email):
        return None
    subject = quote(" ".join(subject.split()), safe="")
    body = quote("\r\n".join(body.splitlines()), safe="")
    return f"mailto:{quote(email, safe='@')}?subject={subject}&body={body}"


def _with_ending(ask: Ask) -> str:
    return f"{body_of(ask).rstrip()}\n\n{_ENDINGS[ask.channel]}"


def _first_name(name: str) -> str:
    """From "Dr. Ann Aalto", "Aalto, Ann" or "Ann Aalto, PhD"."""
    before, comma, after = name.partition(",")
    is_surname_first = comma and " " not in before.strip()
    words = (after if is_surname_first else before).split()
    return next((word for word in words if not re.fullmatch(r"(Mr|Mrs|Ms|Dr|Prof)\.?", word)), "")
