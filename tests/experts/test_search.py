from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core.errors import InputError
from core.pool import Pool
from core.signals import build_signals, fields
from core.signals.fields import Tells
from core.signals.search import search

CHATTER = ["Lovely sunset over the harbour", "Stuck in traffic again", "Great match last night", "Soup for dinner"]
BEES = ["Beekeeping notes: the hive swarmed", "New frames for beekeeping season", "Taught beekeeping to ten novices"]


@pytest.fixture(params=["by meaning", "by words"])
def either_way(request, monkeypatch):
    """Posts are encoded while they are few, and searched by their words when they are many."""
    if request.param == "by words":
        monkeypatch.setattr(fields, "_MOST_OF_POSTS", 0)


def sheet(**columns):
    own = pd.DataFrame({name.replace("_", " "): cells for name, cells in columns.items()})
    own.index = list("abcdefghij"[: len(own)])
    evidence = {name: "demographics" if name == "Job" else "personal" for name in own}
    return build_signals(Pool.of(own[[]], own=own, evidence=evidence))


def found(signals, text, **options):
    return "".join(who(signals, search(signals, text, **options).found))


def town(posts, people=40):
    rows = [(f"p{n:02}", text) for n in range(people) for text in CHATTER[n % 3 :]]
    rows += [(person, text) for person, texts in posts.items() for text in texts]
    ids = [f"p{n:02}" for n in range(people)]
    return build_signals(Pool.of(pd.DataFrame(index=ids), pd.DataFrame(rows, columns=["person_id", "text"])))


def who(signals, mask):
    return signals.ids[mask].tolist()


def test_four_people_with_evidence_are_four_found(either_way):
    signals = town({f"p{n:02}": BEES[: 1 + n % 3] for n in range(4)})
    assert who(signals, search(signals, "Beekeeping").found) == ["p00", "p01", "p02", "p03"]


def test_sustained_own_writing_beats_one_post_repetition_and_reposts(either_way):
    once = ["Thinking about beekeeping"]
    repeated = [f"Buy beekeeping gloves https://example.org/{n}" for n in range(20)]
    signals = town({"p00": BEES, "p03": once, "p06": repeated, "p09": [f"RT @x: {text}" for text in BEES]})
    score = search(signals, "beekeeping").parts.sum(axis=1)
    assert score["p00"] > 1.1 * score[["p03", "p06", "p09"]].max()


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
    ("topic", "expected"),
    [("AI", "a"), ("nursing", "b"), ("education", "c"), ("accounting", "d"), ("water sanitation", "")],
)
def test_short_bios_match_other_forms_and_near_meanings_but_not_half_a_phrase(topic, expected):
    bios = ["AI researcher", "Nurse", "Retired teacher", "Accountant", "Water polo player", "Loves coffee"]
    signals = build_signals(Pool.of(pd.DataFrame({"bio": bios}, list("abcdef"))))
    assert who(signals, search(signals, topic).found) == list(expected)


TITLES = ["Nurse", "Physician", "Solicitor", "Attorney", "Software developer", "Vet", "Banker", "Plumber", "Retired"]


@pytest.fixture(scope="module")
def titles():
    return build_signals(Pool.of(pd.DataFrame({"bio": TITLES}, TITLES)))


@pytest.mark.parametrize(
    ("topic", "expected"),
    [
        ("healthcare", ["Nurse", "Physician"]),
        ("legal advice", ["Attorney", "Solicitor"]),
        ("computers", ["Software developer"]),
        ("animals", ["Vet"]),
        *((topic, []) for topic in ("food bank", "advice", "of", "xqzt blorf", "quantum chromodynamics")),
    ],
)
def test_a_job_title_is_found_by_its_field(titles, topic, expected):
    assert who(titles, search(titles, topic).found) == expected


def test_words_of_the_field_are_shown_and_can_be_struck_out(titles):
    assert set(search(titles, "healthcare").terms) == {"Nurse", "Physician"}
    assert who(titles, search(titles, "healthcare", struck=["nurse"]).found) == ["Physician"]


def test_values_come_with_their_counts_and_the_next_best_can_be_added():
    signals = sheet(Interests=["Food pantry", "food pantry; Golf", "Food pantry", "Hunger relief", "Golf"])
    match = search(signals, "food bank")
    assert match.counts == {"Food pantry": 3}
    assert match.suggestions == {"Hunger relief": 1}
    assert found(signals, "food bank", added=["Hunger relief"], struck=["Food pantry"]) == "d"
    assert search(signals, "food bank", left_out=np.arange(5) == 0).counts["food pantry"] == 2


def test_striking_out_a_value_leaves_those_that_hold_it():
    assert found(sheet(Job=["Nurse", "School nurse"]), "nurse", struck=["Nurse"]) == "b"


def test_half_of_a_phrase_is_no_match_and_does_not_outrank_one():
    signals = sheet(Job=["Bank clerk", "Runs the food bank", "Civil engineer", "Banker"])
    match = search(signals, "food bank")
    assert who(signals, match.found) == ["b"]
    assert match.parts.sum(axis=1).idxmax() == "b"
    assert found(signals, "aerospace engineering") == ""


def test_half_of_a_phrase_in_many_posts_is_no_match(either_way):
    banking = ["Queue at the bank again", "The bank raised its fees", "Banking is dull", "Moved to a new bank"]
    signals = town({"p00": banking, "p01": ["Sorting tins at the food bank"]})
    assert who(signals, search(signals, "food bank").found) == ["p01"]


def test_a_post_that_asks_is_no_evidence(either_way):
    asking = ["My tooth hurts. Can anyone recommend a dentist?", "Still looking for a dentist"]
    signals = town({"p00": asking, "p01": ["Ten years as a dentist today"]})
    assert who(signals, search(signals, "dentist").found) == ["p01"]


def test_what_is_denied_is_no_evidence():
    said = [
        "I have no sign language",
        "Sign language: none",
        "Can't drive, but I know sign language",
        "Never learnt it",
    ]
    assert found(sheet(Skills=said), "sign language") == "c"
    assert found(sheet(Skills=["Would like to learn Excel", "Anything but Excel", "Excel"]), "excel") == "c"
    assert found(sheet(Skills=["Not-for-profit law", "Not only law"]), "law") == "ab"


def test_a_tick_counts_as_its_header():
    signals = sheet(**{"Can help with [Cooking]": ["Yes", "No", None], "Plumbing": [None, None, "x"]})
    assert (found(signals, "cooking"), found(signals, "plumber")) == ("a", "c")
    assert search(signals, "cooking").explain(np.array([0]))["label"].tolist() == ["Can help with: “Cooking”"]


@pytest.mark.parametrize(
    ("topic", "expected"),
    [("IT", "a"), ("it", "a"), ("R", "c"), ("Go", "e"), ("DISENO", "f"), ("法律", "g"), ("переводчик", "h")],
)
def test_short_names_accents_and_other_scripts(topic, expected):
    cells = ["IT trainer", "Loves it here", "R; SAS", "R&D", "Go", "Diseño", "我做法律咨询", "Переводчик", "Go karting"]
    assert found(sheet(Skills=cells), topic) == expected


def test_one_language_or_day_does_not_stand_for_another():
    signals = sheet(Answer=["Spanish", "Portuguese", "French", "Español", "Saturdays", "Sunday"])
    assert (found(signals, "spanish speakers"), found(signals, "Saturday")) == ("ad", "e")


def test_a_word_that_matched_nobody_is_named():
    assert search(sheet(Skills=["Cooking"]), "cooking, falconry").notes == ("Nobody matched “falconry”.",)


def test_a_job_shows_a_skill_more_readily_than_a_cause():
    signals = sheet(Job=["Solicitor", "Legal advice worker"])
    assert found(signals, "legal advice", wanted=Tells.CAN) == "ab"
    assert found(signals, "legal advice", wanted=Tells.CARES) == "b"


def test_a_brief_finds_the_author_and_names_the_paper():
    papers = [
        (
            "a",
            "Arsenic in tube wells. We measured contamination of groundwater that villages drink, and tested filters.",
        ),
        ("b", "Counterpoint in early opera. A study of how composers set voices against each other in Venice."),
    ]
    posts = pd.DataFrame(papers, columns=["person_id", "text"]).assign(kind="paper")
    signals = build_signals(Pool.of(pd.DataFrame(index=["a", "b"]), posts))
    brief = "We want a reviewer for a study of rural drinking water, toxic metals in aquifers, and their removal."
    match = search(signals, brief)
    assert who(signals, match.found) == ["a"]
    assert match.explain(np.array([0]))["label"].tolist() == ["Paper: “Arsenic in tube wells”"]
    with pytest.raises(InputError, match="limit is 10,000"):
        search(signals, brief * 200)


def test_a_brief_is_searched_by_its_key_words_among_many_posts(either_way):
    signals = town({"p00": BEES, "p01": BEES[:1]})
    brief = "A talk for novices on beekeeping: what to do in the first season, when a hive has swarmed or needs frames."
    assert search(signals, brief).parts.sum(axis=1).idxmax() == "p00"


def test_tags_and_accounts_alone_are_enough():
    links = [("a", "hashtag", "machine-learning"), ("b", "hashtag", "c++"), *((p, "follows", "nasa") for p in "cd")]
    links = pd.DataFrame(links, columns=["person_id", "relation", "target"])
    signals = build_signals(Pool.of(pd.DataFrame(index=list("abcde")), links=links))
    for topic, expected in (("Machine learning", "a"), ("C++", "b"), ("@nasa", "cd")):
        assert who(signals, search(signals, topic).found) == list(expected)


def test_terms_add_up_to_parts_and_struck_terms_are_gone(sample_signals):
    match, rows = search(sample_signals, "cybersecurity, housing"), np.arange(len(sample_signals.ids))
    sums = match.explain(rows).pivot_table("amount", "row", "origin", "sum").reindex(rows, columns=match.parts.columns)
    np.testing.assert_allclose(sums.fillna(0), match.parts, atol=1e-6)
    assert match.parts.min().min() >= 0
    assert match.parts.sum(axis=1).max() <= 1 + 1e-6
    assert any(term.startswith("@") for term in match.terms)
    assert not set(match.terms) & set(search(sample_signals, "cybersecurity, housing", struck=match.terms).terms)


def test_the_order_of_rows_changes_nothing(sample, sample_signals):
    shuffled = replace(sample, posts=sample.posts.sample(frac=1, random_state=0).reset_index(drop=True))
    ours, theirs = (search(signals, "nutrition").parts for signals in (sample_signals, build_signals(shuffled)))
    np.testing.assert_allclose(ours, theirs, atol=1e-5)


def test_a_job_is_found_by_its_initials():
    signals = sheet(Job=["CPA", "CFO", "Nurse", "Barista"])
    assert found(signals, "accounting").startswith("a") and "b" in found(signals, "finance")
    assert not set("cd") & set(found(signals, "accounting, finance"))
