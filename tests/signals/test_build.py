import numpy as np
import pandas as pd
import scipy.sparse as sp

from core.pool import Pool
from core.signals import build_signals
from core.signals.topics import fit_topics, infer


def terms(signals, source, person):
    counts = signals.sources[source]
    return sorted(counts.terms[counts.matrix[[signals.ids.get_loc(person)]].indices])


def town():
    people = pd.DataFrame({"twitter": ["ana", "bo", None], "name": ["Ana", "Bo", "River News"]}, ["a", "b", "c"])
    posts = [("a", "twitter", "RT @Trust: otters #wild @cy"), ("a", "twitter", "Planting trees with @Bo")]
    links = [("b", "twitter", "follows", "trust"), ("c", "facebook", "follows", "trust")]
    targets = [("twitter", "trust", "A river charity"), ("facebook", "trust", "Bank")]
    return Pool.of(
        people,
        pd.DataFrame(posts, columns=["person_id", "network", "text"]),
        pd.DataFrame(links, columns=["person_id", "network", "relation", "target"]),
        pd.DataFrame(targets, columns=["network", "target", "text"]),
    )


def test_a_reposts_words_belong_to_its_writer():
    signals = build_signals(town())
    assert terms(signals, "posts", "a") == ["plant", "tree"]
    assert terms(signals, "mentions", "a") == ["bo"]
    assert terms(signals, "reposted", "a") == ["charity", "river"]
    assert "hashtags" not in signals.sources


def test_one_name_on_two_networks_is_two_targets():
    signals = build_signals(town())
    assert terms(signals, "friends", "b") == ["charity", "river"]
    assert terms(signals, "friends", "c") == ["bank"]
    np.testing.assert_array_equal(signals.measures["nonprofits"]["nonprofits followed"], [np.nan, 1, 0])


def test_a_lone_word_counts_among_few_bios_but_not_among_hundreds():
    names = [f"t{number}" for number in range(300)]
    links = pd.DataFrame(
        {"person_id": ["few"] * 3 + ["many"] * 300, "relation": "follows", "target": names[:3] + names}
    )
    targets = pd.DataFrame({"target": names, "text": ["otter"] + ["river"] * 299})
    signals = build_signals(Pool.of(pd.DataFrame(index=["few", "many"]), links=links, targets=targets))
    assert terms(signals, "friends", "few") == ["otter", "river"]
    assert terms(signals, "friends", "many") == ["river"]


def test_direct_ties_and_organisations():
    signals = build_signals(town())
    assert signals.knows.toarray().tolist() == [[0, 1, 0], [1, 0, 0], [0, 0, 0]]
    assert signals.organisation.tolist() == [False, False, True]


def test_own_columns_give_words_ticks_and_numbers():
    own = pd.DataFrame(
        {"Job": ["Nurse", None, "x"], "Car": ["Yes", "no", None], "Gift": ["£1,200", "5", "30"]}, list("abc")
    )
    signals = build_signals(Pool.of(own[[]], own=own, evidence=dict.fromkeys(own, "demographics")))
    background = signals.sources["background"]
    assert sorted(background.labels[background.matrix[[0]].indices]) == ["Car: yes", "Job: nurse"]
    assert signals.form.columns == {"Gift"}


def test_topics_find_planted_themes():
    themes = [
        ["otter", "river", "trout", "reed"],
        ["loan", "tax", "bank", "audit"],
        ["oven", "flour", "bread", "yeast"],
    ]
    random = np.random.default_rng(0)
    bios = [" ".join(random.choice(themes[person % 3], 12)) for person in range(60)]
    signals = build_signals(Pool.of(pd.DataFrame({"bio": bios}, [f"{person:02}" for person in range(60)])))
    topics = fit_topics(signals.sources["bio"], 3)
    assert sorted(sorted(words.iloc[:4]) for words in topics.words) == sorted(map(sorted, themes))
    assert topics.shares.max(axis=1).min() > 0.9


def test_inference_agrees_with_gensim():
    from gensim.models import LdaModel

    random = np.random.default_rng(0)
    words = random.poisson(np.tile(random.gamma(0.3, 8, (3, 30)), (10, 1))).astype(np.float32)
    corpus = [[(term, count) for term, count in enumerate(row) if count] for row in words]
    model = LdaModel(
        corpus, 3, dict(enumerate(map(str, range(30)))), passes=20, random_state=0, iterations=200, gamma_threshold=1e-6
    )
    gamma = model.inference(corpus)[0]
    ours = infer(sp.csr_array(words), model.expElogbeta, steps=200)
    np.testing.assert_allclose(ours, gamma / gamma.sum(axis=1, keepdims=True), atol=1e-3)


def test_a_shared_post_is_not_in_the_persons_own_words():
    posts = pd.DataFrame({"person_id": "a", "kind": ["share", "quote"], "text": ["Otters #wild", "Lovely trees"]})
    signals = build_signals(Pool.of(pd.DataFrame(index=["a"]), posts))
    assert signals.original.tolist() == [False, True]
    assert terms(signals, "posts", "a") == ["lovely", "tree"]
    assert terms(signals, "shared", "a") == ["otter", "wild"]


def test_a_given_name_does_not_make_an_organisation():
    people = ["Charity Moyo", "Ms Charity Ann Moyo", "Moyo, Trust", "Tom Daily"]
    organisations = ["Eller Wildlife Trust", "The Charity Shop", "Daily Bugle", "Eller Trust for Nature"]
    signals = build_signals(Pool.of(pd.DataFrame({"name": people + organisations}, list("abcdefgh"))))
    assert signals.organisation.tolist() == [False] * 4 + [True] * 4
