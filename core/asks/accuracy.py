"""How far to trust an ask: the very ranking that made its short list, judged among those whom it could select."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

import pandas as pd

from core.asks import methods, switches
from core.asks.ask import Ask, Job, Method
from core.asks.shortlist import ShortList
from core.asks.trial import trial
from core.asks.workspace import Workspace
from core.evaluation import experts, groups, volunteers
from core.evaluation.answer import Answer
from core.evaluation.findings import Finding
from core.evaluation.spreadsheet import best_rules
from core.progress import Progress
from core.ranking import Rung
from core.volunteers.history.facts import doing
from core.volunteers.result import Basis
from core.wording import counted, day_in_words


def answer(workspace: Workspace, short: ShortList) -> Answer:
    """Recording a decision makes a new short list, but leaves the answer as it was until a re-rank."""
    wanted = short.ask.supposed or short.count or len(short.chosen)
    key = short.ask, workspace.ranking(short.ask), short.eligibility, workspace.labels_key, wanted
    return workspace.quick("answer", key, lambda _: replace(_answer(workspace, short), supposed=wanted))


def supposed(judged: Answer, short: ShortList) -> int:
    """How many people to suppose asked: as many as the ask wants, unless the user has said otherwise."""
    return judged.top(short.ask.supposed)


def doubt(workspace: Workspace, short: ShortList) -> str | None:
    """What a ranking page warns of. Without labels it has already said that there is nothing to learn from."""
    if short.ranking.rung == Rung.NONE:
        return None
    judged = answer(workspace, short)
    return workspace.quick("doubt", judged, lambda _: judged.doubt())


def across_fields(workspace: Workspace, ask: Ask, topics: Sequence[str] = ()) -> tuple[Answer, pd.Series]:
    """An expert ask tried on each of these topics, or else on each with enough known experts.

    Also, by id, for everyone who is a candidate in any of them: whether any short list holds them.
    """
    labels = workspace.expert_labels()
    topics = topics or [labels.topics[column] for column in experts.fields(labels)]
    if not topics:
        return Answer([], "experts"), pd.Series([], dtype=bool)
    selections = []

    def noted(short: ShortList) -> ShortList:
        selections.append(short.rows["selected"])
        return short

    shorts = map(noted, workspace.shortlists(ask, topics))
    first = next(shorts)
    rankings = (short.ranking for short in chain([first], shorts))
    judged = experts.answer(workspace.signals(), labels, rankings, first.eligible)
    return judged, pd.concat(selections).groupby(level=0, sort=False).any()


def who(workspace: Workspace, selected: pd.Series, columns: Iterable[str], names: bool) -> list[Finding]:
    """Who is selected: by each of these columns, and by name if names are wanted."""
    findings = [groups.group_rates(workspace.pool, selected, column) for column in columns]
    if names:
        findings.append(groups.named(workspace.names(selected.index[selected])))
    return findings


def studies(workspace: Workspace, job: Job) -> list[Finding]:
    """The paper's experiments, run again on this list. They take minutes, and depend on no one ask."""
    from core.evaluation.expert_studies import expert_studies
    from core.evaluation.volunteer_studies import volunteer_studies

    def run(progress: Progress) -> list[Finding]:
        if job == Job.VOLUNTEERS:
            return volunteer_studies(workspace.pool, workspace.signals(), workspace.paper, progress)
        return expert_studies(workspace.signals(), workspace.expert_labels(), progress)

    return workspace.slow("studies", (job, workspace.labels_key), run)


def has_studies(workspace: Workspace, job: Job) -> bool:
    return workspace.has_kept("studies", (job, workspace.labels_key))


def settings(workspace: Workspace, short: ShortList) -> Finding:
    """The ask, and all that shaped its short list."""
    ask = short.ask
    filters = "; ".join(short.eligibility.described(ask))
    ending = f"a score of at least {short.cut_off:.2f}" if short.count is None else f"{short.count:,} asked for"
    said = {
        "Ask": ask.name,
        "Cause" if ask.job == Job.VOLUNTEERS else "Topic": ask.about or "None",
        "Method": methods.choice(ask).title,
        **_history(workspace, ask),
        **_sliders(workspace, ask),
        "Filter": filters or "None",
        "Also ranked": "People who are already labelled" if ask.include_known else "",
        "Also eligible": "Organisations and bots" if ask.include_organisations else "",
        "Skills": ask.skills,
        "Terms struck out": ", ".join(ask.struck + ask.skills_struck),
        "Terms added": ", ".join(ask.added + ask.skills_added),
        "Switched off": ", ".join(map(methods.part_title, ask.parts_off)),
        "Topics switched off": "; ".join(", ".join(words) for words in switches.topics_off(workspace, ask)),
        "Short list": f"{counted(len(short.chosen), 'person', 'people')} ({ending})",
        "Pinned": f"{short.places.pinned.sum():,}" if short.places.pinned.any() else "",
        "Passed over": f"{short.places.passed_over.sum():,}" if short.places.passed_over.any() else "",
    }
    table = pd.Series({setting: value for setting, value in said.items() if value}, dtype="str").to_frame("Value")
    return Finding("The ask and its settings", table=table.rename_axis("Setting"))


def _history(workspace: Workspace, ask: Ask) -> dict[str, str]:
    history = workspace.dated(ask).history
    if history is None:
        return {}
    return {"As of": day_in_words(history.date), "A yes is": f"{doing(ask.goal)} within {counted(ask.days, 'day')}"}


def _sliders(workspace: Workspace, ask: Ask) -> dict[str, str]:
    if ask.job == Job.EXPERTS and ask.method == Method.PAPER:
        return methods.paper_choices(ask)
    if ask.job == Job.EXPERTS:
        alpha, gamma = methods.expert_sliders(ask)
        return {"Borrowing from related topics (α)": f"{alpha:g}", "Agreement between sources (γ)": f"{gamma:g}"}
    return {
        "Weight on shared circles (α)": f"{workspace.alpha(ask):g}",
        "Base rate": f"{ask.base_rate:.1%}" if ask.base_rate else "",
    }


def _answer(workspace: Workspace, short: ShortList) -> Answer:
    ask, ranking, signals = short.ask, short.ranking, workspace.signals()
    if ask.job == Job.EXPERTS:  # A known expert always counts as a match, so matching must not choose who is judged.
        return experts.answer(signals, workspace.expert_labels(), [ranking], short.eligible)
    rules = workspace.quick("simple rules", ask.topic, lambda _: volunteers.rules(signals, ask.topic))
    tried = trial(workspace, ask)
    fit, among = tried.fit, tried.short.eligible & tried.short.ranking.matching
    labels, judged = fit.labels, fit.labels.judged & among
    pick = partial(best_rules, tried.signals, tried.record, labels.yes, judged)
    best = workspace.quick("best rules", (tried.signals, labels, judged.tobytes()), lambda _: pick())
    is_as_learned = ask.method == Method.DEFAULT and ask.base_rate is None and ask.alpha in (None, fit.alpha)
    calibrated = is_as_learned and not ask.parts_off and fit.basis != Basis.SHORT_HISTORY
    when = (day_in_words(tried.date), counted(ask.days, "day")) if tried.date else None
    return volunteers.answer(labels, tried.short.ranking.scores, rules, best, among, calibrated, when)
