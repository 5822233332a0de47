"""Tell organisations, feeds and bots from people."""

import numpy as np
import pandas as pd

_NAME = (
    r"\b(?:inc|ltd|llc|plc|gmbh|cic|foundation|association|society|council|institute|university|department|ministry"
    r"|agency|club|library|centre|center|network|alliance|coalition|committee|company|group|team|project"
    r"|news|gazette|times|weekly|journal|magazine|radio|bulletin|digest|updates|alerts|feed|bot|official)\b"
    # Charity and Trust are also given names, and Daily a surname.
    r"|^[^,]+ (?:charity|trust)(?:$| (?:for|of|uk)\b)|^(?:the )?daily\b|^the (?:charity|trust)\b|\bcharit(?:ies|able)\b"
)
_BIO = (
    r"\b(?:official (?:account|page|feed|twitter)|registered charity|automated|auto-?post\w*"
    r"|unofficial bot|i(?:'m| am) a bot|rss|our mission|follow us|contact us"
    r"|join us|visit us|breaking news|latest (?:news|headlines|updates))\b"
    r"|^(?:we(?:'re)?|news (?:and|from|about)|headlines|an? (?:non-?profit|charity|bot)(?: that| for|[.,]))\s"
)
_FEED_POSTS = 20
_FEED_LINKS, _FEED_PRONOUNS = 0.95, 0.001  # shares: of posts with a link, and of words that are “I” or “my”


def flag_organisations(people: pd.DataFrame, posts: pd.Series, style: pd.DataFrame) -> np.ndarray:
    """By the user's file, the name or the bio; or by many posts that all carry links and never say "I"."""
    declared = (
        (people["organisation"] == "yes")
        | people["name"].str.contains(_NAME, case=False, na=False)
        | people["bio"].str.contains(_BIO, case=False, na=False)
    )
    feed = (posts >= _FEED_POSTS) & (style["posts with links"] > _FEED_LINKS) & (style["“I” and “my”"] < _FEED_PRONOUNS)
    return declared.to_numpy() | feed.to_numpy()
