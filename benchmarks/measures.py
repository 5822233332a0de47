"""The kinds of accuracy that `benchmarks.accuracy` can measure.

To add a kind, write a function of a `Subject` that gives one figure, where higher is better, and name it in
`MEASURES`. Its other arguments come from the keys of a row in floors.toml.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score, roc_auc_score
from sklearn.model_selection import KFold

from core.experts import DEFAULT, PAPER, Labels, rank_topic, rank_topics
from core.pool import Pool
from core.pool.history import VOLUNTEERED
from core.ranking import Ranking
from core.readers import read_pool
from core.signals import Signals, build_signals
from core.signals.dated import as_of
from core.signals.search import search
from core.volunteers import Settings, fit_volunteers, with_cause
from core.volunteers.history.forecast import USUAL_DAYS
from core.volunteers.paper import PaperSettings

FOLDS = 5
DRAWS = 3
QUIET_DAYS = 30
FEWEST_EXPERTS = 12  # for a topic to be measured
UNRANKED = -1.0  # below every score
# The yeses and noes to show, for each column of the truth.
FEW_VOLUNTEERS = {"few": (30, 0), "early": (30, 5)}
FEW_EXPERTS = {"few": (5, 0)}

# Tables of people by topics. `Shown` is True or False where the ranking is told the truth, and missing elsewhere.
Shown: TypeAlias = pd.DataFrame
Ranker = Callable[[Shown], pd.DataFrame]


@dataclass
class Subject:
    """A pool's folder. It is read, and its signals are built, once for all its measures."""

    folder: Path
    use_other_columns: bool = False

    @cached_property
    def pool(self) -> Pool:
        return read_pool(self.folder, use_other_columns=self.use_other_columns).pool.contactable()

    @cached_property
    def signals(self) -> Signals:
        return build_signals(self.pool)

    @cached_property
    def expertise(self) -> pd.DataFrame:
        """People by topics: who is an expert."""
        topics = self.pool.people["expertise"].fillna("").str.get_dummies("; ")
        return topics.drop(columns="", errors="ignore").astype(bool)


def volunteers(subject: Subject, labels: str, cause: list[str] | None = None, paper: bool = False) -> float:
    """ROC AUC. With `cause`, the volunteers are the experts on those topics, which are typed if there are no labels."""
    signals = subject.signals
    truth = subject.expertise[cause].any(axis=1) if cause else subject.pool.people["volunteer"] == "yes"
    settings = Settings(paper=PaperSettings() if paper else None)

    def rank(shown: Shown) -> pd.DataFrame:
        pool = subject.pool.labelled(volunteer=shown["volunteer"].map({True: "yes", False: "no"}))
        fit = fit_volunteers(pool, signals, settings)
        if cause and labels == "none":
            fit = with_cause(fit, search(signals, ", ".join(cause)))
        return _scores(fit.ranking(signals)).to_frame("volunteer")

    return _mean(roc_auc_score, rank, truth.to_frame("volunteer"), labels, FEW_VOLUNTEERS)


def form(subject: Subject, labels: str) -> float:
    """As `volunteers`, with the columns that are not recognised switched on."""
    return volunteers(Subject(subject.folder, use_other_columns=True), labels)


def short_lists(subject: Subject, size: int, samples: int) -> float:
    """The mean lead in ROC AUC over counting posts, on random samples of people with full labels."""
    leads = []
    for seed in range(samples):
        some = Subject(subject.folder)
        some.pool = subject.pool.without(np.random.default_rng(seed).permutation(subject.pool.people.index)[size:])
        posts = np.bincount(some.signals.author, minlength=size)
        leads.append(volunteers(some, "full") - roc_auc_score(some.pool.people["volunteer"] == "yes", posts))
    return float(np.mean(leads))


def history(subject: Subject, dates: list[str], quiet: bool = False, kept: float = 1.0) -> float:
    """Mean ROC AUC for who did a shift in the 90 days from each date, among those who had a row before it.

    With `quiet`, average precision among those with no shift in the 30 days before. `kept` thins the rows at random.
    """
    rows = subject.pool.history
    rows = rows[np.random.default_rng(0).random(len(rows)) < kept]
    shifts = rows[rows["kind"] == VOLUNTEERED]
    figures = []
    for date in map(pd.Timestamp, dates):
        pool = subject.pool.with_history(rows[rows["date"] < date])
        pool = pool.without(pool.people.index.difference(pool.history["person_id"].astype("str")))
        signals = as_of(build_signals(pool), pool.history, date.date())
        scores = _scores(fit_volunteers(pool, signals, Settings()).ranking(signals))
        days = (shifts["date"] - date).dt.days
        came = scores.index.isin(shifts.loc[days.between(0, USUAL_DAYS - 1), "person_id"])
        if quiet:
            judged = ~scores.index.isin(shifts.loc[days.between(-QUIET_DAYS, -1), "person_id"])
            figures.append(average_precision_score(came[judged], scores[judged]))
        else:
            figures.append(roc_auc_score(came, scores))
    return float(np.mean(figures))


def experts(subject: Subject, labels: str, paper: bool = False) -> float:
    """Mean average precision over the topics."""
    expertise = subject.expertise
    truth = expertise.loc[:, expertise.sum() >= FEWEST_EXPERTS]

    def rank(shown: Shown) -> pd.DataFrame:
        cells = shown.fillna(False).apply(lambda has: "; ".join(has.index[has]), axis=1)
        rankings = rank_topics(subject.signals, Labels.of(cells), list(truth), PAPER if paper else DEFAULT)
        return pd.DataFrame({ranking.topic: _scores(ranking) for ranking in rankings})

    return _mean(average_precision_score, rank, truth, labels, FEW_EXPERTS)


def questions(subject: Subject, asked: str) -> float:
    """Expert search with no labels, by "titles" or "briefs" from the folder POOL-questions.

    Where `answers.csv` has grades, this is 1 less the loss of Stelmakh and others (2023): the weighted share of a
    person's pairs of questions that are put in the right order. Otherwise it is the mean reciprocal rank.
    """
    folder = subject.folder.with_name(f"{subject.folder.name}-questions")
    table = pd.read_csv(folder / "questions.csv", dtype=str, keep_default_na=False, index_col="topic")
    answers = pd.read_csv(folder / "answers.csv", dtype={"person_id": str})
    texts = table["title"] if asked == "titles" else table["title"] + ". " + table["text"]
    labels = Labels.of(subject.pool.people["expertise"])
    scores = pd.DataFrame({topic: _scores(rank_topic(subject.signals, labels, text)) for topic, text in texts.items()})
    cells = list(zip(answers["person_id"], answers["topic"], strict=True))
    if answers["grade"].nunique() == 1:
        ranks = scores.rank(ascending=False).stack()[cells]
        return float((1 / ranks.groupby(level=1).min()).mean())
    answers["score"] = scores.stack()[cells].to_numpy()
    pairs = answers.merge(answers, on="person_id").query("grade_x > grade_y")
    right = (1 + np.sign(pairs["score_x"] - pairs["score_y"])) / 2
    return float(np.average(right, weights=pairs["grade_x"] - pairs["grade_y"]))


MEASURES: dict[str, Callable[..., float]] = {
    "questions": questions,
    "volunteers": volunteers,
    "form": form,
    "short_lists": short_lists,
    "history": history,
    "experts": experts,
}


def _scores(ranking: Ranking) -> pd.Series:
    return pd.Series(np.where(ranking.has_evidence, ranking.scores, UNRANKED), ranking.parts.index)


def _mean(
    metric: Callable[..., float], rank: Ranker, truth: pd.DataFrame, labels: str, few: dict[str, tuple[int, int]]
) -> float:
    """A metric's mean over topics and trials."""
    if labels == "full":
        trials = [_out_of_fold(rank, truth)]
    else:
        yeses, noes = (0, 0) if labels == "none" else few[labels]
        trials = list(_drawn(rank, truth, yeses, noes))
    return float(np.mean([metric(truth.loc[trial.index, topic], trial[topic]) for trial in trials for topic in truth]))


def _out_of_fold(rank: Ranker, truth: pd.DataFrame) -> pd.DataFrame:
    """Everyone's scores, each from a ranking that was not shown their fold's labels."""
    folds = []
    for _, hidden in KFold(FOLDS, shuffle=True, random_state=0).split(truth):
        shown = truth.astype("boolean")
        shown.iloc[hidden] = pd.NA
        folds.append(rank(shown).iloc[hidden])
    return pd.concat(folds)


def _drawn(rank: Ranker, truth: pd.DataFrame, yeses: int, noes: int) -> Iterator[pd.DataFrame]:
    """For each draw of a few labels, the scores of the people who were not drawn."""
    for seed in range(DRAWS if yeses else 1):
        shown = pd.DataFrame(pd.NA, truth.index, truth.columns, dtype="boolean")
        for topic, answers in truth.items():
            for answer, count in ((True, yeses), (False, noes)):
                drawn = answers[answers == answer].sample(count, random_state=seed)
                shown.loc[drawn.index, topic] = answer
        yield rank(shown)[shown.isna().all(axis=1)]
