"""Can I trust this on my list?"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import pandas as pd
import streamlit as st

from core.evaluation import experts, groups, volunteers
from core.evaluation.answer import Answer
from core.evaluation.expert_studies import expert_studies
from core.evaluation.findings import Finding
from core.evaluation.volunteer_studies import volunteer_studies
from core.experts import DEFAULT, Labels, rank_topics
from core.progress import Progress
from core.ranking import shortlist
from core.signals.search import search
from core.volunteers import CAN_CONTACT, with_cause
from core.volunteers.paper import PaperSettings
from dashboard import analysis, charts, decisions, lines, state
from dashboard.report import report
from dashboard.text import plain
from dashboard.widgets import heading, kept


class Job(NamedTuple):
    """`selected` gives the present short list by candidate; `paper` says whose studies `studies` runs.

    `wanted` is how many people the user means to ask, as they said on the ranking's own page.
    """

    answer: Answer
    wanted: int
    selected: Callable[[], pd.Series]
    studies: Callable[[Progress], list[Finding]]
    paper: str


def volunteer_job() -> Job:
    pool, signals, fit, settings = (
        state.pool(),
        analysis.signals(),
        analysis.volunteers(),
        analysis.volunteer_settings(),
    )
    cause, cut = state.setting("cause", "").strip(), state.setting("volunteers cut", {"top": CAN_CONTACT})

    def selected() -> pd.Series:
        match = analysis.staged("cause", cause, lambda _: search(signals, cause), disk=False) if cause else None
        ranking = (with_cause(fit, match) if match else fit).ranking(signals, state.setting("alpha"))
        return shortlist(ranking, cut.get("top"), cut.get("gamma"), allowed=~signals.organisation)["selected"]

    check = partial(volunteers.first_answer, pool, signals, fit, settings, cause)
    answer = analysis.staged("volunteers' accuracy", (state.labels_key(), settings.hidden, cause), check)
    studies = partial(volunteer_studies, pool, signals, PaperSettings())
    return Job(
        answer, cut["top"] if "top" in cut else int(selected().sum()), selected, studies, "Song and others (2016)"
    )


def expert_job() -> Job:
    signals, expertise = analysis.signals(), state.pool().people["expertise"]
    top = state.setting("experts needed") or 10

    def read(_progress: Progress) -> Labels:
        return Labels.of(expertise, {topic: decisions.not_experts(topic) for topic in Labels.of(expertise).topics})

    def selected() -> pd.Series:
        topics = [ask.name for ask in answer.asks]
        if not topics:
            return pd.Series([], dtype=bool)
        rank = partial(rank_topics, signals, labels, topics, DEFAULT)
        return analysis.staged("experts selected", (key, top), lambda say: experts.selected(signals, rank(say), top))

    key = state.labels_key()
    labels = analysis.staged("all expert labels", key, read, disk=False)
    answer = analysis.staged("experts' accuracy", key, partial(experts.first_answer, signals, labels, (), DEFAULT))
    return Job(answer, top, selected, partial(expert_studies, signals, labels), "Xu, Zhou and Lawless (2017)")


def show(finding: Finding, titled: bool = True) -> None:
    if titled:
        st.subheader(plain(finding.title), anchor=False)
    cells = finding.cells
    beside = len(finding.lines) > 0 and len(cells) > 0
    left, right = st.columns(2, gap="large") if beside else (st.container(width=760), st.container())
    if finding.text:
        (right if beside else left).write(plain(finding.text))
    if len(finding.lines):
        yaxis = {"title": finding.axis, "tickformat": ".0%", "rangemode": "tozero"}
        xaxis = {"title": finding.lines.index.name, "rangemode": "tozero"}
        with left:
            figure = charts.figure(lines.traces(finding), 340, xaxis=xaxis, yaxis=yaxis, showlegend=True)
            charts.show(figure.update_layout(hovermode="x unified"), finding.title, finding.title)
    if len(cells):
        numbers = cells.columns[1 : -1 if finding.ends_in_words else None]
        config = {name: st.column_config.TextColumn(alignment="right") for name in numbers}
        right.dataframe(cells, "content", "content", hide_index=True, column_config=config, alt=finding.title)
    if finding.missing:
        st.caption(plain(finding.missing))


def group_tab(job: Job) -> list[Finding]:
    pool = state.pool()
    if state.setting("group by") not in pool.own:
        state.remember("group by", None)
    choose = partial(st.selectbox, options=pool.own.columns, index=None, placeholder="Choose a column", width=360)
    column = kept(choose, "Compare who is selected, by", "group by", None)
    if column is None:
        st.caption("Choose one of your columns to see whether the short list favours some groups over others.")
        return []
    if (selected := job.selected()).empty:
        st.caption("There is no short list to compare yet.")
        return []
    finding = groups.group_rates(pool, selected, column)
    show(finding, titled=False)
    return [finding]


def studies_tab(job: Job) -> list[Finding]:
    """They run on request. Once asked for, they come from the cache until the list or its labels change."""
    name, now = f"{job.answer.noun}' studies", f"{state.evidence_key()} {state.labels_key()}"
    if state.setting(name) != now:
        slot = st.empty()
        with slot.container():
            st.write(f"For analysts: rerun the experiments of {job.paper} on this list.")
            st.caption("They take some minutes. Leave this page as it is until they finish.")
            if not st.button("Run the studies", icon=":material/science:"):
                return []
        slot.empty()
    analysis.progress_here()
    findings = analysis.staged(name, state.labels_key(), job.studies)
    state.remember(name, now)
    for finding in findings:
        show(finding)
    return findings


def page() -> None:
    people = state.pool().people
    only_experts = people["expertise"].notna().any() and not (people["volunteer"] == "yes").any()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        choose = partial(st.segmented_control, options=list(JOBS), required=True)
        name = kept(choose, "Ranking of", "accuracy of", "Experts" if only_experts else "Volunteers")
        controls = st.container(horizontal=True, vertical_alignment="bottom")
    job = JOBS[name]()
    answer, top = job.answer, 0
    if answer.measurable:
        with controls:
            ask = partial(st.number_input, min_value=1, step=5, width=150)
            top = answer.top(kept(ask, "If I had asked", f"{name} asked", answer.top(job.wanted)))
        st.subheader(answer.sentence(top), anchor=False)
    if answer.doubt():
        st.warning(answer.verdict(), icon=":material/warning:")
    else:
        st.success(answer.verdict(), icon=":material/check_circle:")
    if state.is_sample():
        st.caption("The sample is made up, so these figures show how the page works and nothing more.")
    elif not answer.measurable:
        st.caption(f"Mark your known {answer.noun} in your list, or record who says yes, and come back.")

    findings = answer.findings(top)
    *first, by_group, studied = st.tabs([*(finding.title for finding in findings), "Groups", "Studies"])
    for tab, finding in zip(first, findings, strict=True):
        with tab:
            show(finding, titled=False)
    with by_group:
        more = group_tab(job)
    with studied:
        studies = studies_tab(job)
    with controls:
        st.space("stretch")
        if kept(st.toggle, "Names in the report", "report names", False):
            more.append(groups.named(state.pool(), job.selected()))
        about = state.project().name
        make = partial(report, answer, top, about, more, studies)
        file = f"accuracy-{answer.noun}.html"
        st.download_button(
            "Download the report", make, file, "text/html", on_click="ignore", icon=":material/download:"
        )


JOBS = {"Volunteers": volunteer_job, "Experts": expert_job}
if heading("Can I trust this on my list?"):
    page()
