"""The entry script: navigation only."""

from pathlib import Path

import streamlit as st

from core.errors import InputError
from dashboard import server, warmup
from dashboard.frame.text import show_error

HERE = Path(__file__).parent
PAGES = {
    "people": "group",
    "volunteers": "volunteer_activism",
    "experts": "school",
    "topics": "forum",
    "outreach": "mail",
    "accuracy": "fact_check",
}

server.stay_offline()
st.set_page_config("Who to Ask", HERE / "icon.svg", layout="wide", initial_sidebar_state=250)
st.html(HERE / "style.css")
page = st.navigation(
    [
        st.Page(HERE / f"views/{name}.py", title=name.title(), icon=f":material/{icon}:", default=name == "volunteers")
        for name, icon in PAGES.items()
    ]
)
try:
    server.refuse_strangers()
    warmup.load()
    from dashboard.frame import asks, projects, state
    from dashboard.people import collect

    state.begin(page.title.lower())
    with st.sidebar:
        asks.show()
        projects.show()
    collect.follow(on_people_page=page.title == "People")
    page.run()
except InputError as error:
    show_error(error)
