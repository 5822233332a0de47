"""Measures of each person, one number apiece. NaN means that the source is missing for that person.

Column names finish the phrases "more ..." and "fewer ..." or "less ...", since they are shown as reasons.
"""

import numpy as np
import pandas as pd
import scipy.sparse as sp

from core.pool import Pool
from core.signals.counts import Counts, binary, row_sums, tally
from core.signals.lexicon import tone
from core.signals.tokens import Tokens

SECTIONS = ("summary", "interest", "language", "education", "skill", "honor")
_MOST_KINDS = 12
_PROFILE_KINDS = ("summary", "position", "skills", "volunteering")
_EDUCATION = (  # from the lowest level up
    r"school|secondary|gcse|ged\b|a.level",
    r"college|associate|diploma|vocational|apprentice",
    r"bachelor|undergrad|universit|\bb\.?(?:a|s|sc|eng|ed)\b",
    r"master|postgrad|\bm\.?(?:a|s|sc|ba|eng|ed|ph|phil)\b",
    r"doctor|\b(?:ph\.?d|dphil|md|jd)\b",
)
_LINK_COUNTS = {
    "follows": "accounts followed",
    "followed_by": "followers",
    "reposts": "accounts reposted",
    "mentions": "people mentioned",
    "hashtag": "different hashtags",
    "likes": "pages liked",
    "listed_in": "lists they are on",
}


def post_marks(tokens: Tokens) -> pd.DataFrame:
    """For each post, which of the paper's five writing patterns it shows (Table I)."""
    marks = tokens.marks[["emoticons", "slang", "links"]] > 0
    return marks.assign(hashtags=tokens.hashtags.present, mentions=tokens.mentions.present)


def activity(pool: Pool, wrote: sp.csr_array, lengths: np.ndarray, held: dict[str, Counts]) -> pd.DataFrame:
    """How much each person does, as counts. `wrote` is people by posts; `lengths` are the posts' word counts."""
    author, size = pool.posts["person_id"].cat.codes.to_numpy(), len(pool.people)
    posts = row_sums(wrote)
    counts = {"posts": posts, "words written": wrote @ lengths}
    kinds = (
        pool.posts["kind"]
        .value_counts()
        .drop(["", *_PROFILE_KINDS], errors="ignore")
        .sort_index()
        .nlargest(_MOST_KINDS)
    )
    for kind in kinds.index[kinds > 0] if (kinds > 0).sum() > 1 else ():
        counts[f"{kind} posts"] = np.bincount(author[pool.posts["kind"] == kind], minlength=size)
    table = pd.DataFrame(counts).where(pd.Series(posts > 0), axis=0)

    dated = pool.posts["created_at"].notna().to_numpy()
    if dated.any():
        day = pool.posts["created_at"].to_numpy()[dated].astype("datetime64[D]").astype(np.int64)
        day -= day.min()
        for name, period in (("active days", day), ("active months", day // 30)):
            active = np.diff(tally(author[dated], period, (size, period.max() + 1)).indptr)
            table[name] = np.where(active > 0, active, np.nan)
        days = pd.Series(day).groupby(author[dated])
        table["days from first post to last"] = days.max() - days.min()
        table["days since last post"] = day.max() - days.max()
        table["days since first post"] = day.max() - days.min()
    for relation, name in _LINK_COUNTS.items():
        number = np.diff(held[relation].matrix.indptr)
        read_from_posts = (posts > 0) & (relation in ("mentions", "hashtag", "reposts")) & number.any()
        table[name] = np.where((number > 0) | read_from_posts, number, np.nan)
    return table.dropna(axis=1, how="all")


def style(wrote: sp.csr_array, tokens: Tokens) -> pd.DataFrame:
    """How each person writes, as shares. `wrote` is people by their own posts, which were tokenized with `tone`."""

    def shares(counts: pd.DataFrame, whole: np.ndarray) -> pd.DataFrame:
        sums = pd.DataFrame({name: wrote @ counts[name].to_numpy(np.float32) for name in counts})
        return sums.div(np.where(whole > 0, whole, np.nan), axis=0)

    patterns = shares(post_marks(tokens), row_sums(wrote)).add_prefix("posts with ")
    return patterns.join(shares(tokens.marks[list(tone())], wrote @ tokens.marks["words"].to_numpy(np.float32)))


def nonprofit_ties(held: dict[str, Counts], nonprofit: np.ndarray, described: np.ndarray) -> pd.DataFrame:
    """The number and share of typical nonprofit accounts among those that each person follows, reposts or likes.

    Only accounts with a bio count, since nothing is known of the rest.
    """
    table = {}
    for relation, verb in (("follows", "followed"), ("reposts", "reposted"), ("likes", "liked")):
        accounts = binary(held[relation].matrix)
        known = accounts @ described.astype(np.float32)
        typical = np.where(known > 0, accounts @ nonprofit.astype(np.float32), np.nan)
        table[f"nonprofits {verb}"] = typical
        table[f"share of nonprofits among accounts {verb}"] = typical / np.maximum(known, 1)
    return pd.DataFrame(table)


def volunteering(pool: Pool) -> pd.DataFrame:
    """How many volunteering roles each person lists, among those whose LinkedIn profile is known."""
    kind, author = pool.posts["kind"], pool.posts["person_id"].cat.codes.to_numpy()
    roles, known = (
        np.bincount(author[rows], minlength=len(pool.people))
        for rows in (kind == "volunteering", kind.isin(_PROFILE_KINDS))
    )
    return pd.DataFrame({"volunteering roles": np.where(known > 0, roles, np.nan)})


def background(people: pd.DataFrame) -> pd.DataFrame:
    """Level of education from 1 to 5, and number of connections."""
    stated = people["education"].reset_index(drop=True).dropna()
    education = pd.Series(np.nan, stated.index)
    for level, pattern in enumerate(_EDUCATION, 1):
        education[stated.str.contains(pattern, case=False)] = level
    connections = pd.to_numeric(people["connections"].reset_index(drop=True).dropna(), errors="coerce").clip(lower=0)
    return pd.DataFrame({"education": education, "connections": connections}, pd.RangeIndex(len(people)), dtype=float)


def profile(people: pd.DataFrame) -> pd.DataFrame:
    """Which LinkedIn sections are filled (Eq. 5), and how much the bio says."""
    filled = people["profile_sections"].reset_index(drop=True).dropna().str.lower()
    table = {f"LinkedIn {section} section": filled.str.contains(section).astype(float) for section in SECTIONS}
    table["words in their bio"] = people["bio"].reset_index(drop=True).dropna().str.count(r"\S+")
    return pd.DataFrame(table, pd.RangeIndex(len(people)), dtype=float)
