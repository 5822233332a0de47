"""Taking a person out of a pool, and out of what other people's rows say."""

import re
from collections.abc import Callable, Collection
from functools import cache

import pandas as pd

from core.pool import Pool, contact
from core.projects.identity import Identity, Marker, holders, identities, telling_marks
from core.signals.links import is_repost

ERASED = "[erased]"
# An email address, an @handle or a profile link.
_ADDRESS = re.compile(
    r"(?<![\w.+-])(?:(?P<email>[\w.+-]+@[\w-]+(?:\.[\w-]+)+)"
    r"|(?:https?://)?(?P<server>[\w-]+(?:\.[\w-]+)+)/(?:profile/|in/|users/|@)?(?P<page>\w+(?:[.-]\w+)*)\S*)"
    r"|@(?P<handle>\w+(?:[.-]\w+)*(?:@[\w-]+(?:\.[\w-]+)+)?)"
)


def marks_to_keep(pool: Pool, person: str, mark: Marker) -> set[str]:
    """All that is kept of an erased person. An address shared with somebody else is marked together with the name."""
    return {mark("id", person)} | telling_marks(pool.people, [person], mark).get(person, set())


def without_erased(pool: Pool, old: pd.DataFrame, erased: Collection[str], mark: Marker, searched: bool) -> Pool:
    """The pool less erased people, links to them and reposts of them, with mentions of them blanked.

    Somebody who was among the `old` people stays, even if a renumbered list gives them an erased person's id.
    `searched` says that these posts, links and targets have been through here before, which saves seconds.
    """
    everyone, familiar = identities(pool.people), set(identities(old).values()) - {Identity("", ())}
    held = holders(everyone, mark)
    gone = {person for person, who in everyone.items() if mark("id", person) in erased and who not in familiar}
    gone.update(*(held.get(one, ()) for one in erased))
    # Somebody who is back under a known address may bring new ones.
    addresses = _addresses(pool.people[pool.people.index.isin(gone)])
    pool = contact.forgotten(pool, gone).without(gone)
    in_use = _addresses(pool.people)

    def is_erased(address: str) -> bool:
        return address not in in_use and (address in addresses or mark("address", address) in erased)

    def theirs(targets: pd.Series) -> pd.Series:
        return targets.isin([target for target in targets.dropna().unique().tolist() if is_erased(target)])

    blank = address_blanker(cache(is_erased))

    def blanked(texts: pd.Series) -> pd.Series:
        return _rewrite(texts, texts.str.contains(r"@|\w/"), blank)

    posts, links, targets = pool.posts, pool.links, pool.targets
    if gone or not searched:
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


def words_blanker(pool: Pool, person: str) -> Callable[[str], str]:
    """Blanks a person's full name and addresses in a note or a setting."""
    addresses = _addresses(pool.people[pool.people.index == person])
    blank, name = address_blanker(addresses.__contains__), _name_pattern(pool, person)

    def blanked(text: str) -> str:
        return name.sub(ERASED, blank(text)) if name else blank(text)

    return blanked


def without_traces(pool: Pool, person: str) -> Pool:
    """Remove what no hash can find later: the person's full name in others' text, and bare reposts of their posts."""
    pool = contact.forgotten(pool, [person])
    posts, repeated = pool.posts, is_repost(pool.posts)
    written = posts.loc[(posts["person_id"] == person) & ~repeated, "text"]
    posts = posts[~(repeated & posts["text"].isin(written))]
    name = _name_pattern(pool, person)

    def blanked(texts: pd.Series) -> pd.Series:
        if name is None:
            return texts
        longest = max(pool.people.at[person, "name"].split(), key=len)
        return _rewrite(texts, texts.str.contains(re.escape(longest), case=False), lambda text: name.sub(ERASED, text))

    posts, targets = (table.assign(text=blanked(table["text"])) for table in (posts, pool.targets))
    return _blanked_profiles(pool, blanked, posts=posts, targets=targets)


def _blanked_profiles(pool: Pool, blanked: Callable[[pd.Series], pd.Series], **tables: pd.DataFrame) -> Pool:
    """The pool with these other tables, and with its bios and the user's own columns blanked."""
    people, accounts = (table.assign(bio=blanked(table["bio"])) for table in (pool.listed, pool.accounts))
    accounts = accounts.assign(detail=blanked(accounts["detail"]))  # It may say where an account has moved to.
    giveaways = {column: blanked(pd.Series(tags, dtype="str")).tolist() for column, tags in pool.giveaways.items()}
    return pool.changed(people=people, accounts=accounts, own=pool.own.apply(blanked), giveaways=giveaways, **tables)


def _name_pattern(pool: Pool, person: str) -> re.Pattern[str] | None:
    """None for a single word, or a name that is also part of somebody else's."""
    names = pool.people["name"].fillna("")
    words = names.get(person, "").split()
    pattern = re.compile(r"(?<!\w)" + r"\s+".join(map(re.escape, words)) + r"(?!\w)", re.IGNORECASE)
    return pattern if len(words) > 1 and sum(bool(pattern.search(name)) for name in names) == 1 else None


def _addresses(people: pd.DataFrame) -> set[str]:
    return {value for identity in identities(people).values() for _, value in identity.contacts}


def _rewrite(texts: pd.Series, where: pd.Series, change: Callable[[str], str]) -> pd.Series:
    texts = texts.copy()
    if where.any():
        texts[where] = [change(text) for text in texts[where].tolist()]
    return texts
