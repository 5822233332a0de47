"""What a search took in, to strike out or add to, and the next best values."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.asks import Ask
from core.signals.search import Match
from core.wording import some_of
from dashboard.frame import state
from dashboard.frame.state import act
from dashboard.frame.text import plain
from dashboard.frame.widgets import bound

_TERMS_SHOWN, _SUGGESTIONS_SHOWN = 8, 4
Change = Callable[[Ask], Ask]


def show(ask: Ask, match: Match, menu: DeltaGenerator, skills: bool = False) -> None:
    """The editor goes into `menu`, and a line or two into the page. With `skills`, it is the search for those."""
    edits = ask.for_skills() if skills else ask
    key = f"{ask.id}-{'skill-' if skills else ''}terms"
    offered = list(dict.fromkeys([*edits.added, *match.terms]))
    counts = match.counts | match.suggestions

    def with_count(term: str) -> str:
        return f"{term} ({counts[term]:,})" if term in counts else term

    def save(change: Change) -> None:
        state.project().asks.revise(ask, lambda stored: stored.edit_skills(change) if skills else change(stored))

    def keep(wanted: list[str]) -> None:
        save(lambda stored: stored.with_terms(offered, wanted))

    with menu:
        subject = "Skills: strike" if skills else "Strike"
        label = f"{subject} out what does not belong, or type a word, @account or #hashtag to add"
        options = list(dict.fromkeys([*offered, *match.suggestions, *edits.struck]))
        bound(
            st.multiselect,
            label,
            key,
            offered,
            keep,
            options=options,
            format_func=with_count,
            accept_new_options=True,
            width=520,
        )
        undo = act(save, lambda stored: replace(stored, struck=(), added=()))
        st.button("Undo my changes", key=f"{key}-undo", on_click=undo, disabled=not (edits.struck or edits.added))

    with st.container(gap=None):
        if offered:
            terms = plain(some_of(map(with_count, offered[:_TERMS_SHOWN]), len(offered)))
            st.caption(f"**{'Skills found' if skills else 'Also looking for'}:** {terms}")
        if match.suggestions:
            row = st.container(horizontal=True, vertical_alignment="center", gap="small")
            row.caption("**Next best, to add:**", width="content")
            for place, value in enumerate(list(match.suggestions)[:_SUGGESTIONS_SHOWN]):
                add = act(keep, [*offered, value])
                label = f":small[{plain(with_count(value))}]"
                row.button(label, f"{key}-add-{place}", on_click=add, type="tertiary", icon=":material/add:")
