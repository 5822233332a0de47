"""What kind of thing one of the user's own columns holds. Only a kind that is known to be harmless counts by itself.

The lists of words are model-labelled. Patterns match headers and cells as `spoken` writes them.
"""

import re
from collections import Counter
from collections.abc import Callable
from functools import lru_cache

from core.pool import FACTORS
from core.pool.dates import starts_with_date
from core.readers.stop_words import spoken

_LONGEST_READ = 200  # characters of a cell that are enough to tell its kind

# Why a column stays out.
GIVES_AWAY = "it gives away who has volunteered"
SENSITIVE = "it is sensitive"
UNRECOGNISED = "it is not a kind of column that is known to be harmless"
CONTACT_DETAILS = "it holds contact details"
_IDENTIFIER = "it is an identifier"
_RECORD_KEEPING = "it is record-keeping"

# The first pattern found among a header's words decides: a factor, or the reason for staying out.
_BY_HEADER = {
    r"religio\w*|faith|church\w*|parish|denomination|worship\w*|pray\w*|congregation|mosque|synagogue|beliefs?|bapti\w+"
    r"|ethnic\w*|race|racial|caste|tribe|tribal|indigenous|hispanic|latin[oax]|ancestry|origin|minority|demo|identify"
    r"|identity|myself|yourself as|^background$|nationality|citizen\w*|immigra\w+|visa|asylum status|refugee status"
    r"|party|partisan\w*|politic\w*|ideolog\w+|vot(er|ing|ed?)|elections?|ballot|support level|union"
    r"|health|medical|medication|disab\w+|impair\w+|illness|conditions?|diagnos\w+|allerg\w+|diet\w*|vaccin\w+"
    r"|are you (keeping|feeling)|well ?being|addict\w+|recovery|accessibility|(access|special|support) needs|pregnan\w+"
    r"|sexual\w*|orientation|lgbt\w*|\w*gender|sex|pronouns?|marital|spouse|age|born|birth\w*|dob|veteran"
    r"|criminal|convict\w+|arrest\w*|offen[cs]\w+|prison|probation|court|dbs|background check|lived experience"
    r"|income|salary|wealth|ssn|passport|salutation|prefix|honorific"
    r"|anrede|geschlecht|konfession|partei|gewerkschaft|gesundheit\w*|behinderung|herkunft|staatsangehorigkeit"
    r"|nationalitat|familienstand|geburt\w+|alter|einkommen|civilite|sexe|genre|naissance|nationalite|sante|handicap"
    r"|parti|syndicat|origine|revenus?|genero|sexo|edad|nacimiento|nacionalidad|etnia|raza|salud|discapacidad|partido"
    r"|sindicato|estado civil|ingresos|tratamiento": SENSITIVE,
    r"notes?|comments?|remarks?|memo|private|confidential|internal|password|notiz\w*|bemerkung\w*|kommentare?"
    r"|remarques?|commentaires?|notas?|comentarios?|observaciones": "it holds private notes",
    r"volunteer\w* (skills?|interests?)": "personal",
    r"(employment|work) status|working (week|hours)": "demographics",
    r"volunteer\w*|vol|shifts?|hours|status|stage|onboard\w+|induct\w+|outreach|outcome|label|ehrenamt\w*|benevol\w+"
    r"|voluntari\w+": GIVES_AWAY,
    r"ids?|uid|uuid|guid|leid|euid|key|ref|reference|code|token|hash|owner|username|by": _IDENTIFIER,
    r"\w*phone\d?|mobile|cell|fax|tel|e ?mail\d?|address\d?|street|zip|post ?code|postal|ip|latitude|longitude|gmtoff"
    r"|dstoff|time ?zone|cc|photo|greeting|addressee|suffix|nick ?name|file as|emergency|instagram|do not|opt ?in"
    r"|(middle|additional|maiden|sort|first|last|given|family|display|full|legal|preferred|household) name"
    r"|^name|communication|mail format|\w*telefon\w*|strasse|straße|plz|postleitzahl|adresse"
    r"|direccion": CONTACT_DETAILS,
    r"date|timestamp|time$|created|modified|updated|changed|connected on|show boosts|notify|rank|score|rating|datum"
    r"|fecha|response type|progress|duration|finished|distribution channel|clean campaign"
    r"|t?shirt size": _RECORD_KEEPING,
    r"amount|donations?|gifts?|giving|pledged?s?|spenden?|betrag|montant|importe": "it is about money given",
    r"jobs?|title|position|occupation|profession\w*|career|employ\w+|workplace|company|organi[sz]ation|institut\w+"
    r"|account name|department|industry|sector|discipline|faculty|field of \w+|seniority|for a living|schools?|college"
    r"|university|education|degrees?|stud(y|ies|ied|ent)|major|languages?|speak|city|town|village|state|province|county"
    r"|region|country|borough|district|ward|area|neighbou?rhood|where do you (live|work)|location"
    r"|beruf|firma|arbeitgeber|abteilung|branche|funktion|ausbildung|sprachen?|stadt\w*|(bundes)?land|bezirk"
    r"|metier|poste"
    r"|fonction|entreprise|societe|employeur|secteur|langues?|ville|quartier|pays|profesion|ocupacion|cargo|puesto"
    r"|empresa|idiomas?|ciudad|barrio|provincia|pais": "demographics",
    r"skills?\w*|interests?|interested|hobb\w+|causes?|passions?|availab\w+|experience|why|motivation|talents?"
    r"|strengths|abilities|competenc\w+|qualifications?|certifi\w+|training|licen[cs]es?|first aid|driv(e|er|ing)|car"
    r"|vehicle|transport\w*|speciali[sz]\w+|specialt\w+|expert\w*|topics?|subjects?|keywords?|research|publications?"
    r"|abstract|talks?|sessions?|presentations?|summary|enjoy|(like|want|able|willing) to (help|do|offer)|you help"
    r"|help with|you offer|preferred (roles?|days?|times?|tasks?)|activit(y|ies)|sports?|pastimes?"
    r"|fahigkeiten|kenntnisse|interessen|verfugbarkeit|erfahrung|themen|interets?|loisirs|disponibilit\w+"
    r"|habilidades|intereses|aficiones|disponibilidad|experiencia": "personal",
    r"tags?|groups?|labels|lists?|categor(y|ies|ias?)|events?|attend\w+|meetings?|meetups?|workshops?|webinars?|rsvps?"
    r"|campaigns?|member\w*|segments?|clubs?|committees?|teams?|chapter|branch|program(me)?s?|projects?|source"
    r"|referr\w+"
    r"|heard?|newsletter|petitions?|donor|alumn\w+|kategorien?|gruppen?|veranstaltung\w*|mitglied\w*|groupes?"
    r"|etiquettes?|evenements?|grupos?|etiquetas?|eventos?": "activators",
}
# A sensitive word may be the name of a skill or a job, as in "Mental health" or "Church organist". So a column is
# sensitive by its cells only if many of them are such an answer from the first word on.
_SENSITIVE_ANSWER = (
    r"(strong |lean |very |roman |non |not )?(christian|catholic|protestant|anglican|baptist|methodist|lutheran|quaker"
    r"|evangelical|orthodox|mormon|muslim|jewish|hindu|sikh|buddhist|atheist|agnostic|no religion|democrat(ic)?"
    r"|republican"
    r"|labour|conservative|liberal( democrat)?|green party|(joe )?biden|(donald )?trump|gay|lesbian|bisexual"
    r"|heterosexual|straight|lgbtq?|transgender|non ?binary|(fe)?male|m|f|(wo)?man|mrs?|ms|miss|white|black"
    r"|asian|hispanic"
    r"|latin[oax]|caucasian|african american|disabled|married|divorced|widowed|(never|have been) arrested|herr|frau"
    r"|mannlich|weiblich|katholisch|evangelisch|monsieur|madame|mme|homme|femme|hombre|mujer|catolic[oa])"
    r"( (or|and|non|british|american|african|caribbean|other|irish)\b.*)?"
)
_NUMBER_OR_LINK = re.compile(r"\+?[\d ()./-]{7,}|https?://\S+")
_CODE = re.compile(r"\S*\d\S*")
MANY, MOST = 0.3, 0.5  # shares of a column's cells


def kind_of(header: str, sample: Counter[str]) -> str:
    """One of the `FACTORS`, or the reason why the column stays out. `sample` counts some of its filled cells."""
    by_header = header_kind(header)
    if re.fullmatch(r"column \d+", spoken(header)):
        return "it has no header"
    if by_header is not None and by_header not in FACTORS:
        return by_header
    if share(sample, lambda cell: re.fullmatch(_SENSITIVE_ANSWER, spoken(cell))) > MANY:
        return SENSITIVE
    if share(sample, starts_with_date) > MOST:
        return _RECORD_KEEPING
    if share(sample, _NUMBER_OR_LINK.fullmatch) > MOST:
        return CONTACT_DETAILS
    all_differ = len(sample) == sample.total() > 2
    if by_header is None and all_differ and share(sample, _CODE.fullmatch) > MOST:
        return _IDENTIFIER
    return by_header or UNRECOGNISED


@lru_cache(1 << 12)
def header_kind(header: str) -> str | None:
    words = spoken(header)
    return next((kind for pattern, kind in _BY_HEADER.items() if re.search(rf"\b({pattern})\b", words)), None)


def share(sample: Counter[str], fits: Callable[[str], object]) -> float:
    """The share of the cells that fit."""
    return sum(count for cell, count in sample.items() if fits(cell[:_LONGEST_READ])) / max(sample.total(), 1)
