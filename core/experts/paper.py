"""The method of Xu, Zhou and Lawless (2017) and its baselines: weightings, cross-validation, and the SVM."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import scipy.sparse as sp

from core.errors import InputError
from core.experts.fitted import Fitted
from core.experts.labels import Labels, held_out
from core.experts.settings import Settings
from core.experts.solver import Penalties, Problem, WorkingSet, largest, solve
from core.progress import Progress
from core.signals import Counts, Signals
from core.signals.counts import binary, in_parallel, inverse, unit_rows
from core.signals.features import Evidence, itemise
from core.signals.lexicon import valence

_MOST_TERMS = 10_000  # for each source, the most widely held
_GRID = {"beta": (0.6, 0.3, 0.15), "alpha": (0.0, 0.002, 0.02), "gamma": (0.0, 0.002, 0.02)}  # β as a share of the most
_TUNED_TOPICS, _TUNED_WEIGHTS = 20, 150
_VADER_SCALE = 15  # as in its compound score


def learn(
    signals: Signals, labels: Labels, topics: Sequence[str], settings: Settings, progress: Progress
) -> Iterator[Fitted]:
    """Fit all labelled topics together, and give the result for these."""
    usable = np.flatnonzero((labels.sizes > 0) & (labels.sizes < (~labels.left_out).sum())).tolist()
    places: dict[int | None, int] = {column: place for place, column in enumerate(usable)}
    for topic in topics:
        if labels.column(topic) not in places:
            raise InputError(
                f"The paper's method needs some people, but not all, marked as experts on “{topic}”. "
                'Mark them in the "expertise" column, or use the default method.'
            )
    progress("Weighting the sources")
    sources = [weigh(signals, name, settings) for name in signals.sources]
    views = [sp.csc_array(source.matrix, dtype=np.float32) for source in sources]
    views = views if settings.learner == "joint" else [sp.hstack(views, format="csc")]
    if not sum(view.nnz for view in views):
        raise InputError("No two people use the same word, so the paper's method has nothing to learn from.")
    fold = held_out(labels.labelled | (labels.no.sum(axis=1) > 0))
    models = np.unique(np.r_[0, fold])
    problems = [_problem(views, labels.hiding(fold == model) if model else labels, usable) for model in models]
    notes: tuple[str, ...] = ()
    if settings.learner == "svm":
        weights = [_svm(problem) for problem in problems]
    else:
        progress("Choosing α, β and γ by cross-validation")
        penalties = tune(problems[0], problems[1:], fold[:, None] == models[1:], settings)
        progress("Fitting all topics together")
        whole = solve(problems[0], penalties)
        # The folds start from zero: a warm start from the whole would carry a trace of the labels that they hide.
        solutions = [whole, *in_parallel(lambda problem: solve(problem, penalties), problems[1:])]
        weights = [solution.weights for solution in solutions]
        notes = ("The paper's model was fitted with α = {:.3g}, β = {:.3g} and γ = {:.3g}.".format(*penalties),)
        if not all(solution.converged for solution in solutions):
            notes += ("The fit stopped before it converged. Smaller values of α and γ converge sooner.",)
    for topic in topics:
        slopes = np.array([np.take(each, places[labels.column(topic)], axis=1) for each in weights]) / len(views)
        yield _fitted(dict(zip(signals.sources, sources, strict=True)), slopes, np.searchsorted(models, fold), notes)


def weigh(signals: Signals, name: str, settings: Settings) -> Counts:
    """One source as features, each person's row at unit length."""
    counts = signals.sources[name]
    if settings.weighting == "lda":
        from core.signals.topics import fit_topics

        found = fit_topics(counts, settings.topic_count)
        names = pd.Index(found.names, dtype="str")
        return Counts(unit_rows(sp.csr_array(found.shares, dtype=np.float32)), names, names)
    common = np.argsort(-counts.holders, kind="stable")[:_MOST_TERMS]
    keep = np.isin(np.arange(len(counts.terms)), common) & (counts.holders >= 2)
    if settings.weighting == "sentiment" and name == "posts":
        ratings = signals.posts.matrix @ signals.posts.terms.map(valence()).fillna(0).to_numpy(np.float32)
        compound = ratings / np.sqrt(ratings**2 + _VADER_SCALE)
        strength = (1 + np.abs(compound)) * signals.original
        cells = strength.astype(np.float32), (signals.author, np.arange(len(strength), dtype=np.int32))
        counts = signals.posts.pooled(sp.csr_array(cells, (len(signals.ids), len(strength))))
    counts = counts.only(keep)
    if settings.weighting == "tfidf":
        return replace(counts, matrix=counts.tfidf())
    return replace(counts, matrix=unit_rows(binary(counts.matrix) if settings.weighting == "binary" else counts.matrix))


def tune(whole: Problem, folds: list[Problem], held: np.ndarray, settings: Settings) -> Penalties:
    """Choose β, α and γ in turn by held-out average precision, on the largest topics and their first weights."""
    most = np.median(np.abs(whole.pull).max(axis=0)) or 1.0
    grid = {**_GRID, "beta": tuple(most * share for share in _GRID["beta"])}
    grid |= {name: (given,) for name in grid if (given := getattr(settings, name)) is not None}
    if not whole.edges.any():
        grid["alpha"] = grid["alpha"][:1]
    if len(whole.views) == 1:
        grid["gamma"] = grid["gamma"][:1]
    best = Penalties(**{name: float(values[0]) for name, values in grid.items()})
    if all(len(values) == 1 for values in grid.values()):
        return best
    some = np.argsort(-(whole.signs > 0).sum(axis=0), kind="stable")[:_TUNED_TOPICS]
    folds = [
        Problem(each.views, each.signs[:, some], each.weights[:, some], each.edges[some][:, some]) for each in folds
    ]
    sets = in_parallel(lambda each: WorkingSet(each, largest(np.abs(each.pull), _TUNED_WEIGHTS)), folds)
    warm = [np.zeros_like(each.pull) for each in folds]
    tested = (whole.weights[:, some] > 0) & held.any(axis=1, keepdims=True)
    experts = tested & (whole.signs[:, some] > 0)

    @cache
    def precision(penalties: Penalties) -> float:
        warm[:] = in_parallel(lambda fold: sets[fold].solve(penalties, warm[fold]).weights, range(len(folds)))
        scores = sum(np.sum(each.scores(warm[fold]), axis=0) * held[:, [fold]] for fold, each in enumerate(folds))
        best_first = np.argsort(np.where(tested, -scores, np.inf), axis=0, kind="stable")
        hits = np.take_along_axis(experts, best_first, axis=0)
        precisions = hits * hits.cumsum(axis=0) / np.arange(1, len(hits) + 1)[:, None]
        return np.mean(precisions.sum(axis=0) * inverse(hits.sum(axis=0)))

    for name, values in grid.items():
        best = max((best._replace(**{name: float(value)}) for value in values), key=precision)
    return best


def _problem(views: list[sp.csc_array], labels: Labels, columns: list[int]) -> Problem:
    """Weigh each topic's non-experts to match its experts, as the paper's balanced samples do."""
    yes = labels.yes[:, columns].toarray()
    no = labels.no[:, columns].toarray() | (labels.labelled[:, None] & ~yes)
    no |= ~no.any(axis=0) & ~yes & ~labels.left_out[:, None]  # with no known non-expert, the unlabelled stand in
    weights = yes + no * yes.sum(axis=0) * inverse(no.sum(axis=0))
    edges = np.array([labels.related(column)[columns] > 0 for column in columns])
    return Problem(views, np.where(yes, 1, -1).astype(np.float32), weights.astype(np.float32), edges)


def _svm(problem: Problem) -> np.ndarray:
    from sklearn.svm import LinearSVC

    people, slopes = sp.csr_array(problem.views[0]), np.zeros_like(problem.pull)
    for topic, (signs, weights) in enumerate(zip(problem.signs.T, problem.weights.T, strict=True)):
        if (used := weights > 0).any():
            svm = LinearSVC(fit_intercept=False, random_state=0)
            slopes[:, topic] = svm.fit(people[used], signs[used], weights[used]).coef_[0]
    return slopes


def _fitted(sources: dict[str, Counts], slopes: np.ndarray, model: np.ndarray, notes: tuple[str, ...]) -> Fitted:
    """`slopes` is models by features, and `model` says which one scores each person."""
    blocks = np.split(slopes, np.cumsum([len(source.terms) for source in sources.values()])[:-1], axis=1)
    scores = [source.matrix @ block.T for source, block in zip(sources.values(), blocks, strict=True)]

    def explain(rows: np.ndarray) -> pd.DataFrame:
        found = []
        for (name, source), block in zip(sources.items(), blocks, strict=True):
            used = np.flatnonzero(block.any(axis=0))
            amounts = source.matrix[rows][:, used].toarray() * block[:, used][model[rows]]
            found.append(Evidence(name, amounts, source.terms[used].to_numpy(), source.labels[used].to_numpy()))
        return itemise(found, rows)

    parts = np.column_stack([each[np.arange(len(model)), model] for each in scores]).astype(float)
    return Fitted(parts, np.zeros(len(model)), explain, notes)
