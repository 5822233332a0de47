"""Fit a method to a pool's labels, and say which rung the ranking stands on."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from core.errors import InputError
from core.learning import Labels
from core.pool import Pool
from core.progress import Progress, quiet
from core.ranking import Rung
from core.signals import Signals
from core.volunteers.default import TYPICAL_SCORE, fit_default
from core.volunteers.explain import Explainer
from core.volunteers.paper import PaperSettings, fit_paper
from core.volunteers.result import FACTORS, Fit
from core.wording import counted

_FEW_PEOPLE = 20
_NO_EVIDENCE = (
    "There is nothing to rank by: nobody who may be contacted has posts, links, a bio or a column such as "
    "skills or job title. Add such a file, or collect from Bluesky or Mastodon."
)


@dataclass(frozen=True)
class Settings:
    """What needs a new fit when it changes.

    Attributes:
        base_rate: The true share of people who would volunteer, between 0 and 1, if the labels' share is not it.
        hidden: Lemmas that must not count, from topics that the user switched off.
        paper: The choices within the paper's method, to use it in place of the default.
    """

    base_rate: float | None = None
    hidden: tuple[str, ...] = ()
    paper: PaperSettings | None = None


def fit_volunteers(pool: Pool, signals: Signals, settings: Settings, progress: Progress = quiet) -> Fit:
    """Learn from the pool's `volunteer` column, whatever it holds."""
    if settings.base_rate is not None and not 0 < settings.base_rate < 1:
        raise InputError(f"The base rate is {settings.base_rate:g}. Give a share between 0 and 1, such as 0.04 for 4%.")
    labels = Labels.of(pool.people, signals.has_evidence)
    if not labels.usable.any() and not settings.paper:
        return _all_alike(labels, signals)
    progress("Weighing the evidence")
    if settings.paper:
        fit = fit_paper(pool, signals, settings.paper, settings.base_rate, frozenset(settings.hidden), progress)
    else:
        fit = fit_default(signals, labels, settings.base_rate, frozenset(settings.hidden))
    return replace(fit, notes=(*_notes(fit.labels, calibrated=not settings.paper), *fit.notes))


def _all_alike(labels: Labels, signals: Signals) -> Fit:
    """With no evidence on anybody, a list can still be worked through: everyone gets the same score."""
    user = pd.DataFrame({"baseline": TYPICAL_SCORE} | dict.fromkeys(list(FACTORS)[:3], 0.0), signals.ids)
    explain = Explainer([], np.zeros((len(user), 0)), np.zeros((len(user), 0)))
    everyone = replace(labels, usable=~labels.left_out)
    return Fit(everyone, user, explain, pd.DataFrame(index=signals.ids), notes=(_NO_EVIDENCE,))


def _notes(labels: Labels, calibrated: bool) -> list[str]:
    """The first note names the rung."""
    yes, no = ((mask & labels.usable).sum() for mask in (labels.yes, labels.no))
    volunteers = counted(yes, "known volunteer")
    if labels.rung == Rung.FULL:
        meaning = " A score is the estimated chance of a yes." * calibrated
        notes = [f"Learned from {volunteers} and {no:,} marked no.{meaning}"]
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
