"""From a topic and whatever labels there are to a `Ranking`."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import compress, islice

import numpy as np
import pandas as pd
from scipy.special import expit
from threadpoolctl import threadpool_limits

from core.errors import InputError
from core.experts import screened
from core.experts.fitted import Fitted
from core.experts.labels import Labels, topic_key
from core.experts.settings import DEFAULT, DEFAULT_ALPHA, DEFAULT_GAMMA, Settings
from core.learning import Prior, fit_logistic
from core.progress import Progress, Step, quiet
from core.ranking import Ranking, Rung
from core.signals import SOURCES, Signals
from core.signals.counts import THREADS, inverse, release_memory
from core.signals.features import itemise
from core.signals.index import index_of
from core.signals.phrases import check_length
from core.signals.search import Match, search
from core.wording import counted, shortened

# From a linear score to log-odds. The centres serve as they are until there are labels enough for Platt's scaling.
_SLOPE = Prior(1.5, stiffness=2.0, lowest=0.05)
_OFFSET = Prior(-2.5, stiffness=0.01)
_STANDS_OUT = 1.5  # standard deviations above the pool: enough to be selected without the topic's own words
_TOPICS_AHEAD = 2
_TOPICS_A_STEP = 25


def rank_topics(
    signals: Signals,
    labels: Labels,
    topics: Sequence[str] = (),
    settings: Settings = DEFAULT,
    progress: Progress = quiet,
    texts: Mapping[str, str] | None = None,
) -> Iterator[Ranking]:
    """A ranking for each of these topics, or else for each labelled one. They are made as they are read.

    `texts` has, by `topic_key`, what to search for in place of a topic's name.
    """
    topics = list({topic_key(topic): check_topic(topic) for topic in topics}.values())
    topics = topics or list(compress(labels.topics, labels.sizes))
    if not topics:
        raise InputError('Nobody has a topic in the "expertise" column. Name one with --topic.')
    if settings.sources is not None:
        signals = signals.only(settings.sources)
    check_sources(signals, settings)
    if settings.learner != "screened":
        from core.experts import paper

        with threadpool_limits(1):
            for topic, fitted in zip(topics, paper.learn(signals, labels, topics, settings, progress), strict=True):
                yield _from_fit(signals, labels, topic, fitted, None)
        return
    index_of(signals, progress)

    def rank(topic: str) -> Ranking:
        text = (texts or {}).get(topic_key(topic)) or topic
        return _from_match(signals, labels, topic, settings, search(signals, text, left_out=labels.left_out))

    # The matrices are small, so whole topics side by side use the cores better than BLAS does.
    with threadpool_limits(1), ThreadPoolExecutor(THREADS) as threads:
        jobs = (threads.submit(rank, topic) for topic in topics)
        ahead = deque(islice(jobs, _TOPICS_AHEAD))
        for number in range(len(topics)):
            if number % _TOPICS_A_STEP == 0:
                release_memory()
                progress(Step(f"Ranking {counted(len(topics), 'topic')}", number / len(topics)))
            ahead.extend(islice(jobs, 1))
            yield ahead.popleft().result()


def rank_topic(
    signals: Signals, labels: Labels, topic: str, settings: Settings = DEFAULT, match: Match | None = None
) -> Ranking:
    """One topic by the default learner. Pass its `match` to refit without searching again, or to edit the search."""
    topic = check_topic(topic)
    check_sources(signals, settings)
    with threadpool_limits(1):  # on matrices this small, BLAS's threads only wait for each other
        return _from_match(signals, labels, topic, settings, match or search(signals, topic, left_out=labels.left_out))


def check_topic(topic: str) -> str:
    if not topic.strip():
        raise InputError('The topic is empty. Type a few words, such as "water sanitation".')
    check_length(topic)
    return topic.strip()


def check_sources(signals: Signals, settings: Settings) -> None:
    if not signals.sources:
        wanted = "; ".join(
            SOURCES[name].title.lower() for name in settings.sources or ("posts", "bio", "answers", "tags")
        )
        other = " Or use the default method, which reads more." * (settings.sources is not None)
        raise InputError(
            f"There is no text to find experts in. Add at least one of these to the list: {wanted}.{other}"
        )


def _from_match(signals: Signals, labels: Labels, topic: str, settings: Settings, match: Match) -> Ranking:
    """The search alone, unless there are labels to learn from."""
    column = labels.column(topic)
    if column is None or labels.experts(column)[~labels.left_out].all():
        return _from_search(signals, labels, topic, match)
    alpha = DEFAULT_ALPHA if settings.alpha is None else settings.alpha
    gamma = DEFAULT_GAMMA if settings.gamma is None else settings.gamma
    return _from_fit(signals, labels, topic, screened.learn(signals, labels, column, match, alpha, gamma), match)


def _from_search(signals: Signals, labels: Labels, topic: str, match: Match) -> Ranking:
    column = labels.column(topic)
    if column is not None:
        note = "Everyone is marked as an expert on this topic, so they are ranked by how well they match it."
    elif (match.found & ~labels.left_out).any():
        note = "Nobody is marked as an expert on this topic, so the score is a match to it, not a probability."
    else:
        note = _nobody(topic)

    def explain(rows: np.ndarray) -> pd.DataFrame:
        return _in_parts(match.explain(rows))

    ranking = _ranking(signals, labels, topic, np.zeros(len(signals.ids)), match.parts.to_numpy())
    return replace(ranking, explain=explain, notes=(note, *match.notes), matches=match.found | ranking.known)


def _from_fit(signals: Signals, labels: Labels, topic: str, fitted: Fitted, match: Match | None) -> Ranking:
    """Squash the linear score into 0..1, and give each source and term its share of the distance from the baseline."""
    column = labels.column(topic)
    assert column is not None
    answers = labels.on(column)
    yes, judged = answers.yes, answers.judged
    full = answers.rung == Rung.FULL
    gain = fitted.parts.sum(axis=1)
    linear = fitted.intercept + gain
    slope, offset = _SLOPE.centre, _OFFSET.centre
    if full:
        slope, offset = fit_logistic(_compressed(linear[judged]), yes[judged], np.ones(judged.sum()), [_SLOPE, _OFFSET])
    baseline = expit(slope * _compressed(fitted.intercept) + offset)
    scale = (expit(slope * _compressed(linear) + offset) - baseline) * inverse(gain)
    parts = fitted.parts * scale[:, None]
    sources = pd.Index(list(signals.sources), dtype="str")

    def explain(rows: np.ndarray) -> pd.DataFrame:
        lines = fitted.explain(rows)
        whose = lines["row"].to_numpy()
        amounts = lines["amount"].to_numpy() * scale[whose]
        lines["amount"] = amounts
        rest = parts.copy()
        np.subtract.at(rest, (whose, sources.get_indexer(lines["origin"])), amounts)
        person, source = np.nonzero(rest[rows])
        absent = {"row": rows[person], "origin": sources[source], "source": "rest", "term": ""}
        absent |= {"label": "signs that are absent", "amount": rest[rows[person], source]}
        return _in_parts(pd.concat([lines, pd.DataFrame(absent)], ignore_index=True))

    ranking = _ranking(signals, labels, topic, baseline, parts)
    matches = gain > 0 if match is None else match.found | yes | ((linear > _STANDS_OUT) & yes.any())
    notes = fitted.notes + (match.notes if match else ())
    if not (matches & ranking.listed & ~ranking.known).any():
        notes += (
            f"Nobody else shows any sign of knowing about “{shortened(topic)}”." if yes.any() else _nobody(topic),
        )
    return replace(ranking, explain=explain, rung=Rung.FULL if full else Rung.FEW, notes=notes, matches=matches)


def _ranking(signals: Signals, labels: Labels, topic: str, baseline: np.ndarray, parts: np.ndarray) -> Ranking:
    """All of a ranking that does not depend on how it was scored."""
    names = ["baseline", *(f"from_{name}" for name in signals.sources)]
    return Ranking(
        parts=pd.DataFrame(np.column_stack([baseline, parts]), signals.ids, names),
        has_evidence=signals.has_terms,
        known=labels.known(topic),
        explain=lambda rows: itemise([], rows),
        rung=Rung.NONE,
        topic=topic,
        left_out=labels.left_out,
    )


def _in_parts(lines: pd.DataFrame) -> pd.DataFrame:
    lines["part"] = "from_" + lines.pop("origin")
    return lines


def _nobody(topic: str) -> str:
    name = shortened(topic)
    return f"Nobody shows any sign of knowing about “{name}”, so nobody is selected. Try other or broader words."


def _compressed(linear: np.ndarray) -> np.ndarray:
    """Shorten the long tail, so that the best people do not all round to 1."""
    return 2 * np.arcsinh(linear / 2)
