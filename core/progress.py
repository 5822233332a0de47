"""How long work tells the user what it is doing."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

Progress = Callable[[str], object]
Reporter = Callable[[], AbstractContextManager[Progress]]
"""Opens a `Progress` for one piece of work, and clears it away afterwards."""


class Step(str):
    """A step of long work that also knows what `share` of it is done, from 0 to 1."""

    share: float

    def __new__(cls, text: str, share: float) -> "Step":
        step = super().__new__(cls, text)
        step.share = share
        return step


def quiet(_step: str) -> None:
    """The `Progress` of a caller who does not want to know."""


def reporting_to(progress: Progress) -> Reporter:
    """The `Reporter` of a caller who has nothing to clear away."""
    return lambda: nullcontext(progress)
