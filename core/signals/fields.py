"""The texts that are searched by meaning, as they came: bios, the user's columns, works, and a small pool's posts."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
import pandas as pd
import scipy.sparse as sp

from core.signals.cells import Cells
from core.signals.counts import binary, tally

WORKS = {"paper": "Paper", "talk": "Talk"}
_PROFILE = {"summary": "Profile", "position": "Position", "skills": "Skills", "volunteering": "Volunteering"}
# Encoding takes about a second for 100,000 characters. Past these, texts are searched by their words.
_MOST_OF_WORKS, _MOST_OF_POSTS = 30_000_000, 200_000
_TICK = re.compile(r"(?i)(?:yes|ja|oui|s[ií])\b.*|y|x|1|on|true|checked|ticked|[✓✔☑✅]\W*")
_NO_TICK = re.compile(r"(?i)(?:no|nein|non)\b.*|n|0|off|false|unchecked|unticked|n/?a|[-–☐]")
_TICKS_SHARE = 0.9  # of a column's answers
# Model-labelled, like the word lists.
REQUEST = (
    r"(?i)\b(?:any(?:one|body) (?:here )?(?:know|recommend|have|got|able)|(?:can|could) (?:any|some)(?:one|body)"
    r"|looking for an?|in (?:search|need) of an?|(?:i|we) (?:really |urgently )?need an?"
    r"|recommend(?:ations?)? (?:for )?an? (?:good|decent|local|reliable)|where can i (?:find|get))\b"
)


class Tells(Enum):
    """What a text says of a person."""

    CARES = auto()
    CAN = auto()
    EITHER = auto()


@dataclass(frozen=True, eq=False)
class Field:
    """One column, or one kind of post.

    Attributes:
        source: A key of `SOURCES`.
        title: What to call one of its texts, such as "Job title" or "Paper".
        texts: By the row of their person, who may have several.
        whole: Whether a text is one piece of work, and is not to be cut into items and sentences.
        is_name: Whether its texts are the names of organisations.
    """

    source: str
    title: str
    texts: pd.Series
    tells: Tells = Tells.EITHER
    whole: bool = False
    is_name: bool = False


def sheet_fields(bios: pd.Series, columns: Iterable[Cells]) -> list[Field]:
    """The bio, and each of these columns."""
    fields = [Field("bio", "Bio", bios.reset_index(drop=True).dropna())]
    for cells in columns:
        title, worded = _ticks_as_words(cells)
        is_name = bool(re.search(r"(?i)employer|company|organi[sz]ation|affiliation", cells.header))
        fields.append(Field(cells.source, title, worded.filled(), _tells(cells.source, cells.header), is_name=is_name))
    return [field for field in fields if len(field.texts)]


def post_fields(posts: pd.DataFrame, original: np.ndarray) -> tuple[list[Field], np.ndarray]:
    """The posts to search by meaning; and for each post, whether it is left to be searched by its words.

    A post that only asks for something shows nothing of its writer, and is searched in neither way.
    """
    author = posts["person_id"].cat.codes.to_numpy()
    lengths = posts["text"].str.len().fillna(0).to_numpy()
    titles = WORKS | _PROFILE
    titled = original & posts["kind"].isin(list(titles)).to_numpy()
    asks = ~titled & posts["text"].str.contains(REQUEST, na=False).to_numpy()
    chatter = original & ~titled & ~asks

    def field(title: str, rows: np.ndarray, whole: bool = False) -> Field:
        return Field("posts", title, posts["text"][rows].set_axis(author[rows]).dropna(), whole=whole)

    fields, by_words = [], ~asks
    if lengths[titled].sum() <= _MOST_OF_WORKS:
        for kind, title in titles.items():
            fields.append(field(title, titled & (posts["kind"] == kind).to_numpy(), whole=kind in WORKS))
        by_words &= ~titled
    if lengths[chatter].sum() <= _MOST_OF_POSTS:
        fields.append(field("Post", chatter))
        by_words &= ~chatter
    return [field for field in fields if len(field.texts)], by_words


def sharing_works(posts: pd.DataFrame, people: int) -> sp.csr_array:
    """People by people: 1 where two have a paper or talk with the same words."""
    works = posts[["person_id", "text"]][posts["kind"].isin(list(WORKS))].dropna()
    work, texts = pd.factorize(works["text"])
    wrote = tally(works["person_id"].cat.codes.to_numpy(), work, (people, len(texts)))
    above = sp.triu(wrote @ wrote.T, 1, format="csr")
    return binary(sp.csr_array(above + above.T))


def _ticks_as_words(cells: Cells) -> tuple[str, Cells]:
    """A title, and the cells. A tick stands for its header: under “Skills [First aid]” it is the skill “First aid”."""
    is_box = [bool(_TICK.fullmatch(text) or _NO_TICK.fullmatch(text)) for text in cells.texts]
    if cells.counts[is_box].sum() < _TICKS_SHARE * cells.counts.sum():
        return cells.header, cells
    parts = re.fullmatch(r"(?s)(.+?)\s*(?:\[(.+)\]|(?::| -) (.+))", cells.header)
    title, item = (parts[1], parts[2] or parts[3]) if parts else ("Ticked", cells.header)
    return title, cells.rewritten(lambda text: item.rstrip("?") if _TICK.fullmatch(text) else "")


def _tells(source: str, column: str) -> Tells:
    if source == "background" or re.search(r"(?i)skill|qualifi|language", column):
        return Tells.CAN
    if source == "tags" or re.search(r"(?i)interest|hobb|cause|passion", column):
        return Tells.CARES
    return Tells.EITHER
