from collections import Counter

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.signals import tokens
from core.signals.tokens import content_words, lemmas_of, tokenize


def held(counts, row=0):
    cells = counts.matrix[[row]].tocoo()
    return dict(zip(counts.terms[cells.col], cells.data, strict=True))


def test_words_mentions_hashtags_and_marks_are_told_apart():
    text = "Thanks, @Ana.bsky.social/@bo@fedi.example! #CleanWater &amp; water :) ana@example.org https://example.org/x"
    found = tokenize(pd.Series([text, None]))
    assert held(found.words) == {"thanks": 1, "clean": 1, "water": 2}
    assert held(found.mentions) == {"ana.bsky.social": 1, "bo@fedi.example": 1}
    assert held(found.hashtags) == {"cleanwater": 1}
    assert found.marks.to_dict("list") == {"words": [4, 0], "links": [1, 0], "emoticons": [1, 0], "slang": [0, 0]}


def test_forms_merge_under_their_commonest_spelling():
    words = content_words(pd.Series(["The veterans' club", "Veterans and a veteran", "I don't"]))
    assert dict(zip(words.terms, words.labels, strict=True)) == {"club": "club", "veteran": "veterans"}
    assert held(words, 1) == {"veteran": 2}
    assert words.present.tolist() == [True, True, False]


@pytest.mark.parametrize(
    ("text", "lemmas"), [("C++ and C#", ["c++", "c#"]), ("Müller’s", ["müller"]), ("पानी", ["पानी"])]
)
def test_other_alphabets_and_names_survive(text, lemmas):
    assert lemmas_of(text) == lemmas


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.lists(st.sampled_from([*"aB é@#:)!.\n", "http://x", "Tea"]), max_size=12).map("".join), max_size=8))
def test_blocks_and_short_cuts_agree_with_parsing_every_token(texts):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tokens, "_BLOCK_BYTES", 10)
        found = tokenize(pd.Series(texts, dtype="str"), stop_words=True)
    for row, text in enumerate(texts):
        plain = Counter(term for token in text.split() for term in tokens._terms(token))
        assert held(found.words, row) == {term: n for term, n in plain.items() if term[0] not in "@#!"}
        assert held(found.mentions, row) == {term[1:]: n for term, n in plain.items() if term[0] == "@"}
        assert found.marks["links"][row] == plain["!link"]
