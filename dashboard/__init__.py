"""The Streamlit pages, and the widgets and charts that they share."""
