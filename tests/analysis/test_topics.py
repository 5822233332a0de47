import itertools

import numpy as np
import pandas as pd
import pytest

from core.analysis.topics import is_on, switched, words_off
from core.asks import Ask, Job, Workspace, switches
from core.pool import Pool
from core.signals import build_signals
from core.signals.topics import clear_topics


def topics_of(bios):
    return clear_topics(build_signals(Pool.of(pd.DataFrame({"bio": bios}))).sources["bio"])


def words(*terms):
    return pd.Series(terms, terms)


@pytest.mark.parametrize("count", [5, 12])
def test_as_many_topics_are_found_as_were_planted(count):
    random = np.random.default_rng(0)
    themes = [[f"zq{theme}x{word}k" for word in "abcdefghijklmnopqrstuv"] for theme in "abcdefghijkl"[:count]]
    topics = topics_of([" ".join(random.choice(themes[person % count], 14)) for person in range(360)])
    assert sorted("".join({term[2] for term in each.index}) for each in topics.words) == list("abcdefghijkl"[:count])


@pytest.mark.parametrize("skills", [20, 150])
def test_skills_picked_at_random_are_no_topics(skills):
    random = np.random.default_rng(0)
    names = [f"zq{chr(97 + number // 26)}x{chr(97 + number % 26)}k" for number in range(skills)]
    assert not topics_of([" ".join(random.choice(names, 4)) for _ in range(1500)]).words


def test_no_word_is_in_two_of_the_samples_topics(sample_signals):
    terms = [term for each in clear_topics(sample_signals.sources["posts"]).words for term in each.index]
    assert len(terms) == len(set(terms)) > 100


def test_what_is_off_is_told_truly_after_the_topics_change():
    ask = switched(Ask(Job.VOLUNTEERS), words("river", "volunteer", "litter", "weir"), on=False)
    assert ask.topics_off == (("river", "litter", "weir"),)
    much_the_same, other = words("river", "litter", "reed"), words("weir", "dam", "flood")
    assert not is_on(ask, much_the_same)
    assert is_on(ask, other) and words_off(ask, other).tolist() == ["weir"]
    assert switched(ask, much_the_same, on=True).topics_off == (("weir",),)


def test_rare_words_that_meet_by_chance_in_a_long_list_are_no_topics():
    random = np.random.default_rng(0)
    names = ["zq" + "".join(letters) + "k" for letters in itertools.product("bcdfghjlmnpqrtv", repeat=3)]
    often = 1 / np.arange(10, 10 + len(names))
    bios = random.choice(names, (20_000, 10), p=often / often.sum())
    assert not topics_of([" ".join(bio[: random.integers(3, 11)]) for bio in bios]).words


def test_words_that_are_off_are_shown_as_the_list_spells_them():
    workspace = Workspace(Pool.of(pd.DataFrame({"bio": ["Acme Ltd builds weirs"] * 3})))
    ask = Ask(Job.VOLUNTEERS, topics_off=(("limited", "weir", "gone"),))
    assert switches.switched_off(workspace, ask) == "the topic of “ltd”, “weirs”, “gone”"
