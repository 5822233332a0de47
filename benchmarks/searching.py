"""Time the search: getting ready once, and then each new topic as far as its reasons.

python -m benchmarks.searching POOL...
"""

import sys
import time
from pathlib import Path

import numpy as np

from core.experts import Labels, rank_topic
from core.readers import read_pool
from core.signals import build_signals
from core.signals.index import index_of

TOPICS = ("food bank", "treasurer", "first aid, driving, cooking", "machine learning")
BRIEF = "We need somebody to explain how ransomware and phishing reach small charities, and how to stop them. " * 10
EXPLAINED = 50


def time_search(path: Path) -> None:
    pool = read_pool(path).pool.contactable()
    signals, labels = build_signals(pool), Labels.of(pool.people["expertise"])
    start = time.perf_counter()
    passages = len(index_of(signals).passages.keys)
    ready = time.perf_counter() - start
    seconds = []
    for topic in (*TOPICS, BRIEF):
        start = time.perf_counter()
        ranking = rank_topic(signals, labels, topic)
        ranking.explain(np.argsort(-ranking.scores)[:EXPLAINED])
        seconds.append(time.perf_counter() - start)
    print(f"{path.name}: {len(signals.ids):,} people and {passages:,} passages are ready in {ready:.1f} s")
    print(f"{path.name}: a new topic takes {np.median(seconds):.2f} s, and the slowest {max(seconds):.2f} s")


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        time_search(Path(argument))
