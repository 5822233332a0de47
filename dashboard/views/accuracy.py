"""Can I trust this on my list?"""

from functools import partial

import streamlit as st

from core.asks import Ask, Job, ShortList, Workspace, accuracy, background
from core.evaluation.findings import Finding, folded
from dashboard.analysis import board, method, waiting
from dashboard.figures import charts, lines
from dashboard.frame import state
from dashboard.frame.state import act
from dashboard.frame.text import plain
from dashboard.frame.widgets import ask_field, bound, heading, lazy_tabs

PAPERS = {Job.VOLUNTEERS: "Song and others (2016)", Job.EXPERTS: "Xu, Zhou and Lawless (2017)"}
READING_WIDTH = 760


def show(finding: Finding) -> None:
    """A chart has its table beside it, and its text as a note below that. Otherwise the text comes first."""
    has_chart, has_table = len(finding.lines) > 0, len(finding.cells) > 0
    if has_chart and has_table:
        left, right = st.columns([9, 11], gap="medium")
        with left:
            charts.draw(lines.picture(finding), finding.title)
        with right:
            show_table(finding)
            st.caption(plain(finding.text))
    else:
        with st.container(width=READING_WIDTH):
            if finding.text:
                st.write(plain(finding.text))
            if has_chart:
                charts.draw(lines.picture(finding), finding.title)
        if has_table:
            show_table(finding)
    if finding.missing:
        st.caption(plain(finding.missing))


def show_table(finding: Finding) -> None:
    cells = finding.cells
    numbers = cells.columns[1:-1] if finding.ends_in_words else cells.columns[1:]
    config = {name: st.column_config.TextColumn(alignment="right") for name in numbers}
    st.dataframe(cells, "content", "content", hide_index=True, column_config=config, alt=finding.title)


def groups_tab(workspace: Workspace, short: ShortList) -> None:
    project = state.project()
    columns = board.group_columns(project, workspace)
    bound(
        partial(st.selectbox, options=workspace.pool.own.columns, index=None, placeholder="Choose a column", width=360),
        "Compare who is selected, by",
        "group-by",
        next(iter(columns), None),
        lambda column: project.settings.change(group_by=column),
    )
    if not columns:
        st.caption("Choose one of your columns to see whether the short list favours some groups over others.")
    for finding in accuracy.who(workspace, short.rows["selected"], columns, names=False):
        show(finding)


def fields_tab(workspace: Workspace) -> None:
    plain_ask = Ask(Job.EXPERTS, id="every field")
    answer = workspace.slow("fields", workspace.labels_key, lambda _: accuracy.across_fields(workspace, plain_ask)[0])
    st.caption("Apart from this ask: every field with five known experts, ranked with no filter and the usual sliders.")
    if answer.measurable:
        st.write(f"{answer.sentence(answer.top())} {answer.verdict()}")
        show(answer.fields())
    else:
        st.info("No field on your list has five known experts yet.")


def studies_tab(workspace: Workspace, job: Job) -> None:
    """They run on request, and then come from the cache until the list or its labels change."""
    name = "studies", job
    if not accuracy.has_studies(workspace, job):
        if task := background.current(workspace, name):
            waiting.show(task)
            st.button("Close" if task.problem else "Stop", on_click=act(background.drop, workspace, name))
        else:
            st.write(f"For analysts: rerun the experiments of {PAPERS[job]} on this list. They take some minutes.")
            start = act(background.start, workspace, name, partial(accuracy.studies, job=job))
            st.button("Run the studies", icon=":material/science:", on_click=start)
        return
    background.drop(workspace, name)
    supported, unsupported = folded(accuracy.studies(workspace, job))
    for finding in supported:
        st.subheader(plain(finding.title), anchor=False)
        show(finding)
    if unsupported:
        st.caption(plain(unsupported))


def page() -> None:
    workspace, ask = state.workspace(), state.ask()
    if not ask.can_rank:
        st.info("This ask has no topic yet.")
        st.page_link("views/experts.py", label="Type one on the Experts page", icon=":material/school:")
        return
    if not method.can_show(workspace, ask):
        return
    short = workspace.shortlist(ask)
    answer = accuracy.answer(workspace, short)
    top = accuracy.supposed(answer, short)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if answer.measurable:
            ask_field(st.number_input, "If I had asked", ask, "supposed", top, min_value=1, step=5, width=150)
        st.space("stretch")
        board.controls(ask)
    if answer.measurable:
        st.subheader(answer.sentence(top), anchor=False)
    if answer.doubt():
        st.warning(plain(answer.verdict()), icon=":material/warning:")
    else:
        st.success(answer.verdict(), icon=":material/check_circle:")
    if state.is_sample():
        st.caption("The sample is made up, so these figures show how the page works and nothing more.")
    elif not answer.measurable:
        st.caption(f"Mark your known {ask.job} in your list, or record who says yes, and come back.")

    views = {finding.title: partial(show, finding) for finding in answer.findings(top)}
    views["Groups"] = partial(groups_tab, workspace, short)
    views["Settings"] = partial(show, accuracy.settings(workspace, short))
    if ask.job == Job.EXPERTS:
        views["Field by field"] = partial(fields_tab, workspace)
    views["Studies"] = partial(studies_tab, workspace, ask.job)
    lazy_tabs(views, "accuracy-tab")


if heading("Can I trust this on my list?"):
    page()
