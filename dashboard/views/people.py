"""Who is on my list, and what do we know?"""

from functools import partial

import pandas as pd
import streamlit as st

from core.pool import FACTORS, NETWORKS, Pool
from core.pool.coverage import coverage
from core.projects.importing import count_columns
from core.readers import Report
from core.readers.kinds import GIVES_AWAY
from core.readers.roles import guess_roles
from core.wording import counted, network_name
from dashboard.frame import state, widgets
from dashboard.frame.text import plain
from dashboard.people import collect, importing
from dashboard.people.tables import account_table, choose_roles, conflicts_table

_NEED_A_FILE = [network_name(network) for network in ("twitter", "linkedin", "facebook")]
_PEOPLE_SHOWN = 1_000


def show_next_steps() -> None:
    with st.container(horizontal=True):
        if st.button("Find volunteers", type="primary", icon=":material/volunteer_activism:"):
            st.switch_page("views/volunteers.py")
        if st.button("Find experts", icon=":material/school:"):
            st.switch_page("views/experts.py")


def show_coverage(pool: Pool) -> None:
    sources, unknown = state.workspace().quick("coverage", (), lambda _: coverage(pool))
    people = pool.people
    figures = {
        "People": len(people),
        "Known volunteers": (people["volunteer"] == "yes").sum(),
        "Known experts": people["expertise"].count(),
        "Not to be contacted": pool.barred.sum(),
        "With no evidence yet": unknown,
    }
    for column, (label, count) in zip(st.columns(len(figures)), figures.items(), strict=True):
        column.metric(label, f"{count:,}")
    ranked = state.workspace().pool.people
    if unranked := len(people) - len(ranked):
        volunteers, experts = (ranked["volunteer"] == "yes").sum(), ranked["expertise"].count()
        left = [counted(n, f"known {noun}") for n, noun in ((volunteers, "volunteer"), (experts, "expert")) if n]
        st.caption(
            f"The rankings leave out the {widgets.people(unranked)} whom your files mark do not contact. That leaves "
            f"{widgets.people(len(ranked))}{', with ' if left else ''}{' and '.join(left)}."
            + " They learn only from people with evidence."
            * bool(unknown)
        )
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


def show_columns(pool: Pool) -> None:
    project, workspace = state.project(), state.workspace()
    chosen = project.settings.current().columns
    guessed, left_out = workspace.quick("roles", (workspace.sheet_key, chosen), lambda _: guess_roles(pool.own, chosen))
    roles = {
        h: pool.evidence.get(h, "ignore")
        for h, role in guessed.items()
        if role in (*FACTORS, "ignore") or h in pool.evidence
    }
    if not roles:
        st.write("Your list has no columns of its own. Job titles, skills, interests and tags would count as evidence.")
        return

    st.caption("These help to rank people who have no social account. Every column is exported again, scored or not.")
    reasons = {header: left_out.get(header, GIVES_AWAY) for header, role in roles.items() if role == "ignore"}
    report = Report("", roles=roles, left_out=reasons)
    choose_roles(pool.own, report, chosen, "own-column", partial(count_columns, project), (*FACTORS, "ignore"), pool)
    if labels := [plain(header) for header, role in guessed.items() if role == "volunteer"]:
        st.caption(f"Read as who has volunteered, and so never scored: {', '.join(labels)}.")


def show_people(pool: Pool) -> None:
    names = {"name": "Name", "email": "Email", "volunteer": "Has volunteered", "do_not_contact": "Do not contact"}
    names |= {"expertise": "Known expertise", **{network: network_name(network) for network in NETWORKS}}
    table = pool.people[list(names)].dropna(axis=1, how="all").fillna("").rename(columns=names).reset_index(names="Id")
    if words := st.text_input("Search the list", placeholder="A name, email or handle", width=320).strip():
        table = table[
            pd.DataFrame({c: table[c].str.contains(words, case=False, regex=False) for c in table}).any(axis=1)
        ]
    st.dataframe(table.head(_PEOPLE_SHOWN), hide_index=True)
    if len(table) > _PEOPLE_SHOWN:
        st.caption(f"The first {_PEOPLE_SHOWN:,} of {len(table):,}. Search to find the others.")


def show_imports() -> None:
    accounts = state.project().settings.current().imports
    for account in accounts:
        st.markdown(f"**{plain(account['date'])}**")
        account_table(account["reports"])
        if disputed := ", ".join(f"{column}: {count:,}" for column, count in account["conflicts"].items()):
            st.caption(f"Conflicts, by column. {plain(disputed)}.")
    if not accounts:
        st.write("No file has been added to this project yet.")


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
if (conflicts := st.session_state.get(importing.DONE)) is not None:
    with banner:
        st.success(
            f"Your list is ready, with {widgets.people(len(pool.people))} on it.", icon=":material/check_circle:"
        )
        show_next_steps()
if importing.is_pending():
    importing.review()
elif len(pool.people):
    st.subheader("The fictional sample" if state.is_sample() else "What we know")
    show_coverage(pool)
    columns, people, imports = st.tabs(["Which of your columns count", "Everyone on the list", "Files you added"])
    with columns:
        show_columns(pool)
    with people:
        show_people(pool)
    with imports:
        show_imports()
        conflicts_table(conflicts or [], pool)
    if conflicts is None:
        show_next_steps()
