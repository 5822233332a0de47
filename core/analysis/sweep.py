"""An ask tried at every α and γ."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from core.asks import Ask, Job, Method, ShortList, Workspace, accuracy, methods
from core.evaluation.answer import MODEL, Question
from core.evaluation.metrics import reached
from core.progress import Progress

SIZE, MEASURES = "People", ("Precision", "Recall", "F1")
ALWAYS, SOMETIMES, ONLY_HERE = "At every setting", "At some settings", "Only at this setting"
_ALPHAS = np.linspace(0, 1, 11).round(2)
_GAMMA_STEPS = 20
_EXPERT_STEPS = np.array([0, 0.3, 0.6, 1])  # each cell is a new fit
_FEWEST_KNOWN = 5
_MUCH_ALIKE = 0.5  # a rank correlation
_FLAT = 0.03  # the most that precision may vary along α for it to count as flat


@dataclass(frozen=True, eq=False)
class Sweep:
    """Measures are taken on the people whom the Accuracy page judges, and are absent without enough labels.

    Attributes:
        cells: By `alpha` and `gamma`: the short list's size, and the `MEASURES`.
        along_alpha: The measures by α, when as many are asked as now.
        stays: For each person on the short list, by id: the `share` of the other settings that keep them on a list of
            this length, and that in words as `verdict`. Empty if there are no other settings.
        now: The ask's own α and γ.
    """

    cells: pd.DataFrame
    along_alpha: pd.DataFrame
    stays: pd.DataFrame
    now: tuple[float, float]

    @property
    def measures(self) -> list[str]:
        return [name for name in self.cells if self.cells[name].notna().any()]

    @property
    def along_gamma(self) -> pd.DataFrame:
        return self.cells.loc[self.now[0]].drop(columns=SIZE)

    @property
    def is_flat(self) -> bool:
        """Whether α hardly changes how good the list is."""
        precision = self.along_alpha["Precision"].dropna()
        return len(precision) > 1 and bool(np.ptp(precision) <= _FLAT)


def at(ask: Ask, alpha: float, gamma: float) -> Ask:
    """The ask of one cell. For volunteers γ is where the list ends, and for experts how much the sources agree."""
    if ask.job == Job.VOLUNTEERS:
        return replace(ask, alpha=alpha, count=None, lowest_score=gamma)
    return replace(ask, alpha=alpha, agreement=gamma)


def why_none(workspace: Workspace, ask: Ask) -> str:
    """Why there is no map for this ask, if there is none."""
    if ask.job == Job.VOLUNTEERS:
        return ""
    if ask.method == Method.PAPER:
        return "Each α and γ of the paper's model is a long fit. Set them under Method, and keep each as a scenario."
    if workspace.expert_labels().column(ask.topic) is None:
        return "α and γ change nothing until someone is marked as an expert on this topic, or as not one."
    return ""


def sweep(workspace: Workspace, short: ShortList) -> Sweep:
    over = _over_volunteers if short.ask.job == Job.VOLUNTEERS else _over_experts
    key = short.ask, workspace.decisions, workspace.labels_key
    return workspace.quick("sweep", key, lambda progress: over(workspace, short, progress))


def flat_because(workspace: Workspace, short: ShortList) -> str:
    """Why α hardly matters to a volunteer ask."""
    person, circles = (workspace.ranking(replace(short.ask, alpha=alpha)).scores for alpha in (0.0, 1.0))
    scored = short.ranking.listed & short.ranking.has_evidence
    agreement = pd.Series(person[scored]).corr(pd.Series(circles[scored]), method="spearman")
    if agreement >= _MUCH_ALIKE:
        return (
            f"α hardly matters here: circles put people in much the same order as their own evidence does "
            f"(rank correlation {agreement:.2f})."
        )
    return "α hardly matters here: circles pick other people than their own evidence does, but about as well."


def _over_volunteers(workspace: Workspace, short: ShortList, _progress: Progress) -> Sweep:
    """One ranking for each α serves every γ."""
    ask, now = short.ask, workspace.alpha(short.ask)
    alphas = [now] if workspace.fit(ask).alpha_off else np.union1d(_ALPHAS, [now]).tolist()
    gammas = _lowest_scores(short)
    judged_now = _question(workspace, short)
    asked_now = int((judged_now.scores[MODEL] >= short.cut_off).sum()) if judged_now else 0
    cells: dict[tuple[float, float], dict[str, float]] = {}
    along_alpha, others = {}, []
    for alpha in alphas:
        anyone = workspace.shortlist(at(ask, alpha, 0.0))
        stays_on = anyone.places.held[anyone.chosen["row"]]
        scores = anyone.chosen["score"].to_numpy()[~stays_on]
        judged = _question(workspace, anyone)
        for gamma in gammas:
            cells[alpha, gamma] = {SIZE: stays_on.sum() + (scores >= gamma).sum(), **_above(judged, gamma)}
        along_alpha[alpha] = _among_first(judged, asked_now)
        if alpha != now:
            as_long = replace(ask, alpha=alpha, count=len(short.chosen), lowest_score=None)
            others.append(workspace.shortlist(as_long).chosen.index)
    return Sweep(_frame(cells), pd.DataFrame(along_alpha).T, _stays(short, others), (now, short.cut_off))


def _lowest_scores(short: ShortList) -> list[float]:
    """Even steps in whole hundredths, as fine as the scores need."""
    hundredths = np.ceil(100 * short.ranking.scores.max(initial=0) / _GAMMA_STEPS)
    return (max(hundredths, 1) * np.arange(1, _GAMMA_STEPS) / 100).round(2).tolist()


def _over_experts(workspace: Workspace, short: ShortList, progress: Progress) -> Sweep:
    ask, labels = short.ask, workspace.expert_labels()
    now = methods.expert_sliders(ask)
    can_borrow = labels.related(labels.column(ask.topic) or 0).any()
    alphas = np.union1d(_EXPERT_STEPS if can_borrow else [], now[:1]).tolist()
    gammas = np.union1d(_EXPERT_STEPS if len(workspace.signals().sources) > 1 else [], now[1:]).tolist()
    cells: dict[tuple[float, float], dict[str, float]] = {}
    others = []
    for alpha in alphas:
        for gamma in gammas:
            progress(f"Trying setting {len(cells) + 1} of {len(alphas) * len(gammas)}")
            tried = workspace.shortlist(at(ask, alpha, gamma))
            judged = _question(workspace, tried)
            cells[alpha, gamma] = {SIZE: len(tried.chosen), **_among_first(judged, tried.count or len(tried.chosen))}
            if (alpha, gamma) != now:
                others.append(tried.chosen.index)
    table = _frame(cells)
    return Sweep(table, table.xs(now[1], level="gamma").drop(columns=SIZE), _stays(short, others), now)


def _frame(cells: dict[tuple[float, float], dict[str, float]]) -> pd.DataFrame:
    return pd.DataFrame(list(cells.values()), pd.MultiIndex.from_tuples(cells, names=["alpha", "gamma"]))


def _question(workspace: Workspace, short: ShortList) -> Question | None:
    questions = accuracy.answer(workspace, short).measurable
    return next((each for each in questions if each.yes.sum() >= _FEWEST_KNOWN), None)


def _above(judged: Question | None, gamma: float) -> dict[str, float]:
    if judged is None:
        return dict.fromkeys(MEASURES, np.nan)
    asked = judged.scores[MODEL] >= gamma
    return _measures((asked & judged.yes).sum(), asked.sum(), judged.yes.sum())


def _among_first(judged: Question | None, asked: int) -> dict[str, float]:
    if judged is None:
        return dict.fromkeys(MEASURES, np.nan)
    asked = min(asked, len(judged.yes))
    return _measures(float(reached(judged.yes, judged.scores[MODEL], np.array(asked))), asked, judged.yes.sum())


def _measures(hits: float, asked: int, known: int) -> dict[str, float]:
    values = hits / asked if asked else np.nan, hits / known, 2 * hits / (asked + known)
    return dict(zip(MEASURES, values, strict=True))


def _stays(short: ShortList, others: list[pd.Index]) -> pd.DataFrame:
    if not others:
        return pd.DataFrame({"share": [], "verdict": []})
    ids = short.chosen.index
    share = np.mean([ids.isin(chosen) for chosen in others], axis=0)
    verdict = np.select([share == 1, share == 0], [ALWAYS, ONLY_HERE], SOMETIMES)
    return pd.DataFrame({"share": share, "verdict": verdict}, ids)
