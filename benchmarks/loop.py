"""Replay the feedback loop on a labelled pool: from no labels, review the top ten, learn their answers, and repeat.

python -m benchmarks.loop POOL [--cause "TOPIC;TOPIC"]...

With a `volunteer` column it replays the search for volunteers, and otherwise that for each topic's experts. With
--cause, the volunteers are the people who have one of those topics, and the topics are typed as the cause.
"""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from core.experts import Labels, rank_topic
from core.pool import Pool
from core.ranking import Ranking, shortlist
from core.readers import read_pool
from core.signals import Signals, build_signals
from core.signals.search import Match, search
from core.volunteers import Settings, fit_volunteers, with_cause

ROUND, REVIEWS, FEWEST_EXPERTS = 10, 100, 12
Ranker = Callable[[pd.Series], Ranking]


def replay(rank: Ranker, truth: pd.Series) -> pd.DataFrame:
    """The positives found after each round: by the loop, by its first ranking kept fixed, and by chance."""

    def to_review(answers: pd.Series) -> pd.Index:
        """Those who may be selected, and then the best of the rest."""
        return shortlist(rank(answers)).sort_values("selected", ascending=False, kind="stable").index

    first = to_review(truth.iloc[:0])
    seen = first[:ROUND]
    while len(seen) < min(REVIEWS, len(truth)):
        seen = seen.append(to_review(truth[seen])[:ROUND])
    reviews = np.arange(1, len(seen) + 1)
    found = {"loop": truth[seen].cumsum().to_numpy(), "first ranking": truth[first[: len(seen)]].cumsum().to_numpy()}
    return pd.DataFrame({**found, "chance": truth.mean() * reviews, "all there are": truth.sum()}, reviews)


def volunteers(pool: Pool, signals: Signals, match: Match | None, answers: pd.Series) -> Ranking:
    labelled = pool.labelled(volunteer=answers.map({True: "yes", False: "no"}).reindex(signals.ids))
    fit = fit_volunteers(labelled, signals, Settings())
    return (with_cause(fit, match) if match else fit).ranking(signals)


def experts(signals: Signals, topic: str, match: Match, answers: pd.Series) -> Ranking:
    expertise = pd.Series(topic, answers.index[answers]).reindex(signals.ids)
    return rank_topic(signals, Labels.of(expertise, {topic: answers.index[~answers]}), topic, match=match)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pool", type=Path)
    parser.add_argument("--cause", action="append")
    options = parser.parse_args()
    pool = read_pool(options.pool).pool.contactable()
    signals, people = build_signals(pool), pool.people
    topics = people["expertise"].fillna("").str.get_dummies("; ").astype(bool)
    if options.cause:
        runs = [
            replay(partial(volunteers, pool, signals, search(signals, cause)), topics[cause.split(";")].any(axis=1))
            for cause in options.cause
        ]
    elif people["volunteer"].notna().any():
        runs = [replay(partial(volunteers, pool, signals, None), people["volunteer"] == "yes")]
    else:
        topics = topics.loc[:, topics.sum() >= FEWEST_EXPERTS]
        runs = [replay(partial(experts, signals, topic, search(signals, topic)), topics[topic]) for topic in topics]
    print(f"{options.pool.name}: positives found by the number of people reviewed, as the mean of {len(runs)} run(s)")
    print(pd.concat(runs).groupby(level=0).mean().iloc[ROUND - 1 :: ROUND].round(1).to_string())


if __name__ == "__main__":
    main()
