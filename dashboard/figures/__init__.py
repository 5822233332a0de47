"""Charts, and the report. They take data and decide nothing."""
