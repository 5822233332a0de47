import pandas as pd
import pytest

from core.asks import Ask, Job, Workspace
from core.pool import Pool
from core.ranking.export import reasons_for
from core.ranking.quotations import quotations
from core.ranking.reasons import named_features, unmarked
from core.signals import build_signals


def test_busy_people_are_told_apart_by_their_own_figures():
    ids = [f"p{number:02}" for number in range(60)]
    days = [(person, day) for number, person in enumerate(ids) for day in range(number + 1)]
    posts = pd.DataFrame(days, columns=["person_id", "day"]).assign(text="Hello there")
    posts["created_at"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(posts.pop("day"), "D")
    pool = Pool.of(pd.DataFrame(index=ids), posts)
    short = Workspace.unsaved(pool, build_signals(pool)).shortlist(Ask(Job.VOLUNTEERS, count=10))
    reasons = reasons_for(short.ranking, short.chosen, pool)
    assert reasons.is_unique
    assert "60 posts" in reasons["p59"] and "on 60 different days" in reasons["p59"]


def test_only_posts_that_support_the_reason_are_quoted():
    texts = ["Nice weather. " * 40 + "I **love** [otters](https://example.invalid).", "The latest, on tax."]
    pool = Pool.of(pd.DataFrame(index=["a"]), pd.DataFrame({"person_id": "a", "text": texts}))
    signals = build_signals(pool)
    named = named_features((0, "personal", "posts", ["otter", "tax"], ["otters", "tax"], [0.3, 0.001]))
    assert quotations(pool, signals, named, 0)["text"].tolist() == ["…I love otters."]
    assert quotations(pool, signals, named_features((0, "personal", "measure", "", "posts often", 0.3)), 0).empty


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# Plan\n\n> *very* `good`\n\n- one<br>\n- Q&amp;A", "Plan very good one Q&A"),
        ("#river with @some_one_else, 2 * 3 <3", "#river with @some_one_else, 2 * 3 <3"),
    ],
)
def test_markup_goes_and_words_stay(text, expected):
    assert unmarked(text) == expected
