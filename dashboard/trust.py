"""A line on the ranking pages when the labels are too few to tell, or a simple rule does as well."""

import streamlit as st

from core.evaluation import experts, volunteers
from core.evaluation.answer import Answer
from core.experts import Labels
from core.ranking import Ranking, Rung
from core.volunteers import Fit
from dashboard import analysis, state


def volunteers_note(fit: Fit, ranking: Ranking, cause: str) -> None:
    """Judges the ranking's own out-of-fold scores, so it follows α and fits nothing."""
    if ranking.rung == Rung.NONE:  # the page has already said that there is nothing to learn from
        return
    key = state.evidence_key(), cause
    rules = state.cached("simple rules", key, lambda: volunteers.rules(analysis.signals(), cause), disk=False)
    _show(volunteers.own_answer(fit.labels, ranking.scores, rules))


def experts_note(labels: Labels, ranking: Ranking) -> None:
    key = state.evidence_key(), ranking.topic
    rules = state.cached(
        "field's rules", key, lambda: experts.rules(analysis.signals(), ranking.topic or ""), disk=False
    )
    _show(Answer([experts.own_ask(labels, ranking, ranking.scores, rules)], "experts"))


def _show(answer: Answer) -> None:
    if doubt := answer.doubt():
        st.caption(f":orange-badge[:material/warning: Take care] {doubt}")
