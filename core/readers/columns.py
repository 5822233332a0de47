"""What a column is for, from its header: one table of aliases for every system's export."""

import re
from functools import lru_cache

from core.pool import COLUMNS, FACTORS
from core.readers.stop_words import spoken
from core.readers.stops import STOP_ROLES, stop_role

_DETAILS = [column for column in COLUMNS["people"] if column not in STOP_ROLES]
ROLES = ("person_id", "first_name", "last_name", *_DETAILS, "website", *STOP_ROLES, *FACTORS, "ignore")

WHO_IS_LISTED = "(speaker|presenter|panell?ist|reviewer|expert|researcher|candidate|attendee|participant)( s)?"
_ACCOUNT = r"( (handle|user ?name|login|name|screen name|account|address|profile|page|url|link))*"
# Each pattern matches a whole header, as `plain` writes it. Where several columns fit a role, earlier patterns win.
_ALIASES = {
    "person_id": (
        "person ?id",
        "(contact|constituent|nationbuilder|supporter|record|internal contact) ?id( 18)?|id",
        "(member|membership|supporter|constituent|user|donor|volunteer) ?(id|no|number)|(mitglieds"
        "|kontakt)(nummer| ?nr)",
    ),
    "name": (
        "(full ?|display |contact |person |volunteer |member )?name( of person)?|nom complet|nombre completo",
        "sort name",
    ),
    "first_name": ("(first|given|fore) ?name|first|fname|vorname|prenom|nombre",),
    "last_name": ("(last|family|sur) ?name|last|lname|nachname|nom( de famille)?|apellidos?",),
    "email": (
        "(primary |preferred |contact )?e ?mail( ?address| adresse)?|(adresse )?(courriel|e ?mail)"
        "|correo( electronico)?",
        r"((home|work|personal|other|alternate|secondary) )?e ?mail( address)? ?\d?( value)?",
    ),
    "location": (
        "location",
        r"((mailing|home|primary|address 1) )?(city|town)|town city|city town|(wohn)?ort|stadt|ville|ciudad",
    ),
    "bio": (
        "bio|biography|about( me| you)?|headline|(tell us )?about yourself",
        f"(({WHO_IS_LISTED}|author) )?((short|brief|long|full|professional) )?(bio|biography|bio ?sketch)( text)?",
    ),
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
    "gender": ("gender|sex|geschlecht|sexe|sexo",),
    "relationship_status": ("(relationship|marital) status",),
    "profile_sections": ("profile sections",),
    "volunteer": (
        "volunteer|benevole|ehrenamtlich(er?)?|voluntari[oa]",
        "((is|has|have you|ever|past|previous|current|active|an?) )*volunteer(ed|s)?( (with us|for us|before|y n))*",
        "volunteer(ing)? status",
        "(total )?volunteer(ed)? hours|hours volunteered|(first|last) volunteer(ed)?( date)?|last shift( date)?",
    ),
    "expertise": ("expertise|(areas?|fields?) of expertise|expert in",),
    "phone": (
        "(primary |preferred |contact |best |main )?(tele)?phone( number| no)?|telefon(nummer|o)?|tel"
        "|telephone portable",
        r"(mobile|cell)( ?phone)?( number| no)?|handy|mobil(telefon)?|portable|movil|celular",
        r"(home|work|business|daytime|evening) ?(tele)?phone( number)?|phone \d( value)?"
        "|telefon (privat|geschaftlich)|numero de tele(phone|fono)",
    ),
    "organisation": ("(contact|record|constituent) type|is (an )?organi[sz]ation",),
}
_ANY_ALIAS = re.compile(
    "|".join(
        f"(?P<{role}_{place}>{pattern})"
        for role, patterns in _ALIASES.items()
        for place, pattern in enumerate(patterns)
    )
)
_OTHER_TABLES = {"text", "relation", "target", "network", "kind", "created at"}
_REMEMBERED = 1 << 14  # headers, and cells of the first rows that might be headers


@lru_cache(_REMEMBERED)
def plain(header: str) -> str:
    """A header in lower case, without accents, punctuation or a question's opening words."""
    words = spoken(re.sub(r"^(contact|lead): ", "", header.lower()))
    return re.sub(r"^((what (is|s) )?your|recipient) | (optional|required|if any)$", "", words)


@lru_cache(_REMEMBERED)
def alias(header: str) -> tuple[str, int] | None:
    """The role that a header names, and how far down the aliases it stands."""
    if role := stop_role(header):
        return role, 0
    for words in (plain(header), plain(re.sub(r"\(.*\)", "", header)), plain(spoken(header))):
        if (found := _ANY_ALIAS.fullmatch(words)) and found.lastgroup:
            role, _, place = found.lastgroup.rpartition("_")
            return role, int(place)
    return None


def known_headers(cells: list[str]) -> int:
    """How many different cells of a row are headers that we know."""
    return sum(len(cell) < 80 and (bool(alias(cell)) or plain(cell) in _OTHER_TABLES) for cell in set(cells))
