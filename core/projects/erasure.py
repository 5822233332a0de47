"""Taking a person out of a pool, and out of what other people's rows say."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import pandas as pd

from core.pool import IDENTIFIERS, Pool, contact
from core.pool.identity import Person, near, persons, phone_keys, unchanged
from core.pool.marks import Marker, has_marked_id, id_marks, marks_of, telling_marks
from core.readers.columns import alias
from core.signals.links import is_repost

_Blanker = Callable[[pd.Series], pd.Series]

ERASED = "[erased]"
# Patterns that are looked for in whole columns have no \s, \w or \d, for which pandas turns to a far slower engine.
_ANY_ADDRESS = "@|[^ ]/"
_SPACES = f"[{''.join(filter(str.isspace, map(chr, range(0x3001))))}]"
_PHONE_GAP = "[ ()./-]{0,2}"
_PHONE_PREFIX = f"[+(]{{0,2}}(?:[0-9]{_PHONE_GAP}){{0,6}}"
# An email address, an @handle or a profile link.
_ADDRESS = re.compile(
    r"(?<![\w.+-])(?:(?P<email>[\w.+-]+@[\w-]+(?:\.[\w-]+)+)"
    r"|(?:https?://)?(?P<server>[\w-]+(?:\.[\w-]+)+)/(?:profile/|in/|users/|@)?(?P<page>\w+(?:[.-]\w+)*)\S*)"
    r"|@(?P<handle>\w+(?:[.-]\w+)*(?:@[\w-]+(?:\.[\w-]+)+)?)"
)


@dataclass(frozen=True)
class Traces:
    """What would show who somebody is in a text, and what is kept to recognise them by.

    Attributes:
        words: Patterns for their full name and their phone numbers, where those are nobody else's.
        marks: All that is kept. An address shared with somebody else is marked together with the name.
    """

    addresses: frozenset[str] = frozenset()
    words: frozenset[str] = frozenset()
    marks: frozenset[str] = frozenset()

    @classmethod
    def of(cls, pool: Pool, person: str, staying: pd.DataFrame, mark: Marker) -> "Traces":
        """Those in one version of the list. Those `staying` on today's list may since have come to share some."""
        theirs = row_of(pool, person)
        if theirs.empty:
            return cls()
        crowds = pool.people[pool.people.index != person], staying
        nearby = (pd.concat([theirs, crowd[near(crowd, theirs)]]) for crowd in crowds)
        telling = set.intersection(*(telling_marks(rows, [person], mark)[person] for rows in nearby))
        others = pd.concat(crowd[~crowd.index.isin(duplicates(crowd, theirs, telling, mark))] for crowd in crowds)

        name = theirs["name"].fillna("").iloc[0]
        numbers = _numbers(theirs, pool.own[pool.own.index == person])
        words = [*_name_patterns(name, others["name"]), *_phone_patterns(numbers, others["phone"])]
        return cls(frozenset(_addresses(theirs)), frozenset(words), frozenset(telling | id_marks(person, name, mark)))

    def __or__(self, other: "Traces") -> "Traces":
        return Traces(self.addresses | other.addresses, self.words | other.words, self.marks | other.marks)

    def blank(self, text: str) -> str:
        """A note or a setting with them blanked."""
        return self.without_words(address_blanker(self.addresses.__contains__)(text))

    def blanked(self, texts: pd.Series) -> pd.Series:
        """Many texts with their name and numbers blanked."""
        return _rewrite(texts, self.words, self.without_words)

    def without_words(self, text: str) -> str:
        return _whole_words(self.words).sub(ERASED, text) if self.words else text


def row_of(pool: Pool, person: str) -> pd.DataFrame:
    """Their row, if any, in a version of the list. That may hold no more of them than a stop."""
    departed = contact.departed(pool)
    return pd.concat([pool.people[pool.people.index == person], departed[departed.index == person]])


def erased_among(people: pd.DataFrame, old: pd.DataFrame, erased: Collection[str], mark: Marker) -> set[str]:
    """The ids of the erased. The `old` people have been through here, so only those who are new or changed are hashed.

    Somebody who was among them stays, even if a renumbered list gives them an erased person's id.
    """
    arrivals = persons(people.drop(unchanged(old, people)))
    gone = _marked(arrivals, erased, mark)
    by_id = {one for one, who in arrivals.items() if one not in gone and has_marked_id(one, who, erased, mark)}
    familiar = set(persons(old).values()) - {Person("", (), "")} if by_id else set()
    return gone | {one for one in by_id if arrivals[one] not in familiar}


def duplicates(people: pd.DataFrame, rows: pd.DataFrame | None, marks: Collection[str], mark: Marker) -> set[str]:
    """The ids of those who have any of these marks. The `rows` that the marks were made from narrow the search."""
    return _marked(persons(people if rows is None else people[near(people, rows)]), marks, mark)


def _marked(people: Mapping[str, Person], marks: Collection[str], mark: Marker) -> set[str]:
    return {one for one, who in people.items() if any(each in marks for each in marks_of(one, who, mark))}


def without_erased(pool: Pool, gone: Collection[str], erased: Collection[str], mark: Marker, searched: bool) -> Pool:
    """The pool less those who are `gone`, links to and reposts of any erased person, with mentions of them blanked.

    `searched` says that these posts, links and targets have been through here before, which saves seconds.
    """
    # Somebody who is back under a known address may bring new ones.
    addresses = _addresses(pool.people[pool.people.index.isin(gone)])

    def is_erased(address: str) -> bool:
        return address in addresses or mark("address", address) in erased

    return _without(pool, gone, is_erased, [_ANY_ADDRESS], Traces(), in_bulk=bool(gone) or not searched)


def without_traces(pool: Pool, ids: Collection[str], traces: Traces) -> Pool:
    """Remove these people, bare reposts of their posts, and their name, numbers and addresses in others' rows."""
    posts, repeated = pool.posts, is_repost(pool.posts)
    written = posts.loc[posts["person_id"].isin(ids) & ~repeated, "text"]
    pool = replace(pool, posts=posts[~(repeated & posts["text"].isin(written))])
    addresses = traces.addresses | _addresses(pool.people[pool.people.index.isin(ids)])
    # A profile link has only the part of a Mastodon address that comes before the server.
    hints = [re.escape(address.partition("@")[0]) for address in addresses]
    return _without(pool, ids, addresses.__contains__, hints, traces, in_bulk=True)


def _without(
    pool: Pool, ids: Collection[str], is_theirs: Callable[[str], bool], hints: list[str], traces: Traces, in_bulk: bool
) -> Pool:
    """The pool less these people, with the traces' words blanked, and their addresses unless those are in use.

    Only texts with one of the patterns `hints` are searched for addresses, and posts and links only `in_bulk`.
    """
    pool = contact.forgotten(pool, ids)
    is_staying = ~pool.people.index.isin(ids)
    in_use = _addresses(pool.people[is_staying])

    @cache
    def is_erased(address: str) -> bool:
        return address not in in_use and is_theirs(address)

    without_addresses = address_blanker(is_erased)

    def blank(text: str) -> str:
        return traces.without_words(text if text in in_use else without_addresses(text))

    def blanked(texts: pd.Series) -> pd.Series:
        return _rewrite(texts, [*hints, *traces.words], blank)

    tables = _blanked_profiles(pool, blanked)
    if in_bulk:
        tables |= _blanked_bulk(pool, blanked, is_erased)
    return pool.changed(**tables | {"people": tables["people"][is_staying]})


def _blanked_profiles(pool: Pool, blanked: _Blanker) -> dict[str, Any]:
    """The parts of a pool that hold bios and the user's own cells."""
    accounts = pool.accounts
    return {
        "people": pool.listed.assign(bio=blanked(pool.listed["bio"])),
        "own": pd.DataFrame({header: blanked(cells) for header, cells in pool.own.items()}, pool.own.index),
        # The detail may say where an account has moved to.
        "accounts": accounts.assign(bio=blanked(accounts["bio"]), detail=blanked(accounts["detail"])),
        "history": pool.history.assign(detail=blanked(pool.history["detail"].astype("str"))),
        "stops": pool.stops.assign(value=blanked(pool.stops["value"])),
        "giveaways": {
            column: blanked(pd.Series(tags, dtype="str")).tolist() for column, tags in pool.giveaways.items()
        },
    }


def _blanked_bulk(pool: Pool, blanked: _Blanker, is_erased: Callable[[str], bool]) -> dict[str, Any]:
    """Posts, links and targets, less reposts of erased people and links to them."""

    def theirs(targets: pd.Series) -> pd.Series:
        return targets.isin([target for target in targets.dropna().unique().tolist() if is_erased(target)])

    posts = pool.posts.assign(text=blanked(pool.posts["text"]))
    is_their_post = posts["text"].str.startswith(f"RT {ERASED}") | (blanked(posts["url"]) == ERASED)
    links, targets = pool.links, pool.targets
    return {
        "posts": posts[~is_their_post],
        "links": links[~theirs(links["target"]) | (links["relation"] == "hashtag")],
        "targets": targets.assign(text=blanked(targets["text"]))[~theirs(targets["target"])],
    }


def address_blanker(is_erased: Callable[[str], bool]) -> Callable[[str], str]:
    def blank(match: re.Match[str]) -> str:
        address = match["email"] or match["handle"] or match["page"]
        spellings = [address, f"{address}@{match['server']}"] if match["page"] else [address]
        return ERASED if any(is_erased(spelling.lower()) for spelling in spellings) else match[0]

    return lambda text: _ADDRESS.sub(blank, text)


def without_erased_addresses(changes: pd.DataFrame, erased: Collection[str], mark: Marker) -> pd.DataFrame:
    """A table of changes, whose cells are a file's own, with erased people's addresses blanked."""
    if not erased:
        return changes
    blank = address_blanker(cache(lambda address: mark("address", address) in erased))
    return changes.assign(**{side: _rewrite(changes[side], [_ANY_ADDRESS], blank) for side in ("before", "after")})


def _name_patterns(name: str, others: pd.Series) -> list[str]:
    """The name with the surname last or first. None for a single word, or a name that is part of one of the others."""
    surname, _, given = name.partition(",")
    *first, last = map(re.escape, f"{given} {surname}".split() or [""])
    if not first:
        return []
    gap = f"{_SPACES}+"
    rest = gap.join(first)
    patterns = [f"{rest}{gap}{last}", f"{last},{_SPACES}*{rest}", gap.join(map(re.escape, name.split()))]
    whole = _whole_words(patterns)
    return [] if any(map(whole.search, others[others.str.contains(last, case=False)].tolist())) else patterns


def _whole_words(patterns: Collection[str]) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{'|'.join(sorted(patterns))})(?!\w)", re.IGNORECASE)


def _numbers(row: pd.DataFrame, own: pd.DataFrame) -> set[str]:
    """The key of each of somebody's phone numbers, from their row of people and their row of the user's sheet."""
    headers = [header for header in own if (alias(header) or ("",))[0] == "phone"]
    cells = [*row["phone"], *own[headers].to_numpy().ravel()]
    return set(phone_keys(pd.Series(cells, dtype="str")).dropna())


def _phone_patterns(numbers: set[str], others: pd.Series) -> list[str]:
    """Each number, however it is spaced and whatever its prefix, unless it is one of the others too."""
    shared = set(phone_keys(others.dropna()).tolist()) if numbers else set()
    return [_PHONE_PREFIX + _PHONE_GAP.join(digits) for digits in numbers - shared]


def _addresses(people: pd.DataFrame) -> set[str]:
    return {value for kind in IDENTIFIERS for value in people[kind].dropna().str.strip().str.lower().tolist()}


def _rewrite(texts: pd.Series, hints: Collection[str], change: Callable[[str], str]) -> pd.Series:
    """Change the texts that have any of the patterns `hints`. Each distinct one is read once."""
    if not hints:
        return texts
    distinct = pd.Series(texts.unique(), dtype="str")
    hinted = distinct[distinct.str.contains("|".join(hints), case=False)].tolist()
    changed = {text: new for text in hinted if (new := change(text)) != text}
    if not changed:
        return texts
    where = texts.isin(changed)
    texts = texts.copy()
    texts[where] = texts[where].map(changed).tolist()
    return texts
