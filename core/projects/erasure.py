"""Taking a person out of a pool, and out of what other people's rows say."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cache

import pandas as pd

from core.pool import IDENTIFIERS, Pool, contact
from core.pool.identity import Person, around, persons, phone_keys
from core.pool.marks import Marker, has_marked_id, holders, id_marks, marks_of, telling_marks
from core.readers.columns import alias
from core.signals.links import is_repost

ERASED = "[erased]"
_ANY_ADDRESS = r"@|\w/"
_PHONE_GAP = r"[ ()./-]{0,2}"
_PHONE_PREFIX = rf"[+(]{{0,2}}(?:\d{_PHONE_GAP}){{0,6}}"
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
    def of(cls, pool: Pool, person: str, mark: Marker) -> "Traces":
        """Those in one version of the list, which may hold no more of them than a stop."""
        departed = contact.departed(pool)
        people = pd.concat([pool.people, departed[departed.index == person]])
        theirs = people[people.index == person]
        if theirs.empty:
            return cls()
        marks = (
            id_marks(person, theirs["name"].fillna("").iloc[0], mark) | telling_marks(people, [person], mark)[person]
        )
        words = {*_name_patterns(people["name"].fillna(""), person), *_phone_patterns(pool, people["phone"], person)}
        return cls(frozenset(_addresses(theirs)), frozenset(words), frozenset(marks))

    def __or__(self, other: "Traces") -> "Traces":
        return Traces(self.addresses | other.addresses, self.words | other.words, self.marks | other.marks)

    def blank(self, text: str) -> str:
        """A note or a setting with them blanked."""
        return self._without_words(address_blanker(self.addresses.__contains__)(text))

    def blanked(self, texts: pd.Series) -> pd.Series:
        """Many texts with their name and numbers blanked."""
        if not self.words:
            return texts
        return _rewrite(texts, "|".join(self.words), self._without_words)

    def _without_words(self, text: str) -> str:
        return re.sub(rf"(?i)(?<!\w)(?:{'|'.join(sorted(self.words))})(?!\w)", ERASED, text) if self.words else text


def without_erased(pool: Pool, old: pd.DataFrame, erased: Collection[str], mark: Marker, searched: bool) -> Pool:
    """The pool less erased people, links to them and reposts of them, with mentions of them blanked.

    Somebody who was among the `old` people stays, even if a renumbered list gives them an erased person's id.
    `searched` says that these posts, links and targets have been through here before, which saves seconds.
    """
    everyone = persons(pool.people)
    gone = {one for one, who in everyone.items() if has_marked_id(one, who, erased, mark)}
    if gone:
        familiar = set(persons(old).values()) - {Person("", (), "")}
        gone = {one for one in gone if everyone[one] not in familiar}
    gone.update(one for one, who in everyone.items() if any(each in erased for each in marks_of(one, who, mark)))
    # Somebody who is back under a known address may bring new ones.
    addresses = _addresses(pool.people[pool.people.index.isin(gone)])
    pool = contact.forgotten(pool, gone).without(gone)

    def is_erased(address: str) -> bool:
        return address in addresses or mark("address", address) in erased

    return _without_addresses(pool, is_erased, _ANY_ADDRESS, in_bulk=bool(gone) or not searched)


def _without_addresses(pool: Pool, is_theirs: Callable[[str], bool], hint: str, in_bulk: bool) -> Pool:
    """The pool with some addresses blanked, unless they are in use. Only texts with the pattern `hint` are read."""
    in_use = _addresses(pool.people)

    @cache
    def is_erased(address: str) -> bool:
        return address not in in_use and is_theirs(address)

    def theirs(targets: pd.Series) -> pd.Series:
        return targets.isin([target for target in targets.dropna().unique().tolist() if is_erased(target)])

    blank = address_blanker(is_erased)

    def blanked(texts: pd.Series) -> pd.Series:
        return _rewrite(texts, hint, blank)

    posts, links, targets = pool.posts, pool.links, pool.targets
    if in_bulk:
        posts = posts.assign(text=blanked(posts["text"]))
        posts = posts[~(posts["text"].str.startswith(f"RT {ERASED}") | (blanked(posts["url"]) == ERASED))]
        links = links[~theirs(links["target"]) | (links["relation"] == "hashtag")]
        targets = targets.assign(text=blanked(targets["text"]))[~theirs(targets["target"])]
    return _blanked_profiles(pool, blanked, posts=posts, links=links, targets=targets)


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
    cells = {side: changes[side] for side in ("before", "after")}
    return changes.assign(**{side: _rewrite(texts, _ANY_ADDRESS, blank) for side, texts in cells.items()})


def duplicates(people: pd.DataFrame, ids: Collection[str], traces: Traces, mark: Marker) -> set[str]:
    """These people, and any other row that is one of them again."""
    held = holders(persons(around(people, ids)), mark)
    return {*ids, *(other for one in traces.marks for other in held.get(one, ()))}


def without_traces(pool: Pool, ids: Collection[str], traces: Traces) -> Pool:
    """Remove these people, bare reposts of their posts, and their name, numbers and addresses in others' rows."""
    posts, repeated = pool.posts, is_repost(pool.posts)
    written = posts.loc[posts["person_id"].isin(ids) & ~repeated, "text"]
    posts = posts[~(repeated & posts["text"].isin(written))]
    addresses = traces.addresses | _addresses(pool.people[pool.people.index.isin(ids)])
    posts, targets = (table.assign(text=traces.blanked(table["text"])) for table in (posts, pool.targets))
    pool = _blanked_profiles(contact.forgotten(pool, ids), traces.blanked, posts=posts, targets=targets).without(ids)
    # A profile link has only the part of a Mastodon address that comes before the server.
    hint = "|".join(re.escape(address.partition("@")[0]) for address in addresses)
    return _without_addresses(pool, addresses.__contains__, hint, in_bulk=True) if addresses else pool


def _blanked_profiles(pool: Pool, blanked: Callable[[pd.Series], pd.Series], **tables: pd.DataFrame) -> Pool:
    """The pool with these other tables, and with its bios and the user's own columns blanked."""
    people, accounts = (table.assign(bio=blanked(table["bio"])) for table in (pool.listed, pool.accounts))
    accounts = accounts.assign(detail=blanked(accounts["detail"]))  # It may say where an account has moved to.
    giveaways = {column: blanked(pd.Series(tags, dtype="str")).tolist() for column, tags in pool.giveaways.items()}
    tables["history"] = pool.history.assign(detail=blanked(pool.history["detail"].astype("str")))
    tables["stops"] = pool.stops.assign(value=blanked(pool.stops["value"]))
    return pool.changed(people=people, accounts=accounts, own=pool.own.apply(blanked), giveaways=giveaways, **tables)


def _name_patterns(names: pd.Series, person: str) -> list[str]:
    """The name with the surname last or first. None for a single word, or a name that is part of somebody else's."""
    surname, _, given = names[person].partition(",")
    *first, last = map(re.escape, f"{given} {surname}".split() or [""])
    if not first:
        return []
    rest = r"\s+".join(first)
    patterns = [rf"{rest}\s+{last}", rf"{last},\s*{rest}", r"\s+".join(map(re.escape, names[person].split()))]
    others = names[names.str.contains(last, case=False)].drop(person, errors="ignore")
    return [] if any(re.search(rf"(?i)(?<!\w)(?:{'|'.join(patterns)})(?!\w)", name) for name in others) else patterns


def _phone_patterns(pool: Pool, numbers: pd.Series, person: str) -> list[str]:
    """Each of their numbers, however it is spaced and whatever its prefix, unless it is somebody else's too."""
    headers = [header for header in pool.own if (alias(header) or ("",))[0] == "phone"]
    cells = pool.own.loc[pool.own.index == person, headers].to_numpy().ravel()
    theirs = set(phone_keys(pd.Series([numbers[person], *cells], dtype="str")).dropna())
    shared = set(phone_keys(numbers.drop(person)).dropna())
    return [_PHONE_PREFIX + _PHONE_GAP.join(digits) for digits in theirs - shared]


def _addresses(people: pd.DataFrame) -> set[str]:
    return {value for kind in IDENTIFIERS for value in people[kind].dropna().str.strip().str.lower().tolist()}


def _rewrite(texts: pd.Series, hint: str, change: Callable[[str], str]) -> pd.Series:
    """Change the texts that have the pattern `hint`. Each distinct one is read once."""
    distinct = texts.drop_duplicates()
    hinted = distinct[distinct.str.contains(hint, case=False)].tolist()
    changed = {text: new for text in hinted if (new := change(text)) != text}
    texts = texts.copy()
    if changed:
        where = texts.isin(changed)
        texts[where] = texts[where].map(changed).tolist()
    return texts
