"""A person's own figure on a measure, in words: "posted on 156 different days"."""

import numpy as np
import pandas as pd

from core.wording import counted

_SAID = 3  # measures for each person: the ones that raised their score most
_DAYS_A_MONTH = 30  # as in the count of active months
# The words around the figure, and its noun in the singular and plural.
_COUNTS = {
    "posts": ("has {}", "post", ""),
    "post posts": ("started {}", "conversation", ""),
    "status posts": ("posted {}", "update", ""),
    "reply posts": ("wrote {}", "reply", "replies"),
    "comment posts": ("wrote {}", "comment", ""),
    "repost posts": ("reposted {}", "post", ""),
    "share posts": ("shared {}", "post", ""),
    "link posts": ("shared {}", "link", ""),
    "photo posts": ("shared {}", "photo", ""),
    "words written": ("wrote {}", "word", ""),
    "active days": ("posted on {}", "day", "different days"),
    "people mentioned": ("talked with {}", "person", "people"),
    "different hashtags": ("joined in on {}", "subject", ""),
    "accounts followed": ("follows {}", "account", ""),
    "followers": ("has {}", "follower", ""),
    "connections": ("has {}", "connection", ""),
    "accounts reposted": ("reposted {}", "account", ""),
    "pages liked": ("likes {}", "page", ""),
    "lists they are on": ("is on {}", "list", ""),
    "nonprofits followed": ("follows {}", "nonprofit", ""),
    "nonprofits reposted": ("reposted {}", "nonprofit", ""),
    "nonprofits liked": ("likes {}", "nonprofit's page", "nonprofits' pages"),
    "volunteering roles": ("lists {} on LinkedIn", "volunteering role", ""),
    "words in their bio": ("has {} in their bio", "word", ""),
}
_SHARES = {
    "share of nonprofits among accounts followed": "follows nonprofits ({} of the accounts followed)",
    "share of nonprofits among accounts reposted": "reposts nonprofits ({} of the accounts reposted)",
    "share of nonprofits among accounts liked": "likes nonprofits ({} of the pages liked)",
    **{f"posts with {mark}": f"puts {mark} in {{}} of their posts" for mark in ("links", "hashtags", "mentions")},
}


def own_figures(table: pd.DataFrame, rows: np.ndarray, amounts: np.ndarray) -> np.ndarray:
    """For these rows of a table of measures, the words for each cell that is worth saying, and "" for the rest."""
    values = table.to_numpy(float)[rows]
    months = int(table["days since first post"].max() // _DAYS_A_MONTH) + 1 if "days since first post" in table else 0
    words = np.full(values.shape, "", object)
    strongest = np.argsort(-amounts, axis=1, kind="stable")[:, :_SAID]
    names = table.columns.tolist()
    for person, columns in enumerate(strongest.tolist()):
        for column in columns:
            if amounts[person, column] > 0 and values[person, column] > 0:
                words[person, column] = _in_words(names[column], values[person, column], months)
    return words


def _in_words(measure: str, value: float, months: int) -> str:
    if measure in _COUNTS:
        around, one, many = _COUNTS[measure]
        return around.format(counted(round(value), one, many))
    if measure in _SHARES:
        return _SHARES[measure].format(f"{value:.0%}")
    if measure == "active months" and months:
        return f"posted in {value:,.0f} of {counted(months, 'month')}"
    if measure == "days from first post to last" and value >= 2 * _DAYS_A_MONTH:
        return f"kept posting for {value // _DAYS_A_MONTH:,.0f} months"
    return ""
