"""How long work tells the user what it is doing."""

from collections.abc import Callable

Progress = Callable[[str], object]


def quiet(_step: str) -> None:
    """The `Progress` of a caller who does not want to know."""
