"""The studies of Xu, Zhou and Lawless (2017), on the weightings and learners of `--method paper`."""

from dataclasses import replace
from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd

from core import learning
from core.errors import InputError
from core.evaluation.experts import FEWEST_IN_FIELD, fields, folds_by_field
from core.evaluation.findings import Finding
from core.evaluation.metrics import auc, average_precision, measures
from core.evaluation.studies import Missing, Study, run
from core.experts import DEFAULT, PAPER, SETRL, SVM, TRL, Labels, Settings, paper, rank_topics
from core.experts.settings import Weighting
from core.progress import Progress, quiet
from core.signals import SOURCES, Counts, Signals

THIRDS = 3
TOPIC_COUNTS = (10, 25, 50, 100, 150)
_PAPERS = ("posts", "friends", "followers", "lists")
_OURS = ("bio", "hashtags", "mentions", "follows")
_WEIGHTINGS: dict[str, Weighting] = {"Binary": "binary", "TF": "tf", "TF-IDF": "tfidf"}


def expert_studies(signals: Signals, labels: Labels, progress: Progress = quiet) -> list[Finding]:
    if not fields(labels):
        lack = f"These studies need a field with at least {FEWEST_IN_FIELD} known experts, in the expertise column."
        return [Finding("The paper's studies", missing=lack)]
    return run(_studies(signals), _Trials(signals, labels).measure, progress)


def _studies(signals: Signals) -> list[Study]:
    ours = tuple(name for name in _OURS if name in signals.sources)
    have = tuple(name for name in _PAPERS if name in signals.sources) or _PAPERS
    mixes = [("posts", *mix) for size in range(4) for mix in combinations(_PAPERS[1:], size)]
    mixes += [("posts", name) for name in ours] + [have + ours]

    def alone(settings: Settings, name: str, **changes: object) -> Settings:
        return replace(settings, sources=(name,), **changes)  # type: ignore[arg-type]

    return [
        Study(
            "SVM, SeTRL and the joint model (Table 5)",
            "Each third of the people is held out in turn. Precision, recall, F1 and accuracy are on as many experts "
            "as others, as in the paper, which flatters them. ROC AUC and average precision rank everyone held out.",
            ("Method",),
            {
                "SVM": replace(SVM, sources=have),
                "SeTRL": replace(SETRL, sources=have),
                "Joint model": replace(PAPER, sources=have),
                "Our default, on all sources": DEFAULT,
            },
        ),
        Study(
            "Each source and weighting (Table 2)",
            "A linear SVM on one source at a time.",
            ("Source", "Weighting"),
            {
                (SOURCES[name].title, title): alone(SVM, name, weighting=weighting)
                for name in _PAPERS + ours
                for title, weighting in _WEIGHTINGS.items()
            }
            | {("Own posts, weighted by sentiment", "TF"): alone(SVM, "posts", weighting="sentiment")},
        ),
        Study(
            "Each source, with related fields (Table 3)",
            "SeTRL on posts, and TRL on term counts for the rest.",
            ("Source",),
            {SOURCES[name].title: SETRL if name == "posts" else alone(TRL, name) for name in _PAPERS + ours},
        ),
        Study(
            "Number of topics (Figures 4 to 7)",
            "A linear SVM on each source's LDA topics.",
            ("Topics", "Source"),
            {
                (count, SOURCES[name].title): alone(SVM, name, weighting="lda", topic_count=count)
                for name in _PAPERS
                for count in TOPIC_COUNTS
            },
            curve=True,
        ),
        Study(
            "Each source as topics (Table 4)",
            f"TRL on {TOPIC_COUNTS[-2]} LDA topics.",
            ("Source",),
            {SOURCES[name].title: alone(TRL, name, weighting="lda", topic_count=TOPIC_COUNTS[-2]) for name in _PAPERS},
        ),
        Study(
            "Combinations of sources (Table 6)",
            "The joint model. The paper's sources are posts, friends' and followers' bios, and lists.",
            ("Sources",),
            {" + ".join(mix): replace(PAPER, sources=mix) for mix in mixes},
        ),
    ]


def _can_test(answers: learning.Labels, held: np.ndarray) -> bool:
    tested = answers.yes[held & answers.judged]
    return bool(tested.any() and not tested.all() and answers.yes[~held].any())


def _figures(
    answers: learning.Labels, everyone: np.ndarray, held: np.ndarray, random: np.random.Generator
) -> dict[str, float]:
    """The paper's measures on as many experts as others, and two of the order of all who were held out."""
    tested, taught = held & answers.judged, ~held & answers.judged
    yes, scores = answers.yes[tested], everyone[tested]
    size = min(yes.sum(), (~yes).sum())
    even = np.concatenate([random.choice(np.flatnonzero(side), size, replace=False) for side in (yes, ~yes)])
    cut = _even_cut(answers.yes[taught], everyone[taught])
    ranked = {"ROC AUC": auc(yes, scores), "Average precision": average_precision(yes, scores)}
    return measures(yes[even], scores[even], cut) | ranked


def _even_cut(yes: np.ndarray, scores: np.ndarray) -> float:
    """Just above the median of a sample with as many experts as others. The scores are out-of-fold.

    A learner's own zero would do only if it had learned from such a sample, and not from weights.
    """
    weights = np.where(yes, 1 / yes.sum(), 1 / max((~yes).sum(), 1))
    return float(np.quantile(scores, 0.5, weights=weights, method="inverted_cdf")) + 1e-9


class _Trials:
    """Runs rows on the same thirds, and weighs each source only once a weighting."""

    def __init__(self, signals: Signals, labels: Labels) -> None:
        self._signals = signals
        self._labels = labels
        self._fold = folds_by_field(labels, THIRDS, seed=0)
        self._weighed = cache(self._weigh)

    def measure(self, settings: Settings) -> pd.DataFrame:
        for name in settings.sources or ():
            if name not in self._signals.sources:
                raise Missing(f"the source “{SOURCES[name].title}”")
        rows = [figures for third in range(THIRDS) if (figures := self._third(third, settings)) is not None]
        if not rows:
            raise Missing("people who are not experts in a field, to compare its experts with")
        return pd.DataFrame(rows)

    def _third(self, third: int, settings: Settings) -> pd.Series | None:
        """The mean figures over the fields that can be tested with this third held out, if there are any."""
        labels = self._labels
        held = self._fold == third
        answers = {labels.topics[column]: labels.on(column) for column in fields(labels)}
        answers = {topic: each for topic, each in answers.items() if _can_test(each, held)}
        if not answers:
            return None
        scored = self._scores(labels.hiding(held), list(answers), settings)
        random = np.random.default_rng(third)
        pairs = zip(answers.values(), scored, strict=True)
        return pd.DataFrame([_figures(each, scores, held, random) for each, scores in pairs]).mean()

    def _scores(self, labels: Labels, topics: list[str], settings: Settings) -> list[np.ndarray]:
        try:
            if settings.sources is None:
                return [each.scores for each in rank_topics(self._signals, labels, topics, settings)]
            sources = {name: self._weighed(name, settings.weighting, settings.topic_count) for name in settings.sources}
            # Weighing by "tf" leaves rows that are already weighed as they are.
            fits = paper.learn(
                replace(self._signals, sources=sources), labels, topics, replace(settings, weighting="tf"), quiet
            )
            return [fit.intercept + fit.parts.sum(axis=1) for fit in fits]
        except InputError as error:
            raise Missing("more text than this list has") from error

    def _weigh(self, name: str, weighting: Weighting, topic_count: int) -> Counts:
        return paper.weigh(self._signals, name, Settings(weighting=weighting, topic_count=topic_count))
