"""Who holds which account, page, list or hashtag: from the links table and from the text of posts."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import scipy.sparse as sp

from core.errors import InputError
from core.pool import NETWORKS, RELATIONS, Pool
from core.signals.counts import Counts, binary, in_parallel, tally
from core.signals.tokens import Tokens, sorted_codes

MOST_NETWORKS = 100
REPOST_KINDS = ("repost", "retweet", "share", "reshare", "boost", "reblog")


@dataclass(frozen=True, eq=False)
class Links:
    """Every target has one number, the same in all of these.

    Attributes:
        held: For each relation, people by targets.
        target_rows: For each target, its row in `Pool.targets`, or -1 if nothing describes it.
        knows: People by people: 1 where either follows, mentions or reposts the other.
    """

    held: dict[str, Counts]
    target_rows: np.ndarray
    knows: sp.csr_array


def is_repost(posts: pd.DataFrame) -> np.ndarray:
    """Whether each post passes on someone else's words. A quote or a link is the person's own remark on something."""
    by_kind = posts["kind"].isin(REPOST_KINDS)
    return (by_kind | posts["text"].str.startswith("RT @", na=False)).to_numpy()


def reposted_writers(posts: pd.DataFrame) -> pd.Series:
    """The name after "RT @", by the row of each post that starts so."""
    texts = posts["text"][posts["text"].str.startswith("RT @", na=False)]
    found = pc.extract_regex(pa.array(texts, pa.large_string()), r"^RT @(?P<name>[\w.@-]*)")
    return pd.Series(pc.struct_field(found, "name"), texts.index, "str").str.rstrip(".").str.lower()


def gather_links(pool: Pool, tokens: Tokens, reposts: np.ndarray, writers: pd.Series) -> Links:
    """Number the targets, and count each relation. Mentions and hashtags inside a repost are its writer's."""
    posts, links, targets, people = pool.posts, pool.links, pool.targets, pool.people
    handles = people[list(NETWORKS)].reset_index(drop=True).stack().dropna()
    (linked, described, mentioned, tagged, written, owned), names = sorted_codes(
        [links["target"], targets["target"], tokens.mentions.terms, tokens.hashtags.terms, writers, handles]
    )

    owner, home = (handles.index.get_level_values(level) for level in (0, 1))
    (in_links, in_targets, in_posts, in_handles), networks = _number_networks(
        [links["network"], targets["network"], posts["network"], pd.Series(home, dtype="category")]
    )
    author = posts["person_id"].cat.codes.to_numpy()
    in_text = {"reposts": (writers.index.to_numpy(), written)}
    for relation, found, codes in (("mentions", tokens.mentions, mentioned), ("hashtag", tokens.hashtags, tagged)):
        cells = found.matrix.tocoo()
        own = ~reposts[cells.row]
        in_text[relation] = cells.row[own], codes[cells.col[own]]

    # A target is a name on a network. Marking the pairs in use numbers them without a sort.
    keys = [(linked, in_links), (owned, in_handles), *((name, in_posts[row]) for row, name in in_text.values())]
    used = np.zeros((len(names), networks), bool)
    for name, network in keys:
        used[name, network] = True
    number = np.where(used, used.cumsum(dtype=np.int32).reshape(used.shape) - 1, -1)
    terms = names[np.nonzero(used)[0]]
    shape = len(people), len(terms)

    def count(relation: str) -> Counts:
        rows = (links["relation"] == relation).to_numpy()
        matrix = binary(
            tally(links["person_id"].cat.codes.to_numpy()[rows], number[linked[rows], in_links[rows]], shape)
        )
        if relation in in_text:
            post, name = in_text[relation]
            matrix = matrix.maximum(tally(author[post], number[name, in_posts[post]], shape))
        return Counts(matrix, terms, terms)

    held = dict(zip(RELATIONS, in_parallel(count, RELATIONS), strict=True))
    target_rows = np.full(len(terms) + 1, -1, np.int32)  # the extra cell takes the targets that nobody holds
    target_rows[number[described, in_targets]] = np.arange(len(targets))
    owners = tally(number[owned, in_handles], owner.to_numpy(), shape[::-1])
    direct: sp.csr_array = sum(held[name].matrix @ owners for name in ("follows", "followed_by", "mentions", "reposts"))
    knows = sp.triu(direct + direct.T, 1, format="csr")
    return Links(held, target_rows[:-1], binary(sp.csr_array(knows + knows.T)))


def _number_networks(columns: list[pd.Series]) -> tuple[list[np.ndarray], int]:
    """One numbering for the networks of several tables. Where only one network is named, a blank means that one."""
    named = sorted({name for column in columns for name in column.unique() if name})
    if len(named) > MOST_NETWORKS:
        raise InputError(
            f"The network columns hold {len(named):,} different names, and the limit is {MOST_NETWORKS}. "
            "Each should name a site, such as twitter or facebook."
        )
    known = pd.Index(named if len(named) == 1 else ["", *named], dtype="str")
    codes = [known.get_indexer(column.cat.categories).clip(0).astype(np.int8)[column.cat.codes] for column in columns]
    return codes, len(known)
