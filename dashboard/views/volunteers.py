"""Whom should I ask to help?"""

import streamlit as st

st.title("Whom should I ask to help?")
