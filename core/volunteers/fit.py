"""Fit a method to a pool's labels, and say which rung the ranking stands on."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from core.errors import InputError
from core.learning import Labels
from core.pool import FACTORS, Pool
from core.progress import Progress, quiet
from core.ranking import Rung
from core.signals import Signals
from core.volunteers.default import TYPICAL_SCORE, fit_default
from core.volunteers.explain import Explainer
from core.volunteers.history.facts import doing
from core.volunteers.history.forecast import USUAL_DAYS, can_forecast, fit_forecast
from core.volunteers.history.record import ANY_SHIFT, GOAL, Goal, Record
from core.volunteers.paper import PaperSettings, fit_paper
from core.volunteers.result import Basis, Fit
from core.wording import counted

_FEW_PEOPLE = 20
_SHORT_HISTORY = (
    "There is too little history yet to work out anyone's chance of {}, so those who have done so often and lately "
    "simply get a head start."
)
_NO_EVIDENCE = (
    "There is nothing to rank by: nobody who may be contacted has history, posts, links, a bio or a column such as "
    "skills or job title. Add such a file, or collect from Bluesky or Mastodon."
)


@dataclass(frozen=True)
class Settings:
    """What needs a new fit when it changes.

    Attributes:
        base_rate: The true share of people who would volunteer, between 0 and 1, if the labels' share is not it.
        hidden: Lemmas that must not count, from topics that the user switched off.
        paper: The choices within the paper's method, to use it in place of the default.
        goal: With history, what counts as a yes, and `days` how soon it must come.
        head_start: With a short history, whether people's own shifts count. Only without them can it be tested.
    """

    base_rate: float | None = None
    hidden: tuple[str, ...] = ()
    paper: PaperSettings | None = None
    goal: Goal = ANY_SHIFT
    days: int = USUAL_DAYS
    head_start: bool = True


def fit_volunteers(pool: Pool, signals: Signals, settings: Settings, progress: Progress = quiet) -> Fit:
    """Learn from the signals' history if there is enough of it, and else from the pool's `volunteer` column."""
    if settings.base_rate is not None and not 0 < settings.base_rate < 1:
        raise InputError(f"The base rate is {settings.base_rate:g}. Give a share between 0 and 1, such as 0.04 for 4%.")
    progress("Weighing the evidence")
    hidden = frozenset(settings.hidden)
    record = Record.of(signals.history, settings.goal, settings.days) if signals.history else None
    if record and can_forecast(record, pool.barred) and not settings.paper:
        return fit_forecast(signals, record, pool.barred, hidden)
    if record and (record.strand == GOAL).any():
        return _from_short_history(pool, signals, settings, record, progress)
    labels = Labels.of(pool.people, signals.has_evidence)
    if settings.paper:
        fit = fit_paper(pool, signals, settings.paper, settings.base_rate, hidden, progress)
    elif labels.usable.any():
        fit = fit_default(signals, labels, settings.base_rate, hidden, record)
    else:
        return _all_alike(labels, signals)
    return replace(fit, notes=(*_notes(fit.labels, calibrated=not settings.paper), *fit.notes))


def _from_short_history(pool: Pool, signals: Signals, settings: Settings, record: Record, progress: Progress) -> Fit:
    """The history gives the labels, and everyone is a candidate."""
    pool, hidden = _labelled_by(record, pool), frozenset(settings.hidden)
    if settings.paper:
        fit = fit_paper(pool, signals, settings.paper, settings.base_rate, hidden, progress)
        notes = [*_notes(fit.labels, calibrated=False), *fit.notes]
    else:
        labels = Labels.of(pool.people, np.ones(len(pool.people), bool))
        fit = fit_default(signals, labels, settings.base_rate, hidden, record, settings.head_start)
        notes = ["A score gives an order; it is not a probability.", _SHORT_HISTORY.format(doing(settings.goal))]
    return replace(fit, notes=tuple(notes), basis=Basis.SHORT_HISTORY)


def _labelled_by(record: Record, pool: Pool) -> Pool:
    """Whoever has done it is a yes. The list's own labels speak only of volunteering at large."""
    labels = pool.people["volunteer"].where(np.full(len(pool.people), record.goal == ANY_SHIFT))
    return pool.labelled(volunteer=labels.mask(record.reached(-np.inf, np.inf), "yes"))


def _all_alike(labels: Labels, signals: Signals) -> Fit:
    """With no evidence on anybody, a list can still be worked through: everyone gets the same score."""
    user = pd.DataFrame({"baseline": TYPICAL_SCORE} | dict.fromkeys(FACTORS, 0.0), signals.ids)
    explain = Explainer([], np.zeros((len(user), 0)), np.zeros((len(user), 0)))
    everyone = replace(labels, usable=~labels.left_out)
    return Fit(everyone, user, explain, pd.DataFrame(index=signals.ids), notes=(_NO_EVIDENCE,))


def _notes(labels: Labels, calibrated: bool) -> list[str]:
    """The first note names the rung."""
    yes, no = ((mask & labels.usable).sum() for mask in (labels.yes, labels.no))
    volunteers = counted(yes, "known volunteer")
    if labels.rung == Rung.FULL:
        notes = [f"Learned from {volunteers} and {no:,} marked no."]
        if calibrated:
            notes[0] += " With the usual settings, a score is the estimated chance of a yes."
    elif labels.rung == Rung.FEW:
        notes = [f"Learned from {volunteers}. A score says how like them someone is; it is not a probability."]
    else:
        notes = [
            "With no labels to learn from, people are ranked by general signs of civic involvement. "
            "Name a cause to do better."
        ]
        if yes:
            notes.append("Everyone with evidence is a known volunteer, so there is nobody to compare them with.")
        elif labels.yes.any():
            notes.append("Nothing is known about your volunteers but that they volunteer, so they teach nothing yet.")
    if labels.usable.sum() < _FEW_PEOPLE:
        notes.append("With so few people, take the order as a rough guide.")
    return notes
