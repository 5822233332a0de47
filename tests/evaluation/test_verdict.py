from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core.asks import Ask, Job, Workspace, accuracy
from core.evaluation.answer import COLUMN, Answer, Question
from core.evaluation.metrics import auc
from core.pool import Pool
from core.signals import build_signals


def test_the_verdict_agrees_with_its_headline():
    """The first twenty hold one yes, and all the other yeses come next."""
    place = np.arange(1000)
    yes = (place >= 19) & (place < 220)
    answer = Answer([Question.of("volunteering", yes, place >= 0, -place, {})], "volunteers", supposed=20)
    assert "reached 1 of" in answer.sentence(20)
    assert "in the top 20 asking at random did better" in answer.doubt()
    assert "beats each" not in answer.verdict()
    assert "beats each" in replace(answer, supposed=200).verdict()


@pytest.mark.parametrize("sign", [1, -1])
def test_no_win_is_claimed_where_sorting_by_one_column_does_as_well(sign):
    random = np.random.default_rng(0)
    months = random.integers(1, 40, 600)
    yes = random.random(600) < 0.4 + sign * (months - 20) / 60
    own = pd.DataFrame({"Months": months, "Town": random.choice(["Ely", "Rye"], 600)}, [f"{n:03}" for n in range(600)])
    people = own[[]].assign(volunteer=np.where(yes, "yes", "no"))
    pool = Pool.of(people, own=own, evidence=dict.fromkeys(own, "personal"))
    workspace = Workspace.unsaved(pool, build_signals(pool))
    answer = accuracy.answer(workspace, workspace.shortlist(Ask(Job.VOLUNTEERS)))
    assert answer.auc(COLUMN) == pytest.approx(auc(yes, sign * months))
    assert "best single column" in answer.doubt()
    assert f"sorting by “Months”, {'highest' if sign > 0 else 'lowest'} first" in answer.notes[-1]
