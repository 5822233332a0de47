"""Whether a note on somebody's answer asks that they be left alone."""

import re
from enum import Enum, auto

from core.asks.decisions import YES, Status
from core.pool.contact import EMAIL, PHONE
from core.readers.stop_words import spoken, stop_in, without_bounces


class Wish(Enum):
    NONE = auto()
    PREFERENCE = auto()
    STOP = auto()


def wish_in(note: str, status: Status | None) -> Wish:
    """Beside a yes or a later, "don't call, email" and "not until May" say how or when, and are no refusal."""
    words = without_bounces(spoken(note))  # which are nobody's wish
    channel = stop_in(words, anywhere=True, weak=False)
    if channel is None:
        return Wish.NONE
    is_partial = channel in (EMAIL, PHONE) or re.search(r"\b(until|till)\b", words)
    return Wish.PREFERENCE if is_partial and status in (*YES, Status.LATER) else Wish.STOP
