"""Split texts into words, mentions, hashtags and marks.

Arrow splits on white space and dictionary-encodes, so that Python sees each distinct token only once a block.
"""

import html
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import scipy.sparse as sp
import simplemma

from core.signals.counts import Counts, in_parallel, release_memory, tally
from core.signals.wordlists import SLANG, STOP_WORDS

_BLOCK_BYTES = 16_000_000
_TOKENS_KEPT = 2**16  # parsed ones: most of a block's were in the block before
_LINK, _EMOTICON = "!link", "!emoticon"
MARKS = r"\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0980-\u0e4e"  # accents and vowel signs are not \w
_WORD = rf"(?:[^\W\d_]|[{MARKS}])+"
_TERM = re.compile(
    rf"""(?P<link>https?://\S+|\bwww\.\S+)
    |(?<![\w@])(?P<mention>@\w+(?:[.-]\w+)*(?:@[\w-]+(?:\.[\w-]+)+)?)
    |(?<!\w)(?P<hashtag>\#[^\W\d_][\w{MARKS}]*)
    |\w[\w.+-]{{0,64}}@[\w-]+\.[\w.-]+
    |(?P<emoticon>[:;=]['-]?[()DP](?![\w)])|<3(?!\d)|[\u2600-\u27bf\U0001f300-\U0001faff])
    |(?P<word>\b[cCfF](?:\+\+|\#)|{_WORD}(?:'{_WORD})?)""",
    re.VERBOSE,
)
_HASHTAG_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+")


@dataclass(frozen=True, eq=False)
class Tokens:
    """What each text holds.

    Attributes:
        words: In lower case as spelt, with the words inside hashtags.
        marks: How many "words" it has, stop words too; "links", "emoticons" and "slang"; and words of each category.
    """

    words: Counts
    mentions: Counts
    hashtags: Counts
    marks: pd.DataFrame


def tokenize(
    texts: pd.Series, categories: Mapping[str, Collection[str]] | None = None, stop_words: bool = False
) -> Tokens:
    """One row per text. A missing text is empty, and email addresses are passed over.

    Stop words are two fifths of all cells, so they are counted in `marks` but kept only on request.
    """
    categories = {"links": [_LINK], "emoticons": [_EMOTICON], "slang": SLANG, **(categories or {})}
    members = [pa.array(list(words), pa.string()) for words in categories.values()]
    split = partial(_split, categories=members, dropped=pa.array([] if stop_words else STOP_WORDS, pa.string()))
    array = _arrow(texts)
    ends = np.cumsum(pc.binary_length(array).to_numpy())
    cuts = [0, *np.flatnonzero(np.diff(ends // _BLOCK_BYTES)) + 1, len(array)]
    blocks = in_parallel(split, (array[start:end] for start, end in pairwise(cuts)))
    words, mentions, hashtags = (_stack([counts.pop(0) for counts, _ in blocks]) for _ in range(3))
    marks = pd.DataFrame(np.vstack([marks for _, marks in blocks]), columns=["words", *categories], copy=False)
    return Tokens(words, mentions, hashtags, marks)


def lemmatise(words: Counts) -> Counts:
    """Keep content words, merge the forms of each, and label it with its commonest spelling."""
    forms = pd.DataFrame({"form": words.terms, "lemma": [_lemma(word) for word in words.terms]}, dtype="str")
    forms = forms.assign(uses=words.holders).dropna()
    codes, lemmas = pd.factorize(forms["lemma"], sort=True)
    commonest = forms.sort_values("uses", ascending=False, kind="stable").groupby("lemma")["form"].first()
    merge = tally(forms.index.to_numpy(), codes, (len(words.terms), len(lemmas)))
    return Counts(words.matrix @ merge, lemmas, pd.Index(commonest[lemmas].array))


def content_words(texts: pd.Series) -> Counts:
    """Texts by lemmas."""
    return lemmatise(tokenize(texts).words)


def lemmas_of(text: str) -> list[str]:
    """The content words of one short text, such as a query, in order and as `Counts.terms` has them."""
    terms = (term for token in text.split() for term in _terms(token) if term[0] not in "@#!")
    return list(dict.fromkeys(filter(None, map(_lemma, terms))))


def _lemma(word: str) -> str | None:
    word = word.removesuffix("'s")
    if word in STOP_WORDS or not 1 < len(word) < 40 or word.endswith(("n't", "'ll", "'ve", "'re", "'d", "'m")):
        return None
    lemma = simplemma.lemmatize(word, lang="en").lower() if len(word) > 2 else word  # "AI" is no form of "be"
    return None if lemma in STOP_WORDS else lemma


@lru_cache(_TOKENS_KEPT)
def _terms(token: str) -> tuple[str, ...]:
    """The terms of one token. Mentions keep their "@", hashtags their "#", and marks start with "!"."""
    found = []
    for match in _TERM.finditer(html.unescape(token).replace("’", "'")):
        if match.lastgroup in ("word", "mention", "hashtag"):
            found.append(match[0].lower())
        elif match.lastgroup:
            found.append("!" + match.lastgroup)
        if match.lastgroup == "hashtag":
            found += map(str.lower, _HASHTAG_WORD.findall(match[0]))
    return tuple(found)


def _split(
    texts: pa.ChunkedArray, categories: list[pa.Array], dropped: pa.Array
) -> tuple[list[tuple[sp.csr_array, pa.Array]], np.ndarray]:
    """A block's words, mentions and hashtags, each as counts and the names of their columns; and its marks."""
    pieces = pc.ascii_split_whitespace(texts.combine_chunks())
    coded = pieces.flatten().dictionary_encode()
    tokens = coded.dictionary.cast(pa.string())
    cells = np.ones(len(coded), np.float32), coded.indices.to_numpy(), pieces.offsets.to_numpy().astype(np.int32)
    used = sp.csr_array(cells, shape=(len(texts), len(tokens)))

    # Most distinct tokens are a bare word, mention or link, which need no parsing.
    link = pc.match_substring_regex(tokens, "^https?://.")
    bare = pc.or_(link, pc.match_substring_regex(tokens, r"^([A-Za-z]+|@\w+)$")).to_numpy(zero_copy_only=False)
    parsed = pa.array(map(_terms, tokens.filter(~bare).to_pylist()), pa.list_(pa.string()))
    terms = pa.concat_arrays([pc.if_else(link, _LINK, pc.ascii_lower(tokens)).filter(bare), parsed.flatten()])
    owners = np.r_[np.flatnonzero(bare), np.flatnonzero(~bare)[parsed.value_parent_indices().to_numpy()]]

    kinds = pc.index_in(pc.utf8_slice_codeunits(terms, 0, 1), pa.array(list("@#!"))).fill_null(-1).to_numpy()
    is_dropped, *marked = (pc.is_in(terms, words).to_numpy(zero_copy_only=False) for words in (dropped, *categories))
    counts = []
    for mask, sign in (((kinds == -1) & ~is_dropped, 0), (kinds == 0, 1), (kinds == 1, 1)):
        names = pc.utf8_slice_codeunits(terms.filter(mask), sign).dictionary_encode()
        meaning = tally(owners[mask], names.indices.to_numpy(), (len(tokens), len(names.dictionary)))
        counts.append((used @ meaning, names.dictionary))
    marks = [np.bincount(owners[mask], minlength=len(tokens)) for mask in (kinds == -1, *marked)]
    return counts, (used @ np.column_stack(marks).astype(np.float32)).clip(max=65535).astype(np.uint16)


def _stack(blocks: list[tuple[sp.csr_array, pa.Array]]) -> Counts:
    """Put the blocks' counts on one sorted vocabulary."""
    codes, terms = sorted_codes([names for _, names in blocks])
    matrices = []
    for code in codes:
        matrix, _ = blocks.pop(0)
        cells = matrix.data, code[matrix.indices], matrix.indptr
        matrices.append(sp.csr_array(cells, shape=(matrix.shape[0], len(terms))))
    stacked = sp.vstack(matrices, format="csr")
    del matrices
    release_memory()
    return Counts(stacked, terms, terms)


def sorted_codes(columns: list[pa.Array | pd.Index | pd.Series]) -> tuple[list[np.ndarray], pd.Index]:
    """Number the distinct texts of several columns in sorted order, so that row order leaves no trace."""
    chunks = [chunk for column in columns for chunk in _arrow(column).chunks]
    coded = pa.chunked_array(chunks, pa.large_string()).dictionary_encode().combine_chunks()
    release_memory()
    order = pc.sort_indices(coded.dictionary).to_numpy()
    position = np.empty(len(order), np.int32)
    position[order] = np.arange(len(order))
    codes = np.split(position[coded.indices.to_numpy()], np.cumsum([len(column) for column in columns])[:-1])
    return codes, pd.Index(coded.dictionary.take(order), dtype="str")


def _arrow(column: pa.Array | pd.Index | pd.Series) -> pa.ChunkedArray:
    return pa.chunked_array(pd.Series(pd.array(column, "str"))).cast(pa.large_string()).fill_null("")
