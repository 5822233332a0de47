"""The ask's message, and its draft for one person at a time."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from core.asks import Ask, Status, Workspace, message
from core.asks.channels import Channel
from core.asks.decisions import ASKED
from core.asks.outreach import ranks_now
from core.wording import network_name
from dashboard.frame import state
from dashboard.frame.state import act
from dashboard.frame.widgets import Widget, bound, setting
from dashboard.outreach import decisions

_OUTCOMES_OF_A_CALL = (Status.SAID_YES, Status.SAID_NO, Status.LATER, Status.NO_REPLY)


def show(workspace: Workspace, ask: Ask, ids: list[str]) -> None:
    is_a_call = ask.channel == Channel.PHONE
    st.subheader("Call them" if is_a_call else "Write to them", anchor=False)
    editor, preview = st.columns(2, gap="large")
    with editor:
        _part(st.text_input, "What you are asking for help with", ask, "cause", message.cause_of(ask))
        if not is_a_call:
            _part(st.text_input, "Subject", ask, "subject", ask.message.subject)
        fields = "{name}, {first name} and {cause} are filled in for each person."
        label = "What to say" if is_a_call else "Message"
        _part(st.text_area, label, ask, "body", message.body_of(ask), height=190, help=fields)
        source = setting(
            st.text_input,
            "Where their details came from",
            "source",
            help="Every message ends by saying this, and how to opt out. What you type here is said to everyone.",
            placeholder="Leave blank to name what you hold on each person",
        )
    with preview:
        if reachable := workspace.reachable(ask, ids):
            _draft(workspace, ask, reachable, source)
        else:
            st.info("Nobody here can be contacted: they are marked do not contact, or have left the list.")


def _part(widget: Widget, label: str, ask: Ask, part: str, text: str, **options: object) -> None:
    asks = state.project().asks

    def save(new: str) -> None:
        asks.revise(ask, lambda stored: replace(stored, message=replace(stored.message, **{part: new})))

    bound(widget, label, f"{ask.id}-message-{part}", text, save, **options)


def _draft(workspace: Workspace, ask: Ask, ids: list[str], source: str) -> None:
    """The draft stays on one person until the user moves on, so that a second click cannot mark the next."""
    statuses = {person: last.status for person, last in workspace.decisions.statuses(ask).items()}
    to_write = [person for person in ids if statuses.get(person) == Status.SHORTLISTED]
    key = f"to-{ask.id}"
    if st.session_state.get(key) not in ids:
        st.session_state[key] = (to_write or ids)[0]
    names = workspace.names(ids)
    person = st.selectbox("To", ids, format_func=lambda each: with_id(names[each], each), key=key)

    draft = message.draft(ask, workspace.addressable, person, source)
    if pd.notna(phone := workspace.addressable.people.at[person, "phone"]):
        st.text(f"Phone: {phone}")
    st.code(draft.body, language=None, wrap_lines=True)
    with st.container(horizontal=True):
        if draft.link:
            st.link_button("Open in my mail program", draft.link, icon=":material/mail:")
        for network, profile in message.profiles(workspace.addressable, person).items():
            st.link_button(f"Open their {network_name(network)} profile", profile, icon=":material/open_in_new:")
    if ask.channel == Channel.PHONE:
        _outcomes(workspace, ask, person)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Mark as contacted",
            f"contacted-{ask.id}-{person}",
            icon=":material/check:",
            disabled=statuses.get(person) in ASKED,
            on_click=act(state.project().decisions.mark_contacted, ask, person),
        )
        if following := next((other for other in to_write if other != person), None):
            move_on = {key: following}
            st.button("Next person", icon=":material/arrow_forward:", on_click=st.session_state.update, args=[move_on])
        if person in statuses:
            st.badge(statuses[person].capitalize(), color="gray")
    if ask.channel == Channel.EMAIL:
        st.caption(_how_to_send(draft))


def _outcomes(workspace: Workspace, ask: Ask, person: str) -> None:
    """A call's answer comes at once."""
    ranks = ranks_now(workspace, ask, [person])
    with st.container(horizontal=True):
        for status in _OUTCOMES_OF_A_CALL:
            record = act(decisions.record, state.project(), ask, ranks, status)
            st.button(status.capitalize(), f"call-{ask.id}-{person}-{status}", on_click=record)


def _how_to_send(draft: message.Draft) -> str:
    copying = "To copy the message, use the button in its corner. Who to Ask never sends anything."
    if draft.is_too_long:
        return f"This message is too long to hand to a mail program, which opens with the subject alone. {copying}"
    return copying if draft.link else f"There is no email address that may be used for this person. {copying}"


def with_id(name: str, person: str, *addresses: str | None) -> str:
    """Two people may have one name."""
    return " · ".join(dict.fromkeys(filter(None, (name, person, *addresses))))
