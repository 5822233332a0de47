"""Who is on my list, and what do we know?"""

from functools import partial

import pandas as pd
import streamlit as st

from core.pool import Pool
from core.pool.coverage import coverage
from core.pool.doubts import doubtful
from core.projects import upkeep
from core.readers import Choices, Report
from core.readers.columns import ROLES
from core.readers.stored import columns_of
from core.wording import counted, network_name
from dashboard.frame import state, widgets
from dashboard.frame.text import plain
from dashboard.people import collect, duplicates, everyone, held_back, history, importing, past
from dashboard.people.columns import choose_roles

_NEED_A_FILE = [network_name(network) for network in ("twitter", "linkedin", "facebook")]


def show_next_steps() -> None:
    with st.container(horizontal=True):
        if st.button("Find volunteers", type="primary", icon=":material/volunteer_activism:"):
            st.switch_page("views/volunteers.py")
        if st.button("Find experts", icon=":material/school:"):
            st.switch_page("views/experts.py")


def who_is_ranked(ranked: Pool, left_out: int, without_evidence: int) -> str:
    known = {"known volunteer": ranked.has_volunteered.sum(), "known expert": ranked.people["expertise"].count()}
    among_them = " and ".join(counted(count, noun) for noun, count in known.items() if count)
    text = f"The rankings leave out the {widgets.people(left_out)} whom your files mark do not contact. "
    text += f"That leaves {widgets.people(len(ranked.people))}"
    text += f", with {among_them}." if among_them else "."
    return f"{text} They learn only from people with evidence." if without_evidence else text


def show_coverage(pool: Pool) -> None:
    workspace = state.workspace()
    sources, unknown = workspace.quick("coverage", workspace.sheet_key, lambda _: coverage(pool))
    people = pool.people
    figures = {
        "People": len(people),
        "Known volunteers": pool.has_volunteered.sum(),
        "Known experts": people["expertise"].count(),
        "Not to be contacted": pool.barred.sum(),
        "With no evidence yet": unknown,
    }
    for column, (label, count) in zip(st.columns(len(figures)), figures.items(), strict=True):
        column.metric(label, f"{count:,}")
    if left_out := len(people) - len(workspace.pool.people):
        st.caption(who_is_ranked(workspace.pool, left_out, unknown))
    if len(sources):
        table = sources.map(lambda count: f"{count:,}" if count else "").assign(people=sources["people"])
        st.dataframe(
            table.loc[:, sources.any() | (sources.columns == "people")].rename_axis("Source"),
            column_config={
                "people": st.column_config.ProgressColumn(
                    "People with evidence", format="localized", max_value=len(people), width="large"
                ),
                "waiting": "Handle only",
                "posts": "Posts",
                "links": "Follows, likes and lists",
            },
        )
    if sources["waiting"].reindex(_NEED_A_FILE).any():
        st.info(
            "X, LinkedIn and Facebook handles bring no evidence without a file. "
            "If someone hands over their own archive, add it above and it joins them.",
            icon=":material/info:",
        )


def show_columns(pool: Pool, report: Report, choices: Choices) -> None:
    if pool.own.columns.empty:
        st.write("Your list has no columns of its own. Job titles, skills, interests and tags would count as evidence.")
        return
    options = [role for role in ROLES if role != "person_id"]
    choose_roles(
        pool.own, report, choices.columns, "own-column", partial(upkeep.choose, state.project()), options, pool
    )


def show_held_back(pool: Pool, report: Report, choices: Choices) -> None:
    held_back.show_sources(pool)
    held_back.show_people(pool)
    held_back.pick_values(pool.own, report.roles, choices, "stop-values", partial(upkeep.choose, state.project()))


def show_tabs(pool: Pool) -> None:
    """Only the open tab is worked out."""
    workspace, settings = state.workspace(), state.project().settings.current()
    stored_pool = workspace.stored
    names = [
        "Which of your columns count",
        "Everyone on the list",
        "Held back",
        "On the list twice?",
        "Files you added",
    ]
    columns, people, held, twice, imports = st.tabs(names, key="people-tab", on_change="rerun")
    if columns.open or held.open:
        key = workspace.sheet_key, settings.columns
        report = workspace.quick("roles", key, lambda _: columns_of(stored_pool, settings.choices))
        tab, show = (columns, show_columns) if columns.open else (held, show_held_back)
        with tab:
            show(stored_pool, report, settings.choices)
    if people.open:
        with people:
            everyone.show(pool)
    if twice.open:
        with twice:
            duplicates.show(stored_pool, doubtful_pairs())
    if imports.open:
        with imports:
            past.show(stored_pool)


def doubtful_pairs() -> pd.DataFrame:
    workspace, apart = state.workspace(), state.project().settings.current().apart
    return workspace.quick("doubts", (workspace.sheet_key, apart), lambda _: doubtful(workspace.stored.people, apart))


def show_notice() -> None:
    store = state.project().settings
    if lines := store.current().notice:
        points = "".join(f"\n- {plain(line)}." for line in lines)
        st.warning(f"**This version reads your list more carefully.**{points}", icon=":material/update:")
        st.button("Got it", on_click=state.act(store.change, notice=()))


widgets.title("People")
pool = state.workspace().everyone
is_new = state.is_sample() or pool.people.empty
banner = st.container()
with st.expander("Bring your own list" if is_new else "Add people or files", is_new, icon=":material/upload:"):
    if state.is_sample():
        st.caption("Your list gets a project of its own, apart from the fictional sample. It stays on this computer.")
    importing.choose_files()
if not importing.is_pending():
    collect.panel()
is_done = importing.DONE in st.session_state
with banner:
    show_notice()
    if is_done:
        st.success(
            f"Your list is ready, with {widgets.people(len(pool.people))} on it.", icon=":material/check_circle:"
        )
        show_next_steps()
if importing.is_pending():
    importing.review()
elif len(pool.people):
    st.subheader("The fictional sample" if state.is_sample() else "What we know")
    show_coverage(pool)
    history.show_turnover(state.workspace())
    if pairs := len(doubtful_pairs()):
        st.info(
            f"{counted(pairs, 'pair')} of people may be one person. See **On the list twice?**", icon=":material/group:"
        )
    show_tabs(pool)
    if not is_done:
        show_next_steps()
