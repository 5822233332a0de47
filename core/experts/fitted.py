"""What every learner hands back for a topic."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd


class Fitted(NamedTuple):
    """A linear score, in units where 1 is a clear step up. Anyone whose label was learned from is scored out-of-fold.

    Attributes:
        parts: People by the sources of the signals.
        intercept: What each person's score holds besides their parts.
        explain: Given rows, what is behind their parts, as `itemise`. What is left over is the source's usual level.
        notes: What the user should know.
    """

    parts: np.ndarray
    intercept: np.ndarray
    explain: Callable[[np.ndarray], pd.DataFrame]
    notes: tuple[str, ...] = ()
