"""What every learner hands back for a topic."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from core.signals.features import Evidence


class Fitted(NamedTuple):
    """A linear score, in units where 1 is a clear step up. Anyone whose label was learned from is scored out-of-fold.

    Attributes:
        parts: People by the sources of the signals.
        intercept: What each person's score holds besides their parts.
        evidence: Given rows, the terms behind those people's parts. What they leave over is the source's usual level.
        notes: What the user should know.
    """

    parts: np.ndarray
    intercept: np.ndarray
    evidence: Callable[[np.ndarray], list[Evidence]]
    notes: tuple[str, ...] = ()
