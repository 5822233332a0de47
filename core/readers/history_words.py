"""What the headers and cells of a history file mean. The lists are model-labelled, and match text as it is `spoken`."""

import re

from core.pool.history import ATTENDED, DECLINED, GAVE, JOINED, MISSED, OPENED, SIGNED_UP, VOLUNTEERED
from core.readers.stop_words import spoken

TOOK_PART = "took part"  # the kind of a file that says nothing of what it holds
CAME, VOID = "came", "void"  # with MISSED, DECLINED and SIGNED_UP: what a status can say

# The first that is found decides.
_KINDS = {
    MISSED: r"no ?shows?|absen\w+|missed|(did ?n[o ]t|not|failed to) (attend\w*|come|show|turn|present)|gefehlt|ausente"
    r"|nicht (erschienen|teilgenommen)",
    DECLINED: r"cancel\w*|declin\w+|withdr\w+|excused|apolog\w+|not going|abgesagt|storniert|annulee?|anulad[oa]",
    SIGNED_UP: r"sign(ed)? ?ups?|regist\w+|rsvp\w*|book(ed|ings?)|scheduled|wait ?list\w*|angemeldet|inscrit[eoa]?",
    VOLUNTEERED: r"volunteered|volunteering|shifts?|timesheets?|rota|hours|service log|schicht\w*|einsa\w+|dienste?"
    r"|worked on|(date|day) worked|stunden|benevolat|permanences?|heures|turnos?|voluntariado|horas",
    GAVE: r"gave|gifts?|giving|donat\w+|contributions?|payments?|transactions?|received|opportunit\w+|spenden?\w*"
    r"|dons?|donaci\w+|donativos?",
    OPENED: r"open(s|ed)|(e ?mail|mail|newsletter) open|^open( date| time)?$|click\w*|geoffnet|ouvertures?|aperturas?",
    ATTENDED: r"attend\w*|events?|participa\w+|check(ed)? ?ins?|tickets?|meetings?|workshops?|visits?|trainings?"
    r"|orientation|induction|veranstaltung\w*|teiln\w+|teilgenommen|evenements?|eventos?|asisten\w+",
    JOINED: r"joined|beigetreten",
}
_STATUSES = {
    MISSED: _KINDS[MISSED],
    DECLINED: _KINDS[DECLINED] + r"|rejected|refused",
    VOID: r"fail\w*|refund\w*|revers\w+|charge ?back|void\w*|deleted|duplicate|lost|bounce\w*|unsub\w*|spam|not opened"
    r"|unopened|sent|delivered|invited|no (response|reply)|unpaid|pledged?|overdue|transferred|expired",
    CAME: r"attended|complete\w*|checked (in|out)|present|worked|done|came|turned up|served|paid|won|received|opened"
    r"|clicked|late|teilgenommen|erschienen|erledigt|asistio",
    SIGNED_UP: _KINDS[SIGNED_UP] + r"|confirmed|attending|going|assigned|accepted|pending|tentative|maybe|planned"
    r"|upcoming|awaiting|applied|in progress",
}
FIRM_BOOKING = r"registered|booked|scheduled|confirmed|attending|going|assigned|accepted|angemeldet|inscrit[eoa]?"
YES, NO = r"yes|y|true|1|x|ja|oui|si|[✓✔☑✅]", r"no|n|false|0|nein|non|[☐✗✘❌]"

DATE_HEADER = r"dates?|day|when|time|timestamp|start\w*|(at|on)$|\w*datum|tag|jour|fecha"
# Such a date describes the person, or sums up their history. It is not one thing that they did.
PERSONAL_DATE = r"birth\w*|dob|born|last|latest|first|recent|since|join\w*|expir\w+|renew\w*|next|geburt\w*|naissance"
CLERICAL_DATE = r"created|added|modified|updated|changed|entered|exported|end|until|regist\w+|order|sign\w*"
KIND_HEADER = r"kind|((activity|action|interaction|record|row) )?type|action|activity|art|typ"
DETAIL_HEADERS = (
    r"detail",
    r"(?!job title)((volunteer|shift) )?(job|role|assignment|task|opportunity|position|activity|shift)( name| title)?"
    r"|tatigkeit|aufgabe",
    r"(event|campaign|appeal|mailing|session|programme|program|project)( name| title)?|veranstaltung|kampagne|evenement"
    r"|evento|mission",
    r"subject( line)?|fund|designation|description",
)
AMOUNT_HEADER = r"(\w+ )?(amount|hours|hrs|duration)( \w+)?|betrag|stunden|montant|heures|importe|horas"
STATUS_HEADER = r"((participant|attendee|attendance|shift|registration|rsvp|payment|contribution|gift|booking) )?status"
STATUS_HEADER += r"|stage( name)?|outcome|attendance|statut|estado"
CAME_HEADER = r"attended|checked in|present|turned up|showed( up)?|completed|teilgenommen"


def has(pattern: str, text: str) -> bool:
    return bool(re.search(rf"\b(?:{pattern})\b", spoken(text)))


def is_wholly(pattern: str, text: str) -> bool:
    return bool(re.fullmatch(pattern, spoken(text)))


def kind_in(text: str) -> str | None:
    """The kind of row that a cell, header or file's name speaks of."""
    if is_wholly("volunteer", text):
        return VOLUNTEERED
    return next((kind for kind, pattern in _KINDS.items() if has(pattern, text)), None)


def status_in(cell: str, header: str) -> str | None:
    """What a cell says of whether it happened. Under a header such as "Attended" or "No show", it is a yes or a no."""
    if is_wholly(YES, cell):
        return kind if (kind := kind_in(header)) in (MISSED, DECLINED) else CAME
    if is_wholly(NO, cell):
        return CAME if kind_in(header) in (MISSED, DECLINED) else MISSED
    return next((status for status, pattern in _STATUSES.items() if has(pattern, cell)), None)
