"""A factor or source has one colour everywhere."""

from core.signals import SOURCES

TEAL = "#1B949C"
GREY = "#8A8F98"
# From Okabe and Ito's set and Tol's, which stay apart for colour-blind readers, on light and on dark.
ORANGE = "#E69F00"
BLUE = "#2C86C7"
GREEN = "#009E73"
PINK = "#CC79A7"
SKY = "#56B4E9"
RED = "#D55E00"
OLIVE = "#999933"
PURPLE = "#7B68C8"

COLOURS = {"demographics": ORANGE, "personal": BLUE, "activators": GREEN, "social_pressure": PINK}
COLOURS |= {f"from_{name}": source.colour for name, source in SOURCES.items()}
