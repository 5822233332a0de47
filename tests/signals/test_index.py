import pandas as pd
import pytest

from core.pool import Pool
from core.signals import build_signals
from core.signals.index import index_of


def test_a_repeated_post_counts_once_and_less_if_others_wrote_it(monkeypatch):
    monkeypatch.setattr("core.signals.fields._MOST_OF_POSTS", 0)
    said = [("a", "river litter"), ("b", "Litter, river!"), ("a", "river litter"), ("a", "river"), ("c", "soup")]
    people = pd.DataFrame(index=pd.Index(["a", "b", "c"], name="person_id"))
    index = index_of(build_signals(Pool.of(people, pd.DataFrame(said, columns=["person_id", "text"]))))
    [posts] = index.texts
    assert posts.totals["posts"] == pytest.approx([1 + 0.5**0.5, 0.5**0.5, 1])
    river = index.features.values(index.features.terms.get_indexer(["river"]))
    assert river[:, 0] == pytest.approx([1.0986, 0.6931, 0], abs=1e-4)  # log(1 + 2) and log(1 + 1)
