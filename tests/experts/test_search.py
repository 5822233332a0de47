from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core.pool import Pool
from core.signals import build_signals
from core.signals.search import search

CHATTER = ["Lovely sunset over the harbour", "Stuck in traffic again", "Great match last night", "Soup for dinner"]
BEES = ["Beekeeping notes: the hive swarmed", "New frames for beekeeping season", "Taught beekeeping to ten novices"]


def town(posts, people=40):
    rows = [(f"p{n:02}", text) for n in range(people) for text in CHATTER[n % 3 :]]
    rows += [(person, text) for person, texts in posts.items() for text in texts]
    ids = [f"p{n:02}" for n in range(people)]
    return build_signals(Pool.of(pd.DataFrame(index=ids), pd.DataFrame(rows, columns=["person_id", "text"])))


def who(signals, mask):
    return signals.ids[mask].tolist()


def test_four_people_with_evidence_are_four_found():
    signals = town({f"p{n:02}": BEES[: 1 + n % 3] for n in range(4)})
    assert who(signals, search(signals, "Beekeeping").found) == ["p00", "p01", "p02", "p03"]


def test_sustained_own_writing_beats_one_post_repetition_and_reposts():
    once = ["Thinking about beekeeping"]
    repeated = [f"Buy beekeeping gloves https://example.org/{n}" for n in range(20)]
    signals = town({"p00": BEES, "p03": once, "p06": repeated, "p09": [f"RT @x: {text}" for text in BEES]})
    score = search(signals, "beekeeping").parts.sum(axis=1)
    assert score["p00"] > 1.3 * score[["p03", "p06", "p09"]].max()


@pytest.mark.parametrize("text", ["xqzvbn flurble", "asdfghjkl", "", " , ;", "the", "(*+[", "quantum chromodynamics"])
def test_nonsense_finds_nobody(sample_signals, text):
    match = search(sample_signals, text)
    assert not match.found.any()
    assert match.terms == ()


def test_a_sheet_without_posts_is_searched_by_meaning_and_by_any_cause():
    skills = ["Walking dogs", "Bookkeeping", "Reading with kids", "Van driver", None, "Cooking"]
    own = pd.DataFrame({"Skills": skills}, list("abcdef"))
    signals = build_signals(Pool.of(pd.DataFrame(index=own.index), own=own, evidence={"Skills": "personal"}))
    assert who(signals, search(signals, "animals").found) == ["a"]
    assert who(signals, search(signals, "animals, children").found) == ["a", "c"]
    assert who(signals, search(signals, "animals", struck=["dogs"]).found) == []
    assert who(signals, search(signals, "animals", added=["driver"]).found) == ["a", "d"]


@pytest.mark.parametrize(
    ("topic", "found"),
    [("AI", "a"), ("nursing", "b"), ("education", "c"), ("accounting", "d"), ("water sanitation", "")],
)
def test_short_bios_match_other_forms_and_near_meanings_but_not_half_a_phrase(topic, found):
    bios = ["AI researcher", "Nurse", "Retired teacher", "Accountant", "Water polo player", "Loves coffee"]
    signals = build_signals(Pool.of(pd.DataFrame({"bio": bios}, list("abcdef"))))
    assert who(signals, search(signals, topic).found) == list(found)


TITLES = ["Nurse", "Physician", "Solicitor", "Attorney", "Software developer", "Vet", "Banker", "Plumber", "Retired"]


@pytest.fixture(scope="module")
def titles():
    return build_signals(Pool.of(pd.DataFrame({"bio": TITLES}, TITLES)))


@pytest.mark.parametrize(
    ("topic", "found"),
    [
        ("healthcare", ["Nurse", "Physician"]),
        ("legal advice", ["Attorney", "Solicitor"]),
        ("computers", ["Software developer"]),
        ("IT support", ["Software developer"]),
        ("animal welfare", ["Vet"]),
        *((topic, []) for topic in ("food bank", "advice", "of", "xqzt blorf", "quantum chromodynamics")),
    ],
)
def test_a_job_title_is_found_by_its_field(titles, topic, found):
    assert who(titles, search(titles, topic).found) == found


def test_words_of_the_field_are_shown_and_can_be_struck_out(titles):
    assert set(search(titles, "healthcare").terms) == {"nurse", "physician"}
    assert who(titles, search(titles, "healthcare", struck=["nurse"]).found) == ["Physician"]


def test_the_field_alone_ranks_but_does_not_select_someone_whose_posts_are_on_other_things():
    people = pd.DataFrame({"bio": ["Physician", "Physician", "Plumber"]}, list("abc"))
    signals = build_signals(Pool.of(people, pd.DataFrame({"person_id": "b", "text": CHATTER})))
    match = search(signals, "healthcare")
    assert who(signals, match.found) == ["a"]
    assert who(signals, match.parts.sum(axis=1).to_numpy() > 0) == ["a", "b"]


def test_tags_and_accounts_alone_are_enough():
    links = [("a", "hashtag", "machine-learning"), ("b", "hashtag", "c++"), *((p, "follows", "nasa") for p in "cd")]
    links = pd.DataFrame(links, columns=["person_id", "relation", "target"])
    signals = build_signals(Pool.of(pd.DataFrame(index=list("abcde")), links=links))
    for topic, found in (("Machine learning", "a"), ("C++", "b"), ("@nasa", "cd")):
        assert who(signals, search(signals, topic).found) == list(found)


def test_terms_add_up_to_parts_and_struck_terms_are_gone(sample_signals):
    match, rows = search(sample_signals, "cybersecurity, housing"), np.arange(len(sample_signals.ids))
    sums = match.explain(rows).pivot_table("amount", "row", "source", "sum").reindex(rows, columns=match.parts.columns)
    np.testing.assert_allclose(sums.fillna(0), match.parts, atol=1e-6)
    assert match.parts.min().min() >= 0
    assert match.parts.sum(axis=1).max() <= 1 + 1e-6
    assert any(term.startswith("@") for term in match.terms)
    assert not set(match.terms) & set(search(sample_signals, "cybersecurity, housing", struck=match.terms).terms)


def test_the_order_of_rows_changes_nothing(sample, sample_signals):
    shuffled = replace(sample, posts=sample.posts.sample(frac=1, random_state=0).reset_index(drop=True))
    ours, theirs = (search(signals, "nutrition").parts for signals in (sample_signals, build_signals(shuffled)))
    np.testing.assert_allclose(ours, theirs, atol=1e-5)
