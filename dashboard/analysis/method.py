"""Choose the method that an ask ranks by, and wait for a paper's, which is slow."""

from functools import partial

import streamlit as st

from core.asks import Ask, Method, Workspace, accuracy, background, methods
from dashboard.analysis import waiting
from dashboard.frame import state
from dashboard.frame.state import act
from dashboard.frame.widgets import ask_field, bound

_PATIENCE = 1.5  # seconds: work that ends within these shows no progress


def controls(ask: Ask) -> None:
    asks, chosen = state.project().asks, methods.choice(ask)
    choices = {choice.title: choice for choice in methods.CHOICES[ask.job]}
    hint = "Ours needs no labels and is quick. A paper's needs known people, and may take minutes the first time."

    def choose(title: str) -> None:
        asks.revise(ask, choices[title].on)

    bound(st.radio, "Method", f"{ask.id}-method", chosen.title, choose, options=choices, help=hint)
    if "weighting" in chosen.takes:
        names = methods.WEIGHTINGS
        ask_field(st.selectbox, "Weighting of words", ask, "weighting", options=names, format_func=names.get)
    penalty = partial(st.number_input, value=None, min_value=0.0, max_value=1.0, step=0.002, format="%.4f")
    for field in chosen.takes:
        if field in methods.PENALTIES:
            ask_field(penalty, methods.PENALTIES[field], ask, field, placeholder="By cross-validation")


def is_ready(workspace: Workspace, ask: Ask) -> bool:
    """Whether the ask's ranking is at hand. If not, this shows how far it has got or why it cannot be made."""
    if ask.method == Method.DEFAULT:
        return True
    task = background.start(workspace, ask, lambda working: accuracy.answer(working, working.shortlist(ask)))
    if task.is_done(_PATIENCE) and not task.problem:
        background.drop(workspace, ask)
        return True
    waiting.show(task)
    return False


def can_show(workspace: Workspace, ask: Ask) -> bool:
    """`is_ready` for the open ask, with a way back."""
    if is_ready(workspace, ask):
        return True

    def use_ours() -> None:
        background.drop(workspace, ask)
        state.project().asks.revise(ask, methods.CHOICES[ask.job][0].on)

    st.button("Use our method instead", on_click=act(use_ours))
    return False
