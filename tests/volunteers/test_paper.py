from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from typer.testing import CliRunner

from cli.main import app
from core.errors import InputError
from core.pool import Pool
from core.progress import quiet
from core.signals import build_signals
from core.volunteers import Settings, fit_volunteers
from core.volunteers.paper import LEARNERS, PaperSettings, learners, network
from core.volunteers.paper.cleaning import without_experience
from core.volunteers.paper.features import GROUPS, Featurer
from core.volunteers.paper.learners import Model, standardised

QUICK = PaperSettings(topic_counts=(3,))


@pytest.fixture(autouse=True)
def few_trees(monkeypatch):
    monkeypatch.setattr(learners, "BOOSTED_TREES", 30)


def town(people=70):
    """Volunteers write about rivers and follow a charity. The last ten people have no label."""
    random, ids = np.random.default_rng(0), [f"p{number:03}" for number in range(people)]
    yes = np.arange(people) % 3 == 0
    words = {True: "river litter trees park help pray", False: "film pizza game train phone park"}
    posts = [
        (i, " ".join(random.choice(words[y == (random.random() < 0.8)].split(), 7)))
        for i, y in zip(ids * 4, [*yes] * 4, strict=True)
    ]
    links = [(i, "follows", f"a{random.integers(8) + 4 * y}") for i, y in zip(ids * 3, [*yes] * 3, strict=True)]
    table = pd.DataFrame({"volunteer": np.where(yes, "yes", "no"), "gender": np.where(yes, "F", "M")}, ids)
    table.iloc[-10:, 0] = None
    return Pool.of(
        table,
        pd.DataFrame(posts, columns=["person_id", "text"]),
        pd.DataFrame(links, columns=["person_id", "relation", "target"]),
    )


def fit(pool, base_rate=None, **choices):
    signals = build_signals(pool)
    return fit_volunteers(pool, signals, Settings(base_rate, paper=replace(QUICK, **choices))), signals


def features(pool, **choices):
    return Featurer(replace(QUICK, **choices), quiet).table(pool, build_signals(pool))


@pytest.mark.parametrize("learner", LEARNERS)
def test_each_learner_learns_and_its_features_add_up(learner):
    fitted, signals = fit(town(), learner=learner)
    assert (fitted.alpha, fitted.gamma) == (0.05, 0.43)
    assert roc_auc_score(np.arange(70) % 3 == 0, fitted.scores(0.05)) > 0.85
    for alpha in (0, 0.4, 1):
        ranking = fitted.ranking(signals, alpha)
        np.testing.assert_allclose(ranking.scores, fitted.scores(alpha), atol=1e-7)
        named = ranking.explain(np.arange(70)).pivot_table("amount", "row", "part", "sum")
        parts = ranking.parts.drop(columns="baseline").reset_index(drop=True)
        np.testing.assert_allclose(named.reindex_like(parts).fillna(0), parts, atol=1e-7)


def test_a_model_sees_no_label_without_weight():
    x, yes, weights = standardised(features(town())), np.arange(70) % 3 == 0, 1.0 * (np.arange(70) < 50)
    one, other = (Model.fit(x, labels, weights, "boosting") for labels in (yes, yes ^ (weights == 0)))
    np.testing.assert_array_equal(one.predict(x), other.predict(x))
    assert (x.columns[one.columns].get_level_values(0) == "Liwc").sum() <= 5 + 3


def test_own_scores_are_out_of_fold():
    pool = town(150)
    fitted, _ = fit(pool.labelled(volunteer=np.random.default_rng(1).permutation(pool.people["volunteer"])))
    assert 0.3 < roc_auc_score(fitted.labels.yes, fitted.scores(0.05)) < 0.65


def test_row_order_changes_nothing_and_a_base_rate_moves_gamma_with_the_scores():
    pool = town()
    first, _ = fit(pool)
    second, _ = fit(Pool.of(pool.people[::-1], pool.posts[::-1], pool.links[::-1]), 0.04)
    np.testing.assert_array_equal(*(pd.Series(each.scores(0)).round(9).rank() for each in (first, second)))
    np.testing.assert_array_equal(first.scores(0) >= first.gamma, second.scores(0) >= second.gamma)
    assert second.scores(0.05).mean() < first.scores(0.05).mean()


def test_the_sample_has_every_group_of_features(sample):
    assert set(features(without_experience(sample)).columns.get_level_values(0)) == set(GROUPS)


def test_sensitive_features_need_the_switch():
    safe, all_of_them = (" ".join(features(town(), sensitive=on).columns.get_level_values(1)) for on in (False, True))
    for word in ("gender", "religion"):
        assert word in all_of_them and word not in safe
    assert "pray" not in safe


def test_linkedin_volunteering_is_a_label_and_never_evidence():
    pool = town()
    rows = [("p068", "volunteering"), ("p001", "volunteering"), ("p067", "position")]
    more = pd.DataFrame(rows, columns=["person_id", "kind"]).assign(text="Steward for @redcross at the big #run")
    link = pd.DataFrame({"person_id": ["p068"], "relation": "mentions", "target": "redcross"})
    told = Pool.of(pool.people, pd.concat([pool.posts, more]), pd.concat([pool.links, link]))
    fitted, _ = fit(told)
    assert fitted.labels.yes[[68, 1, 67]].tolist() == [True, False, False]
    plain, _ = fit(pool.labelled(volunteer=pool.people["volunteer"].mask(pool.people.index == "p068", "yes")))
    np.testing.assert_allclose(fitted.scores(0.5), plain.scores(0.5))
    assert without_experience(told).links.shape == pool.links.shape


def test_the_users_own_dictionary_and_nonprofits(tmp_path):
    dic, accounts = tmp_path / "own.dic", tmp_path / "charities.csv"
    lines = ["%", "1\tposemo", "02\tnature", "3\trelig", "%", "help*\t1", "riv*\t02", "pizza\t3", "like\t(02 1)3/1", ""]
    dic.write_text("\r\n".join(lines), "utf-8-sig")
    accounts.write_text("handle\n@A9\nhttps://x.com/a10\n")
    read = PaperSettings.read("boosting", False, dic, accounts)
    pool = town()
    table = features(pool, liwc=read.liwc, nonprofits=read.nonprofits)
    assert [name for name in table["Liwc"] if "kind" in name] == ["words of the kind “nature”"]
    text = pool.posts.groupby("person_id")["text"].agg(" ".join)
    np.testing.assert_array_equal(table["Liwc", "positive words"] > 0, text.str.contains("help"))
    typical = pool.links[pool.links["target"].isin(["a9", "a10"])].groupby("person_id", observed=False)["target"]
    np.testing.assert_array_equal(table["Net", "nonprofits followed"], typical.nunique())
    with pytest.raises(InputError, match="not a LIWC dictionary"):
        PaperSettings.read("boosting", False, accounts, None)
    with pytest.raises(InputError, match="Cannot read"):
        PaperSettings.read("boosting", False, None, tmp_path / "absent.txt")


def test_too_few_labels_and_too_many_people_are_refused(monkeypatch):
    with pytest.raises(InputError, match="at least 10 known volunteers"):
        fit(town(30))
    assert network.MOST_PEOPLE >= 5436
    monkeypatch.setattr(network, "MOST_PEOPLE", 50)
    with pytest.raises(InputError, match="at most 50 people"):
        fit(town())


def test_the_command_selects_at_the_papers_threshold(tmp_path):
    pool, out = town(), tmp_path / "out.csv"
    (tmp_path / "pool").mkdir()
    pool.people[["volunteer"]].to_csv(tmp_path / "pool/people.csv")
    pool.posts[["person_id", "text"]].to_csv(tmp_path / "pool/posts.csv", index=False)
    words = ["rank", "volunteers", str(tmp_path / "pool"), "--out", str(out)]
    assert "Add --method paper" in str(CliRunner().invoke(app, [*words, "--sensitive"]).exception)
    assert CliRunner().invoke(app, [*words, "--method", "paper"]).exit_code == 0
    table = pd.read_csv(out)
    assert len(table) == 10 and ((table["score"] >= 0.43) == (table["selected"] == "yes")).all()
