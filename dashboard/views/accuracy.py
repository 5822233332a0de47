"""Can I trust this on my list?"""

from functools import partial

import streamlit as st

from core.asks import Ask, Job, ShortList, Workspace, accuracy
from core.evaluation.findings import Finding
from core.projects import Project
from dashboard.figures import charts, lines
from dashboard.figures.report import report
from dashboard.frame import state
from dashboard.frame.text import plain
from dashboard.frame.widgets import ask_field, bound, heading, setting

PAPERS = {Job.VOLUNTEERS: "Song and others (2016)", Job.EXPERTS: "Xu, Zhou and Lawless (2017)"}


def show(finding: Finding) -> None:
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


def group_columns(project: Project, workspace: Workspace) -> list[str]:
    """The column that the user chose to compare by, if the list still has it."""
    column = project.settings.current().group_by
    return [column] if column is not None and column in workspace.pool.own else []


def groups_tab(workspace: Workspace, short: ShortList) -> None:
    project = state.project()
    columns = group_columns(project, workspace)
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
    if not accuracy.has_studies(workspace, job):
        slot = st.empty()
        with slot.container():
            st.write(f"For analysts: rerun the experiments of {PAPERS[job]} on this list.")
            st.caption("They take some minutes. Leave this page as it is until they finish.")
            if not st.button("Run the studies", icon=":material/science:"):
                return
        slot.empty()
    state.progress_here()
    for finding in accuracy.studies(workspace, job):
        st.subheader(plain(finding.title), anchor=False)
        show(finding)


def report_file(project: Project, ask: Ask) -> bytes:
    """Made at the click, from the project as it is then."""
    workspace, short = project.shortlist(ask)
    answer, names = accuracy.answer(workspace, short), project.settings.current().report_names
    who = accuracy.who(workspace, short.rows["selected"], group_columns(project, workspace), names)
    studies = accuracy.studies(workspace, ask.job) if accuracy.has_studies(workspace, ask.job) else []
    about = f"{short.ask.name} · {project.name}"
    return report(answer, accuracy.supposed(answer, short), about, [accuracy.settings(workspace, short), *who], studies)


def page() -> None:
    workspace, ask = state.workspace(), state.ask()
    if not ask.can_rank:
        st.info("This ask has no topic yet.")
        st.page_link("views/experts.py", label="Type one on the Experts page", icon=":material/school:")
        return
    short = workspace.shortlist(ask)
    answer = accuracy.answer(workspace, short)
    top = accuracy.supposed(answer, short)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if answer.measurable:
            ask_field(st.number_input, "If I had asked", ask, "supposed", top, min_value=1, step=5, width=150)
        st.space("stretch")
        setting(st.toggle, "Names in the report", "report_names")
        make, file = partial(report_file, state.project(), ask), f"accuracy-{ask.job}.html"
        st.download_button(
            "Download the report", make, file, "text/html", on_click="ignore", icon=":material/download:"
        )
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
    for tab, draw in zip(st.tabs(list(views), key="accuracy-tab", on_change="rerun"), views.values(), strict=True):
        if tab.open:
            with tab:
                draw()


if heading("Can I trust this on my list?"):
    page()
