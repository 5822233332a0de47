"""How often people said yes and turned up, by their rank."""

import pandas as pd
import streamlit as st

from core.asks import Ask, Decisions, outreach
from dashboard.figures import charts

_CHARTS = (
    ("Said yes, of those asked", "yes", "yes", "asked"),
    ("Turned up, of those who said yes", "turn_up", "turned_up", "yes"),
)


def show(ask: Ask, decisions: Decisions) -> None:
    st.subheader("What came of it", anchor=False)
    rates = outreach.rates(ask, decisions)
    if rates.empty:
        st.info("Once you mark people as contacted and record their answers, you will see how often they say yes.")
        return
    for column, (title, name, part, whole) in zip(st.columns(2, gap="large"), _CHARTS, strict=True):
        labels = [f"{tier}: {row[part]:.0f} of {row[whole]:.0f}" for tier, row in rates.iterrows()]
        shares = pd.DataFrame({figure: rates[f"{name}_{figure}"] for figure in ("rate", "low", "high")})
        with column:
            st.markdown(f"**{title}**")
            if part == "turned_up" and not rates[part].any():
                st.caption("This fills in once you mark somebody as Turned up.")
            else:
                charts.show(charts.intervals(shares, labels), f"{title}, by rank", name)
    advice = "" if outreach.RANDOM in rates.index else " To measure the ranking's gain, mix in a few random people."
    st.caption(
        "Ranks are those that people had when you first chose them. Each line shows where the true rate is likely "
        f"to lie (95% interval): where lines overlap a lot, it is too early to tell.{advice}"
    )
