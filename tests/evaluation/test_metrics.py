import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as reference

from core.evaluation import metrics
from core.evaluation.answer import ACTIVITY, Answer, Question
from core.evaluation.groups import TOO_FEW, group_rates
from core.pool import Pool


def draw(seed, people=300, strength=1.0):
    random = np.random.default_rng(seed)
    yes = random.random(people) < 0.25
    return yes, strength * yes + random.normal(size=people), 0.5 * yes + random.normal(size=people)


@pytest.mark.parametrize("seed", range(5))
def test_measures_agree_with_scikit_learn_even_with_ties(seed):
    yes, scores, _ = draw(seed)
    scores = scores.round(seed % 2)
    found = metrics.measures(yes, scores, 1)
    assert found["ROC AUC"] == pytest.approx(reference.roc_auc_score(yes, scores))
    assert found["F1"] == pytest.approx(reference.f1_score(yes, scores >= 1))
    assert found["Precision"] == pytest.approx(reference.precision_score(yes, scores >= 1))
    assert metrics.average_precision(yes, scores) == pytest.approx(reference.average_precision_score(yes, scores))


def test_people_who_tie_share_their_yeses():
    yes = np.array([True, False, True, False, False])
    assert metrics.reached(yes, np.array([9, 5, 5, 1, 1]), np.arange(6)).tolist() == [0, 1, 1.5, 2, 2, 2]


def test_the_variances_match_those_of_many_lists():
    random, yes = np.random.default_rng(0), np.arange(400) < 80
    lists = [[size * yes + random.normal(size=400) for size in (1, 0.5)] for _ in range(400)]
    leads = [metrics.auc(yes, ours) - metrics.auc(yes, theirs) for ours, theirs in lists]
    assert np.mean([metrics.auc_variance(yes, *each) for each in lists]) == pytest.approx(np.var(leads), rel=0.25)
    hits = [metrics.reached(yes, ours, 60) for ours, _ in lists]
    assert np.mean([metrics.reached_variance(yes, ours, 60) for ours, _ in lists]) == pytest.approx(
        np.var(hits), rel=0.3
    )


def test_the_test_over_splits_is_a_widened_t_test():
    from scipy.stats import ttest_1samp

    differences = np.array([0.02, 0.01, 0.03, -0.01, 0.02])
    assert metrics.p_value(differences, 0) == pytest.approx(ttest_1samp(differences, 0).pvalue)
    assert metrics.p_value(differences, 0.25) > metrics.p_value(differences, 0)
    assert metrics.p_value(np.zeros(5), 0.25) == 1


def answer(yes, scores, rule):
    return Answer([Question.of("", yes, np.ones(len(yes), bool), scores, {ACTIVITY: rule})], "volunteers")


def test_the_sentence_counts_what_each_way_reaches():
    yes = np.arange(200) < 40
    sentence = answer(yes, np.roll(-np.arange(200), 10), np.arange(200)).sentence(50)
    assert sentence.startswith("Asking the top 50 would have reached 30 of your 40 known volunteers (likely between")
    assert sentence.endswith("at random would have reached 10, and the best simple rule (the most active) 0.")


def test_the_verdict():
    assert answer(*draw(0, strength=2)).doubt() is None
    assert "no better than asking the most active" in answer(*draw(0, strength=0)).doubt()
    yes, scores, _ = draw(0)
    assert "not clearly better" in answer(yes, scores + 0.01 * yes, draw(1)[1] * 0.3 + scores + 0.03 * yes).doubt()
    assert "too few known people" in answer(*draw(0, people=20, strength=9)).doubt()
    assert "too few others" in answer(np.ones(30, bool), np.arange(30), np.arange(30)).doubt()


def test_group_rates():
    cells = ["North"] * 99 + [" north "] + ["South"] * 100 + ["East"] * 100 + ["Isle"] * 8 + ["Ann Lee", None]
    own = pd.DataFrame({"area": cells}, [f"{number:03}" for number in range(len(cells))])
    selected = pd.Series(False, own.index)
    selected.iloc[[*range(40), *range(100, 132), *range(200, 210), *range(300, 308)]] = True
    table = group_rates(Pool.of(own[[]], own=own), selected, "area").table
    assert table.loc["North", ["People", "Selected", "Ratio"]].tolist() == [100, 40, 1]
    assert table.loc[["South", "East"], "Ratio"].tolist() == pytest.approx([0.8, 0.25])
    readings = table.loc[["South", "East", "Isle"], "Reading"].tolist()
    assert readings == ["Four fifths or more", "Below four fifths", TOO_FEW]
    assert "Ann Lee" not in table.index and table["People"].sum() == len(cells)
