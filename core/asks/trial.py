"""A volunteer ask as it can be judged: with scores that could not know the answers, beside those answers."""

import datetime as dt
from dataclasses import dataclass, replace

from core.asks.ask import Ask, Method
from core.asks.shortlist import ShortList
from core.asks.workspace import Workspace
from core.learning import Labels
from core.pool.history import JOINED
from core.signals import Signals
from core.signals.history import date_of
from core.volunteers import Fit
from core.volunteers.clues import without_giveaways
from core.volunteers.history.forecast import starting_points
from core.volunteers.history.record import Record
from core.volunteers.result import Basis


@dataclass(frozen=True, eq=False)
class Trial:
    """With labels, that is the ask's own ranking. With history, it is the same ask as of an earlier date.

    Attributes:
        fit: Its `labels` are the answers.
        signals, record: What a simple rule may go by.
        date: The earlier date, if it is one.
    """

    short: ShortList
    fit: Fit
    signals: Signals
    record: Record | None
    date: dt.date | None = None


def trial(workspace: Workspace, ask: Ask) -> Trial:
    return workspace.quick("trial", workspace.shortlist(ask), lambda _: _trial(workspace, ask))


def _trial(workspace: Workspace, ask: Ask) -> Trial:
    basis, signals = workspace.fit(ask).basis, workspace.dated(ask)
    if signals.history is None:
        return Trial(workspace.shortlist(ask), workspace.fit(ask), signals, None)
    history = signals.history
    record = workspace.quick("record", (history, ask.goal, ask.days), lambda _: Record.of(history, ask.goal, ask.days))
    if basis == Basis.HISTORY:
        return _forward_in_time(workspace, ask, record)
    if basis == Basis.SHORT_HISTORY and ask.method == Method.DEFAULT:
        workspace = replace(workspace, aside="blind", head_start=False)
    fit = workspace.fit(ask)
    rest = workspace.quick("fair record", (record, fit.labels), lambda _: without_giveaways(record, fit.labels.yes))
    return Trial(workspace.shortlist(ask), fit, signals, rest)


def _forward_in_time(workspace: Workspace, ask: Ask, record: Record) -> Trial:
    """Rank as of the latest day whose outcome is known, and see who then came."""
    day = starting_points(record)[0]
    earlier, then = replace(workspace, aside="earlier"), replace(ask, as_of=date_of(day))
    fit, signals = earlier.fit(then), earlier.dated(then)

    def outcome(_: object) -> tuple[Labels, Signals, Record]:
        history = record.history
        before = record.only(history.day < day)
        joined_later = history.who(history.of_kind(JOINED)) & ~before.history.present
        came = record.reached(day, day + ask.days)
        labels = Labels(came, ~came, fit.labels.left_out, ~(fit.labels.left_out | joined_later), complete=True)
        return labels, replace(signals, form=signals.form.fixed_only()), before

    labels, timeless, before = earlier.quick("outcome", (record, signals, fit.labels), outcome)
    return Trial(earlier.shortlist(then), replace(fit, labels=labels), timeless, before, date_of(day))
