"""Section 7.1: drop noisy sentences, spell out slang and lemmatise. Section 6.3: keep the label out of the evidence."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.pool import Pool
from core.signals.counts import Counts, row_sums, tally
from core.signals.tokens import lemmatise, tokenize
from core.signals.wordlists import SLANG

_FEWEST_WORDS, _MOST_MARKS, _FEWEST_CONTENT_WORDS = 5, 4, 2


def clean(texts: pd.Series) -> tuple[Counts, Counts]:
    """Texts by words as spelt, and texts by lemmas, both from the sentences that pass the paper's three filters."""
    bare = texts.fillna("").str.replace(r"https?://\S+|\bwww\.\S+|@\w+(?:[.@-]\w+)*", "", regex=True)
    bare = bare.str.replace(r"""([.!?…]["”’')]*) +""", "\\1\n", regex=True)
    pieces = pc.split_pattern(pa.chunked_array(bare).cast(pa.large_string()).combine_chunks(), "\n")
    sentences = pieces.flatten()
    marks = pc.count_substring_regex(sentences, r'[.,;:!?…()\[\]"“”/—]').to_numpy()
    written = tokenize(pd.Series(sentences, dtype="str"), stop_words=True).words
    words = _spelt_out(written)
    lemmas = lemmatise(words)
    enough = (row_sums(written.matrix) >= _FEWEST_WORDS) & (row_sums(lemmas.matrix) >= _FEWEST_CONTENT_WORDS)
    kept = np.flatnonzero(enough & (marks <= _MOST_MARKS))
    holds = tally(pieces.value_parent_indices().to_numpy()[kept], kept, (len(texts), len(sentences)))
    return words.pooled(holds), lemmas.pooled(holds)


def _spelt_out(words: Counts) -> Counts:
    terms = pd.Series(words.terms)
    slang = terms.isin(list(SLANG))
    formal = pd.concat([terms[~slang], terms[slang].map(lambda word: SLANG[word].split()).explode().astype("str")])
    codes, names = pd.factorize(formal, sort=True)
    return Counts(words.matrix @ tally(formal.index.to_numpy(), codes, (len(terms), len(names))), names, names)


def without_experience(pool: Pool) -> Pool:
    """The pool with LinkedIn's volunteering as a yes where the list does not say, and no longer as evidence.

    Positions go too, since volunteering is often listed as one; and so do links that repeat either's mentions and tags.
    """
    hidden = pool.posts["kind"].isin(["volunteering", "position"])
    if not hidden.any():
        return pool
    gone, links = pool.posts[hidden], pool.links
    listed = pool.people.index.isin(gone.loc[gone["kind"] == "volunteering", "person_id"])
    pool = pool.labelled(volunteer=pool.people["volunteer"].mask(listed & pool.people["volunteer"].isna(), "yes"))
    tokens, repeats = tokenize(gone["text"]), np.zeros(len(links), bool)
    for relation, found in (("mentions", tokens.mentions), ("hashtag", tokens.hashtags)):
        cells = found.matrix.tocoo()
        if cells.nnz:
            rows = (links["relation"] == relation).to_numpy()
            pairs = list(zip(gone["person_id"].iloc[cells.row], found.terms[cells.col], strict=True))
            repeats[rows] = pd.MultiIndex.from_frame(links.loc[rows, ["person_id", "target"]]).isin(pairs)
    return replace(pool, posts=pool.posts[~hidden].reset_index(drop=True), links=links[~repeats].reset_index(drop=True))
