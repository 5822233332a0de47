"""What the user may choose in the paper's method, and the two files that they may bring."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from core.errors import InputError
from core.pool import handles
from core.readers.files import MEGABYTE, File

LEARNERS = {"boosting": "Boosting", "forest": "Forest", "svm": "SVM"}
_MOST_MEGABYTES = 50


@dataclass(frozen=True)
class PaperSettings:
    """The defaults are the paper's, less what is sensitive.

    Attributes:
        learner: One of `LEARNERS`.
        sensitive: Whether gender, relationship status and sensitive words and word categories may count.
        liwc: A LIWC dictionary's categories by word, to use in place of Empath and VADER.
        nonprofits: Typical accounts, to add to those recognised from their bios.
        topic_counts: The numbers of topics to try, in rising order.
    """

    learner: str = "boosting"
    sensitive: bool = False
    liwc: Mapping[str, list[str]] = field(default_factory=dict)
    nonprofits: tuple[str, ...] = ()
    topic_counts: tuple[int, ...] = (3, 10, 25, 50, 100)

    @classmethod
    def read(cls, learner: str, sensitive: bool, liwc: Path | None, nonprofits: Path | None) -> "PaperSettings":
        return cls(learner, sensitive, _dictionary(liwc) if liwc else {}, _accounts(nonprofits) if nonprofits else ())


def _dictionary(path: Path) -> dict[str, list[str]]:
    """Each word, or stem ending in "*", with its categories. Conditional codes such as "(02 134)125" are skipped."""
    parts = re.split(r"(?m)^\s*%\s*$", _text(path))
    if len(parts) == 3:
        names = dict(re.findall(r"(?m)^[ \t]*0*(\d+)[ \t]+(\S+)", parts[1]))
        entries = re.findall(r"(?m)^([^\t\n]+?)((?:[ \t]+\d+)+)(?!\S)", parts[2])
        found = {word.lower(): [names.get(code.lstrip("0")) for code in codes.split()] for word, codes in entries}
        if any(map(any, found.values())):
            return {word: list(filter(None, categories)) for word, categories in found.items()}
    raise InputError(
        f'{path} is not a LIWC dictionary. A .dic file lists numbered categories between two lines of "%", '
        "and then each word with the numbers of its categories."
    )


def _accounts(path: Path) -> tuple[str, ...]:
    """Handles or profile links, one a line or in the cells of a CSV file, as a link's target is written."""
    cells = (cell.strip(' "\r') for cell in re.split(r"[\n,;\t]", _text(path)))
    accounts = [found[1] if (found := handles.recognise(cell)) else cell.lower().lstrip("@") for cell in cells if cell]
    if not accounts:
        raise InputError(f"{path} names no account. Put one handle or profile link on each line.")
    return tuple(accounts)


def _text(path: Path) -> str:
    try:
        file = File.at(path)
        if file.size > _MOST_MEGABYTES * MEGABYTE or file.suffix in (".xlsx", ".xls", ".dicx", ".zip"):
            raise InputError(f"Cannot use {path}. Give a plain text file of at most {_MOST_MEGABYTES} MB.")
        return file.text()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
