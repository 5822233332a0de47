"""What do these people talk about and follow?"""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from core.analysis.topics import Topic, described, is_on, sources_of, switched, words_off
from core.asks import Ask, Job, Workspace, switches
from dashboard.figures import charts
from dashboard.frame import state
from dashboard.frame.state import act
from dashboard.frame.widgets import PEOPLE_PAGE, bound, fact, heading

COLUMNS = 3
LONGEST_NAME = 60


def draw_topic(workspace: Workspace, ask: Ask, topic: Topic) -> None:
    project = state.project()
    key, name, words, examples, _ = topic

    def rename(new: str) -> None:
        project.settings.change(topic_names=project.settings.current().topic_names | {key: new.strip()})

    def switch(on: bool) -> None:
        project.asks.revise(ask, lambda stored: switched(stored, words, on))

    bound(st.text_input, "Name", f"name-{key}", name, rename, max_chars=LONGEST_NAME, label_visibility="collapsed")
    fact("Words", ", ".join(words))
    fact("For example", ", ".join(workspace.names(examples)))
    if ask.job == Job.VOLUNTEERS:
        bound(st.toggle, "Counts in this ask's ranking", f"{ask.id}-on-{key}", is_on(ask, words), switch)
        if is_on(ask, words) and len(off := words_off(ask, words)):
            fact("Left out, with another topic", ", ".join(off))


def list_words_off(workspace: Workspace, ask: Ask) -> None:
    """They are listed apart from the topics, which may have changed since."""
    asks = state.project().asks
    with st.container(border=True, gap="xsmall"):
        st.caption(f"Words that do not count in this ask's ranking ({len(ask.topics_off)} off)")
        for place, words in enumerate(switches.topics_off(workspace, ask)):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.text(", ".join(words), width="stretch")
                back_on = partial(switched, words=pd.Series(words, ask.topics_off[place]), on=True)
                st.button("Switch back on", f"topic-off-{place}", on_click=act(asks.revise, ask, back_on))


def page() -> None:
    workspace, ask = state.workspace(), state.ask()
    titles = sources_of(workspace.signals())
    source = titles[st.radio("Topics in", titles, horizontal=True, label_visibility="collapsed")] if titles else None
    if ask.topics_off:
        list_words_off(workspace, ask)
    topics = described(workspace, source, state.project().settings.current().topic_names) if source else []
    if not topics:
        st.info(
            "No clear topics stand out: there is little text here, or its words do not fall into themes. To see which "
            "skills, tags and answers matter, open **What counts** on the Volunteers or Experts page."
        )
        st.page_link(PEOPLE_PAGE, label="Add posts or bios", icon=":material/upload:")
        return
    if topics[0].leaning is None:
        st.caption("Once three volunteers are known, this page also shows which topics lean toward them.")
    else:
        leanings = np.array([topic.leaning for topic in topics])
        figure = charts.ratios(leanings, [topic.name for topic in topics], "Volunteers against the rest")
        charts.show(figure, "How far each topic leans toward your volunteers")
    hint = "Switching a topic off leaves out its words, but for general ones such as “volunteer”."
    if ask.job == Job.EXPERTS:
        hint = "To switch topics off, open an ask for volunteers."
    st.caption(f"Type over a name to change it. {hint}")
    for start in range(0, len(topics), COLUMNS):
        for column, topic in zip(st.columns(COLUMNS), topics[start : start + COLUMNS], strict=False):
            with column.container(border=True, height="stretch"):
                draw_topic(workspace, ask, topic)


if heading("What do these people talk about and follow?"):
    page()
