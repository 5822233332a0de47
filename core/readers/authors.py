"""The authors of some works as a sheet of people, and the works as their posts."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations

import pandas as pd

from core.errors import InputError
from core.pool import names
from core.pool.identity import derived_id, grouped
from core.readers.account import Report
from core.readers.author_names import Author
from core.readers.files import MAX_ROWS, within
from core.readers.grid import Sheet
from core.readers.works import Work

MOST_AUTHORS = 100  # of one work: past this, being one says little, and co-authors would number millions
_COMMON_SURNAME = 50  # people: among more, a name that is like another is no sign of anything


def as_sheets(files: Sequence[tuple[list[Work], Report]]) -> tuple[list[Sheet], list[Report]]:
    """The two tables, and each file's account."""
    usable = [(_usable(works, report), report) for works, report in files]
    credits = [(author, work) for works, _ in usable for work in works for author in work.authors[:MOST_AUTHORS]]
    name = files[0][1].name + (" and others" if len(files) > 1 else "")
    if not credits:
        raise InputError(f"{name} has no work with both a title and an author.")
    within(len(credits), MAX_ROWS["posts"], "authorships", name)
    ids = identify(author for author, _ in credits)
    doubtful = _doubtful(ids)
    for works, report in usable:
        rows = [work.row for work in works if any(ids.get(author) in doubtful for author in work.authors)]
        report.add("checked", "an author's name is like another's; they are two people until you merge them", rows)

    people = []
    for person, theirs in grouped((ids[author], (author, work)) for author, work in credits).items():
        authors = [author for author, _ in theirs]
        row = {"person_id": person, "Name": _commonest(author.name for author in authors)}
        row["Email"] = _commonest(author.email for author in authors)
        row["ORCID"] = _commonest(author.orcid for author in authors)
        distinct = dict.fromkeys(tuple(work.cells.items()) for _, work in theirs if work.cells)
        people += [row | {header: cell for header, cell in cells if header not in row} for cells in distinct] or [row]
    posts = [(ids[author], work.kind, work.text, _date(work.year), work.url or None) for author, work in credits]
    posts_table = pd.DataFrame(posts, columns=["person_id", "kind", "text", "created_at", "url"])
    posts_table["network"] = posts_table["kind"] + "s"  # so that the account counts people with “Papers” or “Talks”
    tables = {
        "people": (pd.DataFrame(people).dropna(axis=1, how="all"), "authors"),
        "posts": (posts_table.drop_duplicates(["person_id", "text"]), "works by author"),
    }
    sheets = []
    for kind, (table, title) in tables.items():
        rows = table.astype("str").set_axis(pd.RangeIndex(1, len(table) + 1))
        sheets.append((rows, Report(f"{name}, {title}", kind, read=len(rows))))
    return sheets, [report for _, report in files]


def identify(authors: Iterable[Author]) -> dict[Author, str]:
    """Each author's id. An ORCID says who somebody is; failing that an email address; failing that their full name.

    Somebody known only by the lesser of these is the person who has it along with a better one, if just one does.
    """
    distinct = list(dict.fromkeys(authors))
    keys = {author: f"orcid:{author.orcid}" for author in distinct if author.orcid}

    def settle(lesser: dict[Author, str]) -> None:
        better = grouped((key, keys[author]) for author, key in lesser.items() if author in keys)
        for author, key in lesser.items():
            owners = set(better.get(key, ()))
            keys.setdefault(author, owners.pop() if len(owners) == 1 else key)

    spellings = {author: names.spelling(author.name) for author in distinct}
    # An address that comes with unlike names is an office's, or the corresponding author's.
    sharers = grouped((author.email, author.name) for author in distinct if author.email)
    personal = {email for email, those in sharers.items() if all(names.alike(those[0], other) for other in those)}
    settle({author: f"email:{author.email}" for author in distinct if author.email in personal})
    settle({author: f"author:{spellings[author]}" for author in distinct})
    return {author: derived_id(key) for author, key in keys.items()}


def _usable(works: list[Work], report: Report) -> list[Work]:
    report.kind, report.read = "papers and talks", len(works)
    report.add("skipped", "it has no title", [work.row for work in works if not work.title])
    report.add("skipped", "it names no author", [work.row for work in works if work.title and not work.authors])
    usable = [work for work in works if work.title and work.authors]
    crowded = [work.row for work in usable if len(work.authors) > MOST_AUTHORS]
    report.add("repaired", f"only its first {MOST_AUTHORS} authors were taken", crowded)
    report.used = len(usable)
    return usable


def _doubtful(ids: dict[Author, str]) -> set[str]:
    """Those whose name could be somebody else's, such as “A. Lee” and “Ann Lee”, with no two ORCIDs to say."""
    by_surname = grouped((names.parsed(author.name).words[-1:], author) for author in ids)
    groups = (group for group in by_surname.values() if len(group) <= _COMMON_SURNAME)
    pairs = (pair for group in groups for pair in combinations(group, 2) if ids[pair[0]] != ids[pair[1]])
    alike = (
        (one, other) for one, other in pairs if names.alike(one.name, other.name) and not (one.orcid and other.orcid)
    )
    return {ids[author] for pair in alike for author in pair}


def _commonest(values: Iterable[str]) -> str | None:
    counts = Counter(filter(None, values))
    return max(counts, key=lambda value: (counts[value], len(value), value), default=None)


def _date(year: str) -> str | None:
    found = re.search(r"\b(?:1[89]|20)\d\d\b", year)
    return found and f"{found[0]}-01-01"
