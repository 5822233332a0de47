"""The People page's collection panel, and what the other pages show of a collection."""

import pandas as pd
import streamlit as st

from core.collectors import evidence
from core.collectors.accounts import COLLECTED, MOST_DEPTH, Account, Depth
from core.errors import InputError
from core.projects import Project, home
from core.projects import collecting as jobs
from core.wording import counted
from dashboard.frame import state
from dashboard.frame.state import act
from dashboard.frame.text import plain, show_error

_FOUND = "collect-found"


def follow(on_people_page: bool) -> None:
    """Call on every run, before the page. A finished collection is saved on the People page, or else at a click."""
    project = state.project()
    job = jobs.current(project)
    if job and not on_people_page:
        with st.sidebar:
            _reminder(project, job)
    elif job and job.results is not None:
        try:
            with st.spinner("Saving what was collected…"):
                jobs.take_in(project)
        except InputError as error:
            show_error(error)


def panel() -> None:
    project = state.project()
    job, table = jobs.current(project), evidence.statuses(project.people.current())
    if not (job and job.running):
        with st.expander("Find people on Bluesky by topic, list or followers", icon=":material/search:"):
            _finder(project)
    if table.empty or state.is_sample():
        return
    st.subheader("Collect from Bluesky and Mastodon")
    if job and job.running:
        _progress(job)
        return
    if job and job.problem:
        show_error(job.problem)
    _controls(project, table)
    _statuses(table)


@st.fragment(run_every=1)
def _progress(job: jobs.Job) -> None:
    if not job.running:
        st.rerun()
    st.progress(job.collection.share(), plain(job.collection.line()))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Stop", icon=":material/stop:", on_click=job.collection.stop)
        st.caption("You can use the other pages meanwhile. Stopping keeps the accounts that are done.")


@st.fragment(run_every=2)
def _reminder(project: Project, job: jobs.Job) -> None:
    if job.running:
        st.progress(job.collection.share(), f"Collecting: {plain(job.collection.line())}")
    elif job.problem:
        st.warning("The collection has stopped. The People page says why.")
    elif jobs.current(project) is job:
        with st.container(border=True):
            st.caption("The collection has finished. The ranking stays as it is until you add the new evidence.")
            if st.button("Add the evidence", type="primary", width="stretch"):
                with st.spinner("Saving…"):
                    act(jobs.take_in, project)()
                st.rerun()


def _controls(project: Project, table: pd.DataFrame) -> None:
    from core.collectors.run import notice

    everyone, missing = evidence.accounts(table), evidence.accounts(table, missing_only=True)
    barred, depth = jobs.barred(project), _depth()
    allowed, due = ([one for one in accounts if not barred(one.handle)] for accounts in (everyone, missing))
    if jobs.journal(project).exists():
        st.info("The last collection is not saved yet. Start it again: finished accounts are not fetched twice.")
    lines = [notice(due or allowed, depth)] if allowed else []
    if left_out := len(everyone) - len(allowed):
        lines.append(f"Not looked up, as their owners are marked do not contact: {counted(left_out, 'account')}.")
    st.markdown(plain(" ".join(lines)))
    with st.container(horizontal=True):
        if due:
            label, start = f"Collect {counted(len(due), 'account')}", act(jobs.start, project, missing, depth)
            st.button(label, type="primary", icon=":material/download:", on_click=start)
        if len(due) < len(allowed):
            label, start = f"Refresh all {len(allowed):,}", act(jobs.start, project, everyone, depth)
            st.button(label, help=plain(notice(allowed, depth)), icon=":material/refresh:", on_click=start)
        with st.popover("How much", icon=":material/tune:"):
            for part, most in depth._asdict().items():
                label, key = f"Most {part} for each account", f"collect-{part}"
                st.number_input(label, 0, MOST_DEPTH, most, 50, key=key, on_change=act(_remember_depth))
            st.caption("More takes longer, above all on Mastodon.")
        if evidence.has_collected(project.people.current()) or jobs.journal(project).exists():
            with st.popover("Delete collected evidence", icon=":material/delete:"):
                st.write("The people stay on your list, and so does everything that you imported.")
                st.button("Delete it", on_click=act(_delete, project))


def _statuses(table: pd.DataFrame) -> None:
    if (table["status"] == evidence.WAITING).all():
        return
    counts = table["status"].value_counts()
    st.markdown("**" + ", ".join(f"{count:,} {status}" for status, count in counts.items()) + ".**")
    shown = table.sort_values(["status", "handle"], key=lambda cells: cells.mask(cells == COLLECTED, "~"))
    headers = {"handle": "Account", "name": "Name", "status": "Status", "detail": "Why", "source": "From", "date": "On"}
    st.dataframe(
        shown[list(headers)].rename(columns=headers),
        column_config={"Why": st.column_config.Column(width=380 if table["detail"].any() else "small")},
        height=250 if len(shown) > 6 else "auto",
        hide_index=True,
        alt="How each account’s collection ended",
    )


def _finder(project: Project) -> None:
    from core.collectors import bluesky
    from core.collectors.discover import discover
    from core.collectors.run import notice

    with st.form("collect-find", border=False):
        query = st.text_input(
            "A topic, a link to a Bluesky list or starter pack, or your organisation’s handle",
            placeholder="water sanitation",
            max_chars=300,
        )
        st.caption(
            f"What you type is sent to {plain(bluesky.source())}, or to a Mastodon address’s own server, to fetch "
            "names and bios. Nobody is added until you pick them."
        )
        asked = st.form_submit_button("Find people")
    if asked:
        st.session_state.pop(_FOUND, None)
        st.session_state["collect-searches"] = st.session_state.get("collect-searches", 0) + 1
        try:
            with st.spinner("Looking…"):
                st.session_state[_FOUND] = query, discover(query, jobs.barred(project))
        except InputError as error:
            show_error(error)
    if _FOUND not in st.session_state:
        return
    query, found = st.session_state[_FOUND]
    skipped = [f"{found.skipped:,} left out, who opted out or must not be contacted."] if found.skipped else []
    advice = "Tick those to add; the top box ticks all." if found.candidates else "Try fewer or other words."
    st.markdown(plain(" ".join([f"{len(found.candidates):,} found.", *skipped, *found.notes, advice])))
    if not found.candidates:
        return
    rows = [
        (one.profile.name, one.profile.handle, one.profile.bio, "; ".join(group.title for group in one.found_in))
        for one in found.candidates
    ]
    ticked = st.dataframe(
        pd.DataFrame(rows, columns=["Name", "Handle", "Bio", "Found in"]),
        key=f"collect-picks-{st.session_state['collect-searches']}",  # Ticks are positions, so each search has its own.
        on_select="rerun",
        column_config={"Bio": st.column_config.Column(width=330), "Found in": st.column_config.Column(width=240)},
        hide_index=True,
        alt="People found",
    )
    picked = [found.candidates[row] for row in ticked["selection"]["rows"]]
    accounts = [Account(found.network, one.profile.handle) for one in picked]

    def add() -> None:
        from core.collectors.discover import add_picked

        if state.is_sample():
            state.open_project(home.create("My list" if "/" in query else query).id)
        target = state.project()
        target.people.revise(lambda pool: add_picked(pool, found.network, picked))
        st.session_state.pop(_FOUND, None)
        jobs.start(target, accounts, _depth())

    if picked:
        st.markdown(
            plain(notice(accounts, _depth()) + (" These people get a new project." if state.is_sample() else ""))
        )
    label = f"Add and collect {len(picked):,}" if picked else "Add and collect"
    st.button(label, type="primary", disabled=not picked, on_click=act(add))


def _delete(project: Project) -> None:
    jobs.delete_evidence(project)
    state.tell("The collected evidence has been deleted.")


def _depth() -> Depth:
    return Depth(*state.project().settings.current().collect_depth)


def _remember_depth() -> None:
    state.project().settings.change(collect_depth=[st.session_state[f"collect-{part}"] for part in Depth._fields])
