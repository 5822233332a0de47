"""The entry script: navigation only."""

from pathlib import Path

import streamlit as st

from core.errors import InputError
from dashboard import sidebar
from dashboard.text import show_error

VIEWS = Path(__file__).parent / "views"
PAGES = {
    "people": "group",
    "volunteers": "volunteer_activism",
    "experts": "school",
    "topics": "forum",
    "outreach": "mail",
    "accuracy": "fact_check",
}

st.set_page_config("Who to Ask", ":material/diversity_3:", layout="wide", initial_sidebar_state=240)
st.html(
    "<style>.stMainBlockContainer { padding: 1.5rem 3.5rem 3rem 2rem; } .stAppHeader { background: none; pointer-events: none; } .stAppHeader * { pointer-events: none; } .stAppHeader button { pointer-events: auto; }</style>"
)
page = st.navigation(
    [
        st.Page(VIEWS / f"{name}.py", title=name.title(), icon=f":material/{icon}:", default=name == "volunteers")
        for name, icon in PAGES.items()
        if (VIEWS / f"{name}.py").exists()
    ]
)
try:
    sidebar.show()
    page.run()
except InputError as error:
    show_error(error)
