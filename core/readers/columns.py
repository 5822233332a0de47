"""What a column is for, from its header: one table of aliases for every system's export."""

import re
from functools import lru_cache

from core.pool import COLUMNS, FACTORS

ROLES = ("person_id", "first_name", "last_name", *COLUMNS["people"], "website", "may_contact", *FACTORS, "ignore")

_ACCOUNT = r"( (handle|user ?name|login|name|screen name|account|address|profile|page|url|link))*"
# Each pattern matches a whole header, as `plain` writes it. Where several columns fit a role, earlier patterns win.
_ALIASES = {
    "person_id": (
        "person ?id",
        "(contact|constituent|nationbuilder|supporter|record|internal contact) ?id( 18)?|id",
        "(member|membership|supporter|constituent|user|donor|volunteer) ?(id|no|number)",
    ),
    "name": ("(full ?|display |contact |person |volunteer |member )?name( of person)?|nom complet", "sort name"),
    "first_name": ("(first|given|fore) ?name|first|fname|vorname|prénom|nombre",),
    "last_name": ("(last|family|sur) ?name|last|lname|nachname|nom|apellidos?",),
    "email": (
        "(primary |preferred |contact )?e ?mail( ?address| adresse)?|courriel|correo( electrónico)?",
        r"((home|work|personal|other|alternate|secondary) )?e ?mail( address)? ?\d?( value)?",
    ),
    "location": ("location", r"((mailing|home|primary|address 1) )?(city|town)|town city|city town"),
    "bio": ("bio|biography|about( me| you)?|headline|(tell us )?about yourself",),
    "bluesky": (f"(blue ?sky|bsky){_ACCOUNT}",),
    "mastodon": (f"(mastodon|fediverse){_ACCOUNT}|account address",),
    "twitter": (f"(twitter( x)?|x( formerly)?( twitter)?){_ACCOUNT}",),
    "facebook": (f"(facebook|fb){_ACCOUNT}",),
    "linkedin": (f"linked ?in{_ACCOUNT}",),
    "website": (
        rf"(web ?site|home ?page|url|link|social( media)?|profile|handle|im screen)s?{_ACCOUNT}( \d)?( value)?",
    ),
    "education": ("(highest )?education( level)?|degree",),
    "connections": ("connections",),
    "gender": ("gender|sex",),
    "relationship_status": ("(relationship|marital) status",),
    "profile_sections": ("profile sections",),
    "volunteer": (
        "volunteer|bénévole|ehrenamtlich|voluntari[oa]",
        "((is|has|have you|ever|past|previous|current|active|an?) )*volunteer(ed|s)?( (with us|for us|before|y n))*",
        "volunteer(ing)? status",
        "(total )?volunteer(ed)? hours|hours volunteered|(first|last) volunteer(ed)?( date)?|last shift( date)?",
    ),
    "expertise": ("expertise|(areas?|fields?) of expertise|expert in",),
    "do_not_contact": (
        "do ?not ?(contact|e ?mail|solicit)|don t (contact|e ?mail)|dnc|no contact|no bulk emails.*",
        "(has )?(e ?mail )?opt(ed)? ?out( of e ?mail)?|unsub(scribed?)?( time| date| at)?",
        "(is )?deceased( date)?|date of death",
    ),
    "may_contact": (
        "(ok|okay|consent|permission) to (contact|e ?mail)|(may|can) (we )?contact( you)?",
        "e ?mail opt ?in",
    ),
    "organisation": ("(contact|record|constituent) type|is (an )?organi[sz]ation",),
}
_OTHER_TABLES = {"text", "relation", "target", "network", "kind", "created at"}


def plain(header: str) -> str:
    """A header in lower case, with single spaces for its punctuation, and without a question's opening words."""
    words = re.sub(r"[\W_]+", " ", re.sub(r"^(contact|lead): |__c$", "", header.lower())).strip()
    return re.sub(r"^(what (is|s) )?your | (optional|required|if any)$", "", words)


@lru_cache(4096)
def alias(header: str) -> tuple[str, int] | None:
    """The role that a header names, and how far down the aliases it stands."""
    for words in (
        plain(header),
        plain(re.sub(r"\(.*\)", "", header)),
        plain(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header)),
    ):
        for role, patterns in _ALIASES.items():
            for place, pattern in enumerate(patterns):
                if re.fullmatch(pattern, words):
                    return role, place
    return None


def known_headers(cells: list[str]) -> int:
    """How many different cells of a row are headers that we know."""
    return sum(len(cell) < 80 and (bool(alias(cell)) or plain(cell) in _OTHER_TABLES) for cell in set(cells))
