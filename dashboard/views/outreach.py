"""Whom have I asked, and what came of it?"""

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from core.pool import IDENTIFIERS
from core.projects import VOLUNTEERING, outreach, tables
from core.projects import decisions as rules
from core.ranking import export
from core.wording import network_name
from dashboard import charts, decisions, state

project, pool = state.project(), state.project().pool()
log = rules.standing(project.log())
names = pool.people["name"].fillna(pool.people.index.to_series()).to_dict()


def remembered(
    label: str, name: str, default: str, area: bool = False, help: str | None = None, placeholder: str = ""
) -> str:
    """A text box whose text is kept in the project."""
    key = f"{project.id}-{name}"
    st.session_state[key] = state.setting(name, default)
    save = decisions.act(lambda: project.remember(name, st.session_state[key]))
    if area:
        return st.text_area(label, height=190, key=key, help=help, on_change=save)
    return st.text_input(label, key=key, help=help, placeholder=placeholder, on_change=save)


def name_of(person: str) -> str:
    return names.get(person, f"{person} (no longer on the list)")


def choose_people(ask: str, summary: pd.DataFrame) -> list[str]:
    """The table of people by status. Returns the ids that are ticked."""
    opted_out = summary.index.isin(pool.people.index[pool.people["do_not_contact"] == "yes"])
    status = summary["outreach_status"].fillna("note only").mask(opted_out, rules.DO_NOT_CONTACT)
    counts = status.value_counts().reindex([*rules.STATUSES, "note only"]).dropna().astype(int)
    labels = {f"{name.capitalize()} · {count}": name for name, count in counts.items()}
    only = st.pills("Show only", labels, label_visibility="collapsed")
    reachable = summary.index[~opted_out].intersection(pool.people.index)
    links = {person: next(iter(outreach.profiles(pool, person).values()), None) for person in reachable}
    contacts = pd.DataFrame({"Email": pool.people.loc[reachable, "email"], "Profile": pd.Series(links, dtype="str")})
    table = pd.DataFrame(
        {
            "Name": summary.index.map(name_of),
            "Status": status.str.capitalize(),
            "Date": summary["outreach_date"],
            "Rank then": outreach.first_ranks(log, ask).reindex(summary.index),
            **contacts.dropna(axis="columns", how="all").reindex(summary.index).to_dict("series"),
            "Notes": summary["outreach_note"],
        }
    ).sort_values(["Rank then", "Name"])
    if only:
        table = table[status[table.index] == labels[only]]
    # Ticks are positions. A new key clears them, whenever the rows change or anything is recorded or undone.
    seen = (list(table.index), log["batch"].tolist(), st.session_state.get("decided", 0))
    ticked = st.dataframe(
        table,
        key=f"asked-{tables.digest(project.id, ask, seen)}",
        on_select="rerun",
        hide_index=True,
        placeholder="",
        column_config={
            "Profile": st.column_config.LinkColumn(display_text=r"https://(?:www\.)?(.*)"),
            "Notes": st.column_config.TextColumn(width="medium"),
        },
        alt="People and their statuses",
    )
    return list(table.index[ticked.selection.rows])


def show_downloads(ask: str) -> None:
    opted_out = pool.people.loc[pool.people["do_not_contact"] == "yes", ["name", *IDENTIFIERS, "do_not_contact"]]
    opted_out = opted_out.dropna(axis="columns", how="all")
    files = {
        "Statuses for your CRM (CSV)": ("outreach.csv", lambda: export.to_csv(outreach.sheet(pool, log, ask))),
        "Statuses (Excel)": ("outreach.xlsx", lambda: export.to_xlsx(outreach.sheet(pool, log, ask))),
    }
    if len(opted_out):
        files["Do-not-contact list (CSV)"] = ("do-not-contact.csv", lambda: export.to_csv(opted_out.reset_index()))
    with st.container(horizontal=True):
        for label, (name, make) in files.items():
            st.download_button(label, make, name, icon=":material/download:", on_click="ignore")


def show_message(ask: str, chosen: list[str]) -> None:
    st.subheader("Write to them")
    editor, preview = st.columns(2, gap="large")
    with editor:
        usual = (state.setting("cause") or "our work") if ask == VOLUNTEERING else ask
        cause = remembered("What you are asking for help with", f"outreach cause: {ask}", usual)
        subject = remembered("Subject", f"outreach subject: {ask}", outreach.SUBJECT)
        fields = "{name}, {first name} and {cause} are filled in for each person."
        message = remembered("Message", f"outreach message: {ask}", outreach.MESSAGE, area=True, help=fields)
        why = "Every message ends by saying this, and how to opt out. What you type here is said to everyone."
        blank = "Leave blank to name what you hold on each person"
        source = remembered("Where their details came from", "outreach source", "", help=why, placeholder=blank)
    with preview:
        reachable = pool.people[pool.people.index.isin(chosen) & (pool.people["do_not_contact"] != "yes")].fillna("")
        if reachable.empty:
            st.info("Nobody here can be written to: they are marked do not contact, or have left the list.")
            return
        person = st.selectbox("To", [one for one in chosen if one in reachable.index], format_func=with_id)
        name, email = reachable.loc[person, ["name", "email"]]
        subject, body = (
            outreach.fill(text, name, cause, source.strip() or outreach.source(pool, person))
            for text in (subject, f"{message.rstrip()}\n\n{outreach.FOOTER}")
        )
        st.code(body, language=None, wrap_lines=True)
        with st.container(horizontal=True):
            if link := outreach.mail_link(email, subject, body):
                st.link_button("Open in my mail program", link, icon=":material/mail:")
            for network, profile in outreach.profiles(pool, person).items():
                st.link_button(f"Open their {network_name(network)} profile", profile, icon=":material/open_in_new:")
            sent = decisions.act(project.decide, ask, {person: None}, "contacted")
            st.button("Mark as contacted", icon=":material/check:", on_click=sent)
        no_email = "" if link else "There is no usable email address for this person. "
        st.caption(f"{no_email}To copy the message, use the button in its corner. Who to Ask never sends anything.")


def show_rates(ask: str) -> None:
    st.subheader("What came of it")
    rates = outreach.rates(log, ask)
    if rates.empty:
        st.info("Once you mark people as contacted and record their answers, you will see how often they say yes.")
        return
    parts = (
        ("Said yes, of those asked", "yes", "yes", "asked"),
        ("Turned up, of those who said yes", "turn_up", "turned_up", "yes"),
    )
    for column, (title, name, part, whole) in zip(st.columns(2, gap="large"), parts, strict=True):
        rate, low, high = (rates[f"{name}_{figure}"] for figure in ("rate", "low", "high"))
        points = go.Scatter(
            x=rate,
            y=[f"{tier}: {row[part]:.0f} of {row[whole]:.0f}" for tier, row in rates.iterrows()],
            error_x={"array": high - rate, "arrayminus": rate - low, "width": 5},
            customdata=pd.concat([low, high], axis="columns"),
            hovertemplate="%{x:.0%}, likely between %{customdata[0]:.0%} and %{customdata[1]:.0%}<extra></extra>",
            mode="markers",
            marker={"size": 11, "color": charts.TEAL},
        )
        figure = go.Figure(points).update_layout(height=60 + 42 * len(rates), margin={"t": 0, "b": 0, "l": 0, "r": 15})
        figure.update_xaxes(range=[-0.03, 1.03], tickformat=".0%", showgrid=True, fixedrange=True)
        figure.update_yaxes(range=[len(rates) - 0.5, -0.5], type="category", showgrid=False, fixedrange=True)
        column.markdown(f"**{title}**")
        column.plotly_chart(figure, key=name, config={"displayModeBar": False}, alt=f"{title}, by rank")
    advice = "" if outreach.RANDOM in rates.index else " To measure the ranking's gain, mix in a few random people."
    st.caption(
        "Ranks are those that people had when you first chose them. Each line shows where the true rate is likely "
        f"to lie (95% interval): where lines overlap a lot, it is too early to tell.{advice}"
    )


def with_id(person: str) -> str:
    return name_of(person) if name_of(person).startswith(person) else f"{name_of(person)} · {person}"


def show_lookup(ask: str) -> None:
    st.subheader("Look up one person")
    everyone = sorted({*names, *log["person_id"]})
    person = st.selectbox(
        "Record an answer or an opt-out, see their history, give them their data, or erase them",
        everyone,
        index=None,
        format_func=with_id,
        placeholder="Type a name",
        key=f"lookup-{project.id}",
    )
    if person:
        with st.container(border=True):
            if person in pool.people.index:
                unranked = pd.Series(float("nan"), [person])
                decisions.thumbs(ask, unranked, key="lookup")
                decisions.controls(ask, unranked, key="lookup")
            decisions.person_panel(ask, person)


with st.container(horizontal=True, vertical_alignment="center"):  # Beside the title, it never shifts the table.
    st.title("Outreach", anchor=False, width="stretch")
    decisions.rerank_button()
st.caption("Whom have you asked, and what came of it?")
asks = [VOLUNTEERING, *sorted(set(log["ask"]) - {VOLUNTEERING})]
ask = VOLUNTEERING
if len(asks) > 1:
    ask = st.selectbox(
        "Asked about",
        asks,
        index=0 if (log["ask"] == VOLUNTEERING).any() else 1,
        format_func=lambda ask: "Volunteering" if ask == VOLUNTEERING else f"Experts on {ask}",
        key=f"ask-{project.id}",
        width=400,
    )
summary = project.from_log(outreach.progress, ask)
if summary.empty:
    st.info(
        "Nobody has a status yet. On the Volunteers or Experts page, choose people and record them as shortlisted. "
        "They then appear here, with a message ready to send."
    )
else:
    ticked = choose_people(ask, summary)
    if not ticked:
        st.caption("Tick people in the table to record what happened, or to write to them.")
    unranked = pd.Series(float("nan"), ticked)
    decisions.thumbs(ask, unranked)
    decisions.controls(ask, unranked)
    show_downloads(ask)
    waiting = summary.index[summary["outreach_status"] == "shortlisted"]
    show_message(ask, ticked or list(waiting) or list(summary.index))
    show_rates(ask)
if len(pool.people) or len(log):
    show_lookup(ask)
