"""A fictional town to try the product on. This folder is itself a pool."""

from pathlib import Path

FOLDER = Path(__file__).parent
HISTORY = FOLDER / "history"  # kept apart, so that the town can be ranked with it and without
