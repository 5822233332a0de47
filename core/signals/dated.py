"""Signals as of a date: history is laid over the rest, which no date changes and which is slow to build."""

import datetime as dt
from dataclasses import replace

import pandas as pd

from core.pool.history import ATTENDED, GAVE, VOLUNTEERED
from core.signals.build import Signals
from core.signals.counts import binary, tally
from core.signals.fields import Field, Tells
from core.signals.history import History
from core.signals.sensitive import set_apart
from core.signals.tokens import content_words

# For each source: the kinds of row whose details make it, what to call one of them, and what it says of a person.
_NAMED = {
    "jobs": ((VOLUNTEERED,), "Shifts", Tells.EITHER),
    "events": ((ATTENDED, GAVE), "Took part in", Tells.CARES),
}


def as_of(signals: Signals, rows: pd.DataFrame, date: dt.date) -> Signals:
    """With the rows of a pool's history that come before the date. The names of jobs and events can be searched."""
    history = History.of(rows, date)
    if not len(history.day):
        return signals
    words = content_words(pd.Series(history.details, dtype="str"))
    sources, sensitive, fields = dict(signals.sources), dict(signals.sensitive), list(signals.fields)
    for name, (kinds, title, tells) in _NAMED.items():
        theirs = history.only(history.of_kind(*kinds) & (history.details != "")[history.detail])
        held = binary(tally(theirs.person, theirs.detail, (history.people, len(history.details))))
        if held.nnz:
            sources[name], sensitive[name] = set_apart(words.pooled(held))
            person, detail = held.nonzero()
            fields.append(Field(name, title, pd.Series(history.details[detail], person), tells, whole=True))
    return replace(signals, sources=sources, sensitive=sensitive, fields=tuple(fields), history=history)
