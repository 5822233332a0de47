"""The single pass over text and links. Slow, done once, and blind to labels."""

from core.signals.build import Signals, build_signals
from core.signals.counts import Counts
from core.signals.sources import SOURCES

__all__ = ["SOURCES", "Counts", "Signals", "build_signals"]
