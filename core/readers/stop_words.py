"""What reads as an opt-out, bounce, hold, deletion or death, in English, German, French and Spanish.

The lists are model-labelled. Patterns match text as `spoken` writes it, and " ?" lets words run together.
"""

import re
import unicodedata
from functools import lru_cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.pool.contact import ALL, EMAIL, GONE, PHONE
from core.wording import folded

_WAYS = (
    r"contact\w*|e ?mail\w*|mail\w*|call\w*|(tele)?phone\w*|ring(ing)?\b|text\w*|sms|solicit\w*|approach\w*"
    r"|disturb|send"
)
_OUR_LIST = r"((the|y?our|all|any|this) )?((e ?mail|mailing|call|calling|phone|contact) )?(lists?|database|records)\b"
_REFUSAL = (
    rf"(do ?not|don ?t|never|\bnot to( be)?) ?(allow ?)?(bulk ?|postal ?)?({_WAYS})"
    rf"|(not|n ?t) (wish|want|like)( \w+){{0,4}} ({_WAYS}|receive|hear from)"
    rf"|\b((taken?|took|struck|strike)( \w+){{0,2}} off( of)?|(remove|delete)d?( \w+){{0,2}} (off|from)) {_OUR_LIST}"
    rf"|\b(stop|quit) ({_WAYS}|writing|bothering)|leave (me|us|him|her|them) alone"
    r"|\bno (further|more|bulk|mass) ?(contact|e ?mail|mail|call|communication)\w*"
    rf"|(requests?|requested|wants) no ({_WAYS})|\bnon ?marketing contact"
    r"|opt(ed|ing)? ?outs?(?!door|reach| at any time)|un ?sub(scrib|\b|bed|s\b)\w*"
    r"|(block|black|deny) ?list\w*|consent (withdrawn|revoked|refused|declined)|withdr\w+ consent|suppression ?list"
    r"|nicht (mehr )?(kontaktieren|anschreiben|anrufen)|keine? (kontakt\w*|e ?mails?|werbung|anrufe?|newsletter)"
    r"|(kontakt|werbe|mail|e mail|telefon) ?(sperre|verbot)|sperr(vermerk|liste)|abgemeldete?|abmeldung\w*|abbestellt"
    r"|ausgetragen|werbewiderspruch"
    r"|ne (pas|plus) (\w+ )?(contact|appel|sollicit|envoy|ecri)\w+|desabonn\w+|desinscri\w+|liste (noire|rouge)"
    r"|\bno (\w+ )?(contactar|llamar|enviar|molestar|contacten|llamen|envien|molesten)\w*"
    r"|dad[oa]s? de baja|desuscri\w+|lista negra|suscripcion cancelada"
)
_BOUNCE = r"(hard|soft|e ?mail|is) ?bounce\w*|bounced|undeliverable|unzustellbar|rebotad[oa]s?|spam (complaint|report)"
_DEATH = (
    r"deceased|passed away|\bdied\b(?! out\b| down\b)|(date ?of ?death|death ?date)"
    r"|verstorben\w*|gestorben|(sterbe|todes)(datum|tag)|decedee?s?|\bdeces\b|fallec\w+|difunt[oa]s?|defuncion"
)
# These have other senses, as in "Trash pickup", so they count only where nothing else is said.
_WEAK = {
    GONE: r"dead|death|decd|dec d|rip|deleted?|trash(ed)?|archived|removed|erased|geloscht|archiviert"
    r"|supprimee?s?|corbeille"
    r"|eliminad[oa]s?|borrad[oa]s?",
    EMAIL: r"bounces?|bouncing|cleaned|clean(?= time| date)|complain(ed|t|ts)|spam|dne|non ?subscribed|rucklaufer"
    r"|rebonds?|rebotes?|npai|(invalid|bad)(?= e ?mail)|(?<=mail )(is )?(invalid|bad)|(?<=mail\d )(is )?(invalid|bad)",
    PHONE: r"(wrong|bad|invalid|disconnected) (phone )?number|number (is )?(disconnected|invalid|not in service)",
    ALL: r"dn[cds]|(on ?|temporary )?hold|blocked|banned|suppress(ed|ion|ions)?|excluded?|gone ?away|withdrawn|gesperrt"
    r"|widerspruch"
    rf"|bloquee?s?|opposition|bajas?|bloquead[oa]s?|no ?({_WAYS}|marketing)",
}
_FILLER = (
    r"\d\w*|is|has|was|been|in|on|at|of|to|by|from|for|the|as|and|or|all|any|me|please|since|now|marked|flag|yes|y|n|"
    r"contacts?|constituent|person|people|members?|supporters?|donors?|subscribers?|users?|records?|lists?|export|"
    r"status|reason|date|time|count|code|type|address(es)?|e|mails?|emails?\d?|phone|calls?|sms|bulk|marketing"
    r"|newsletter|"
    r"audience|segment|copy|final|new|sheet|hard|soft|am|seit|ist|datum|liste|kontakte?|le|est|de|el|en|fecha|"
    r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
)
_CONSENT = (
    r"consent\w*|permission|subscribed|subscription|opt(ed)? ?in\b|\b(ok|okay|happy|agrees?d?|wants?|wish|like"
    r"|willing)( for us| us)? to (be |get )?"
    rf"({_WAYS}|receive|hear)|\b(may|can|could|allow\w*) (we |be )?({_WAYS})|({_WAYS}) (ok|allowed|permitted)\b"
    r"|(contact|e ?mail|mail)able|accepts? (\w+ )?marketing|(receives?|wants?|send) (\w+ )?(e ?mails?|newsletters?)"
    r"|e ?mail (is )?(active|valid)|(keep|stay) in touch|^gdpr$|einwilligung|zustimmung|einverstanden|abonniert"
    r"|kontakt erlaubt|darf (\w+ )*kontaktiert|consentement"
    r"|\babonnee?\b|accepte (\w+ )*(contact|recevoir)\w*|consentimiento|suscrit[oa]|acepta (\w+ )*(contact"
    r"|recibir|comunicacion)\w*"
)
# When consent was given, or whether they would do the calling themselves.
_NOT_AN_ANSWER = (
    r"\b(time|date|at)$|(call|phone|contact|mail|text) (\w+ )?(donors|members|people|voters|supporters|others|friends)"
)
_ALIVE = r"(is )?(alive|living)"
_NOT_ABOUT_CONTACT = (
    r"\b(photo\w*|foto\w*|media|video|film\w*|parent\w*|guardian|medical|check|dbs|gift aid|trade|shar(e|ing)|link|url"
    r"|token|ip|source|fee|amount|plan|paid|drive|slip)\b"
)
_SOMEBODY_ELSE = (
    r"\b(spouse|partner|husband|wife|mother|father|mum|mom|dad|son|daughter|sister|brother|dog|cat|memory|tribute"
    r"|ehe\w+|conjointe?|epou\w+|conyuge|espos[oa])\b"
)
# Somebody who brings news of a death is not the one who died.
_INFORMANT = (
    rf"{_SOMEBODY_ELSE} (says?|said|tells?|told|reports?|reported|informed|called|rang|wrote|answered)\b"
    rf"|\b(per|according to|told by|heard from) (his |her |their |the )?{_SOMEBODY_ELSE}"
)
# What follows "do not call" where it only says when or where to.
_TIMING = (
    r"( me| us| him| her| them)? ((before|after|between|past) (\d|noon|midday)|during|(too )?(early|late)\b"
    r"|(at|on|in)( the)? (work|office|night|\w+days?|weekends?|mornings?|afternoons?|evenings?)\b)"
)
_NEGATION = r"\b(not|never|non|no|nicht|nie|pas|n t)( (yet|been|is|has|have|a))* ?$"
_WELCOME = (
    r"(re ?)?subscribed|opt(ed)? ?(back )?in|in|living|alive|active|ok|okay|valid|deliver(able|ed)|contactable"
    r"|allow(ed)?"
    r"|(ok|okay) to \w+|(may|can) contact|no (restrictions?|bounces?|hold)|lebt|lebend|aktiv|angemeldet|vivante?|actif"
    r"|abonnee?|viv[oa]|activ[oa]|suscrit[oa]"
)
_NO = r"no|n|nope|nein|non|nao|never|f|false|falsch|faux|falso|0( 0+)?|off|unchecked|unticked|☐"
_WITHHELD = (
    r"(no|nein|non|not|never|nicht|pas)\b(?! (asked|known|recorded|set|answer|response|specified)).*|out|declined?"
    r"|refuse[d]?|denied|revoked|cancell?ed|(i )?(do not|don t|disagree).*|abgelehnt|widerrufen|rechazad[oa]|[✗✘❌]"
)
_UNKNOWN = r"|n ?a|null|none|nan|unknown|tbd|not (set|known|specified|applicable)|0000 00 00.*"
_BY_EMAIL = (
    r"e ?mail|courriel|correo|newsletter|subscri|unsub|bounc|undeliverable|spam|abonn|abgemeldet|abmeld|abbestellt"
    r"|ausgetragen|unzustellbar|desinscri|suscri|rebot"
)
_BY_PHONE = r"phon|call|\bring|\bsms\b|\btext|mobile|telefon|anruf|appel|llam"
_WAY_LEFT_OPEN = rf"({_WAYS}) (only|instead|is (fine|ok|okay)|preferred)\b|\b(prefers?|only|rather) (by )?({_WAYS})"
_BY_POST = r"post(al)?\b|direct mail|\bfax\b|\bletters?\b|courrier"

_STRONG = re.compile(f"(?P<death>{_DEATH})|{_REFUSAL}|{_BOUNCE}")
# Arrow's patterns cannot look ahead or behind. Without that they find more, which does no harm in a first look.
_ANY_STOP = re.sub(r"\(\?<?[=!][^)]*\)", "", "|".join([_DEATH, _REFUSAL, _BOUNCE, *_WEAK.values()]))


@lru_cache(1 << 16)
def spoken(text: str) -> str:
    """Words in lower case, without accents or punctuation, and with capitals that run together set apart.

    >>> spoken("npsp__HasOptedOut__c"), spoken("Décédé(e)?")
    ('has opted out', 'decede e')
    """
    text = re.sub(r"^[A-Za-z_]+?__(?=\w+__c$)|__c$", "", text)
    text = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", text)
    letters = "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))
    return re.sub(r"(?:[^\w✓✔☑✅☐✗✘❌]|_)+", " ", letters.lower()).strip()


def worth_reading(texts: pd.Series) -> np.ndarray:
    """For each of many texts, quickly: whether `stop_in` can find anything in it."""
    apart = texts.str.replace(r"([a-z])([A-Z])", r"\1 \2", regex=True)
    words = pc.replace_substring_regex(pa.array(folded(apart)), r"[^\pL\d]+", " ")
    return np.asarray(pc.match_substring_regex(words, _ANY_STOP), bool)


def stop_in(words: str, anywhere: bool, weak: bool) -> str | None:
    """The channel that these words close, if any.

    `anywhere` finds a plain phrase among other words; `weak` also takes words such as "removed", standing alone.
    """
    for found in _STRONG.finditer(words):
        if re.search(_NEGATION, words[: found.start()]) and not re.match("do|don|never|no", found[0]):
            continue
        if re.fullmatch(_NO, words[found.end() :].strip()) or not (anywhere or _stands_alone(words, found)):
            continue
        if not found["death"]:
            if re.match(_TIMING, words[found.end() :]):
                continue
            return channel_of(words)
        if not re.search(_SOMEBODY_ELSE, re.sub(_INFORMANT, "", words)):
            return GONE
    for channel, pattern in _WEAK.items() if weak else ():
        if (word := re.search(rf"\b(?:{pattern})\b", words)) and _stands_alone(words, word):
            return channel_of(words) if channel == ALL else channel
    return None


def has_shorthand(words: str) -> bool:
    """Whether the words have a weak stop that is plain even in a note, as "DNC" is and "No contact" is not."""
    return bool(re.search(r"\b(dnc|dne|rip|decd|number)\b", words))


def without_bounces(words: str) -> str:
    return re.sub(_BOUNCE, "", words)


def says_only_stop(words: str) -> bool:
    """Whether the words are a stop and nothing more, as "unsubscribed members export" is."""
    return stop_in(words, anywhere=False, weak=True) is not None


def stem(words: str) -> str:
    """The first letters of what the words say, so that "opt outs" and "has opted out" have the same."""
    return "".join(word for word in words.split() if not re.fullmatch(_FILLER, word))[:3]


def channel_of(words: str) -> str | None:
    """The way of contact that the words name: all, where they name none or both; None, for the post alone."""
    by_email, by_phone = _ways_in(words)
    if by_email and by_phone:  # as in "Do not ring, email only"
        by_email, by_phone = _ways_in(re.sub(_WAY_LEFT_OPEN, "", words))
    if by_email != by_phone:
        return EMAIL if by_email else PHONE
    return None if not by_email and re.search(_BY_POST, words) else ALL


def _ways_in(words: str) -> tuple[bool, bool]:
    """Whether the words name email, and the phone."""
    return bool(re.search(_BY_EMAIL, words)), bool(re.search(_BY_PHONE, words))


def header_sense(header: str) -> tuple[str, bool] | None:
    """The channel that a column is about, and whether a yes in it means stop, rather than go ahead."""
    words = spoken(header)
    if re.search(_NOT_ABOUT_CONTACT, words) or re.match(r"(?i)no\.", header):  # "No. calls" is a count
        return None
    if channel := stop_in(words, anywhere=True, weak=True):
        return channel, True
    if re.fullmatch(_ALIVE, words):
        return GONE, False
    denied = re.fullmatch(r"(?:is |has )?(?:not|never) (.*)", words)
    if denied and (channel := stop_in(denied[1], anywhere=True, weak=True)):
        return channel, False
    if re.search(_CONSENT, words) and not re.search(_NOT_AN_ANSWER, words) and (channel := channel_of(words)):
        return channel, bool(re.match(r"(no|not|kein\w*|sans|sin)\b", words))
    return None


def answer_stops(words: str, yes_stops: bool) -> bool:
    """Whether a cell that names no stop itself is one, in a column of opt-outs (`yes_stops`) or of consent."""
    if re.fullmatch(_UNKNOWN, words) or is_welcome(words):
        return False
    if re.fullmatch(_NO, words):
        return not yes_stops
    # In a column of opt-outs, whatever is not plainly a no is honoured: a date, a reason, a tick.
    return yes_stops or bool(re.fullmatch(_WITHHELD, words))


def is_welcome(words: str) -> bool:
    """Whether a cell says in words that all is well: "Opted in", "Not opted out", "Living"."""
    denied = re.fullmatch(r"(?:has |is )?(?:not|never|no|non|nicht|pas) (.*)", words)
    return bool(re.fullmatch(_WELCOME, words) or (denied and stop_in(denied[1], anywhere=True, weak=True)))


def _stands_alone(words: str, found: re.Match[str]) -> bool:
    rest = f"{words[: found.start()]} {words[found.end() :]}".split()
    return all(re.fullmatch(_FILLER, word) for word in rest)
