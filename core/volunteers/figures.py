"""A measure in words: beside other people's, or with the person's own figure, as in "posted on 156 different days"."""

import numpy as np
import pandas as pd

from core.signals.wordlists import PRONOUNS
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
_PHRASES = {
    "posts": ("posts more than most", "posts less than most"),
    "post posts": ("starts many conversations", "starts few conversations"),
    "status posts": ("posts many updates", "posts few updates"),
    "reply posts": ("often replies to others", "seldom replies to others"),
    "comment posts": ("often comments", "seldom comments"),
    "repost posts": ("often reposts", "seldom reposts"),
    "share posts": ("often shares others' posts", "seldom shares others' posts"),
    "link posts": ("often shares links", "seldom shares links"),
    "photo posts": ("often shares photos", "seldom shares photos"),
    "volunteering roles": ("lists volunteering on LinkedIn", "lists no volunteering on LinkedIn"),
    **{
        f"share of nonprofits among accounts {done}": (f"largely {does} nonprofits", f"mostly {does} other accounts")
        for done, does in (("followed", "follows"), ("reposted", "reposts"), ("liked", "likes"))
    },
    "words written": ("writes more than most", "writes less than most"),
    "active days": ("is active on more days than most", "is active on fewer days than most"),
    "active months": ("is active in more months than most", "is active in fewer months than most"),
    "days from first post to last": ("has kept posting for a long time", "posted only for a short time"),
    "days since last post": ("has not posted lately", "has posted lately"),
    "days since first post": ("has been around for a long time", "is fairly new"),
    "people mentioned": ("talks with many people", "talks with few people"),
    "different hashtags": ("joins in on many subjects", "keeps to few subjects"),
    "accounts followed": ("follows many accounts", "follows few accounts"),
    "accounts reposted": ("reposts many accounts", "reposts few accounts"),
    "pages liked": ("likes many pages", "likes few pages"),
    "lists they are on": ("is on many lists", "is on few lists"),
    "nonprofits followed": ("follows many nonprofits", "follows few nonprofits"),
    "nonprofits reposted": ("reposts nonprofits", "seldom reposts nonprofits"),
    "nonprofits liked": ("likes nonprofits' pages", "likes few nonprofits' pages"),
    "positive words": ("writes warmly", "uses few positive words"),
    "negative words": ("uses many negative words", "uses few negative words"),
    "education": ("has studied for longer than most", "has studied for less time than most"),
}


def measure_phrase(name: str, above: bool) -> str:
    """How to say that someone is above or below the mean on a measure."""
    if name.startswith("LinkedIn"):
        return f"has {'filled in' if above else 'not filled in'} the {name}"
    if name in _PHRASES:
        return _PHRASES[name][not above]
    if name in PRONOUNS:
        return f"says {name} {'more' if above else 'less'} than most"
    return f"has {'more' if above else 'fewer'} {name} than most"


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
