from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core.experts import DEFAULT, PAPER, Labels, rank_topics
from core.pool import Pool
from core.signals import build_signals
from core.signals.search import search

IDS = [f"p{number:02}" for number in range(40)]


@pytest.fixture(scope="module")
def signals():
    """The first twelve say the same of themselves in their bios, posts and hashtags."""
    people = pd.DataFrame({"bio": ["Housing adviser. Gay, Muslim."] * 12 + ["Rowing", "Baking"] * 14}, IDS)
    texts = [f"Housing talk at the mosque #muslim {'again ' * number}" for number in range(12)] + ["Nice soup"] * 28
    return build_signals(Pool.of(people, pd.DataFrame({"person_id": IDS, "text": texts})))


def test_no_source_holds_a_sensitive_word(signals):
    for counts in (*signals.sources.values(), *signals.held.values()):
        assert {"gay", "muslim", "mosque"}.isdisjoint(counts.terms[counts.holders > 0])
    whole = signals.whole("bio")
    assert whole.holders[whole.terms.get_loc("gay")] == 12


@pytest.mark.parametrize("settings", [DEFAULT, replace(PAPER, sources=("posts", "bio", "hashtags"))])
def test_no_expert_model_gives_one_as_a_reason(signals, settings):
    [ranking] = rank_topics(signals, Labels.of(pd.Series(["housing"] * 8 + [None] * 32, IDS)), settings=settings)
    reasons = ranking.explain(np.arange(40))["label"].str.lower()
    assert reasons.str.contains("hous").any()
    assert not reasons.str.contains("gay|muslim|mosque").any()


def test_a_search_brings_back_only_the_typed_one(signals):
    def reasons(topic):
        return " ".join(search(signals, topic).explain(np.arange(40))["label"]).lower()

    assert search(signals, "Muslim").found.tolist() == [True] * 12 + [False] * 28
    assert "muslim" in reasons("Muslim")
    assert not any(word in reasons("Muslim") for word in ("gay", "mosque"))
    assert not any(word in reasons("housing") for word in ("gay", "muslim", "mosque"))


def test_a_sensitive_word_changes_no_score_and_is_not_quoted():
    bios = ["Housing adviser for Muslim families. Gay.", "Housing adviser for families", "Baker"]
    match = search(build_signals(Pool.of(pd.DataFrame({"bio": bios}, list("abc")))), "housing")
    assert match.parts.loc["a", "bio"] == pytest.approx(match.parts.loc["b", "bio"])
    assert match.explain(np.array([0]))["label"].tolist() == ["Bio: “Housing adviser for … families”"]
