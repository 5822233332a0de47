"""Everyone's chance of volunteering in the coming days, learned by stepping back through the list's own history.

From each of many earlier days, people are described by the rows before it, and the rows after it say who came.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from core.learning import Labels, Prior, fit_logistic
from core.pool.history import ACTIVE_DAYS, JOINED
from core.signals import Signals
from core.signals.counts import inverse
from core.signals.history import date_of
from core.volunteers.blend import in_score_units, rate_of
from core.volunteers.circles import TOGETHER, Circles
from core.volunteers.clues import per_spread
from core.volunteers.default import Blend, supported_alpha
from core.volunteers.history.facts import doing
from core.volunteers.history.record import GOAL, HEARD_FROM, Record
from core.volunteers.result import Basis, Fit
from core.wording import counted, day_in_words

USUAL_DAYS = 90
FEWEST_CAME, FEWEST_STAYED_AWAY = 8, 8  # different people, to learn from
_STEP, _MOST_STEPS, _RUN_UP = 30, 24, 14  # days between starting points; their number; days of rows before the first
_HALF_LIFE = 180  # days, of a starting point's weight
_MOST_ALIKE = 2000  # people of one group and outcome from the latest starting point; past that, a sample serves
_STIFFNESS, _LOOSE = 2, 0.05  # how firmly a weight is held to what is believed of it; the same for an intercept
_SHEET = Prior(0.5, 5, lowest=0)
_CIRCLES = Prior(0.5, 2, lowest=0)
_CIRCLE_STEPS, _CIRCLE_DAYS = 3, 365  # the latest starting points, and how far back occasions count


@dataclass(frozen=True, eq=False)
class _Cases:
    """People as they were on earlier days, a row each time: who, on which day, their record, and if they came."""

    person: np.ndarray
    day: np.ndarray
    x: np.ndarray
    came: np.ndarray
    weights: np.ndarray


@dataclass(frozen=True, eq=False)
class _Model:
    """Log-odds from a record. Those who have come before and those who have not get a regression each.

    Attributes:
        returners, newcomers: A weight for each column of the record, and then the intercept.
        stranger: The log-odds of someone with no rows at all.
        sheet: For those who have not come before, the weight on how like a volunteer the sheet makes them look.
    """

    returners: np.ndarray
    newcomers: np.ndarray
    stranger: float
    sheet: float

    @classmethod
    def of(cls, record: Record, cases: _Cases, likeness: np.ndarray) -> "_Model":
        has_come, is_stranger = _groups(cases.x)
        lowest = np.where(record.can_count_against, -np.inf, 0)
        beliefs = [Prior(centre, _STIFFNESS, least) for centre, least in zip(record.beliefs, lowest, strict=True)]

        def fitted(among: np.ndarray, x: np.ndarray, priors: list[Prior]) -> np.ndarray:
            came, weights = cases.came[among], cases.weights[among]
            usual = Prior(logit(rate_of(cases.came, cases.weights)), _LOOSE)
            return fit_logistic(x[among], came, weights, [*priors, usual])

        returners = fitted(has_come, cases.x, beliefs)
        more = np.column_stack([cases.x, likeness[cases.person], is_stranger])
        *weights, sheet, strange, intercept = fitted(~has_come, more, [*beliefs, _SHEET, Prior(0, _LOOSE)])
        stranger = min(intercept + strange, _when_long_silent(record, cases))
        return cls(returners, np.array([*weights, intercept]), stranger, sheet)

    def log_odds(self, x: np.ndarray, likeness: np.ndarray) -> np.ndarray:
        has_come, is_stranger = _groups(x)
        returning, starting = (x @ weights[:-1] + weights[-1] for weights in (self.returners, self.newcomers))
        return np.where(has_come, returning, np.where(is_stranger, self.stranger, starting) + self.sheet * likeness)

    def strands(self, record: Record, x: np.ndarray) -> np.ndarray:
        """People by strands: what each adds to a stranger's log-odds.

        What comes of having any rows at all goes to the goal or, failing that, to the latest strand.
        """
        has_come, _ = _groups(x)
        strands = record.by_strand(x * np.where(has_come[:, None], self.returners[:-1], self.newcomers[:-1]))
        rest = self.log_odds(x, np.zeros(len(x))) - self.stranger - strands.sum(axis=1)
        latest = (x[:, record.columns["measure"] == "lately"] + x[:, record.columns["measure"] == "any"]).argmax(axis=1)
        strands[np.arange(len(x)), np.where(has_come, GOAL, latest)] += rest
        return strands


def starting_points(record: Record) -> list[int]:
    """The days to step back to, the latest first. If the goal's rows stop long ago, so does the stepping."""
    days = record.history.day[record.strand == GOAL]
    if not len(days):
        return []
    end = record.history.end
    if end - days[-1] > record.days:
        end = days[-1] + 1
    return list(range(end - record.days, days[0] + _RUN_UP, -_STEP))[:_MOST_STEPS]


def can_forecast(record: Record, left_out: np.ndarray) -> bool:
    """Whether enough people who were already known came after the starting points, and enough did not."""
    history = record.history
    came, stayed_away = np.zeros((2, history.people), bool)
    for day in starting_points(record):
        known = history.who(history.day < day) & ~left_out
        reached = record.reached(day, day + record.days)
        came |= known & reached
        stayed_away |= known & ~reached
        if came.sum() >= FEWEST_CAME and stayed_away.sum() >= FEWEST_STAYED_AWAY:
            return True
    return False


def fit_forecast(signals: Signals, record: Record, left_out: np.ndarray, hidden: frozenset[str]) -> Fit:
    """The baseline is the chance of someone of whom nothing is known."""
    x = record.on(record.history.end)
    has_come, _ = _groups(x)
    sheet = _likeness_to(has_come, signals, left_out, hidden)
    likeness = sheet.terms.sum(axis=1)
    cases = _step_back(record, left_out)
    model = _Model.of(record, cases, likeness)
    sheet = replace(sheet, terms=sheet.terms * model.sheet * ~has_come[:, None])
    user, explain = sheet.with_strands(record, model.strands(record, x)).in_factors(
        model.stranger, signals.ids, record.goal
    )

    labels = Labels(has_come & ~left_out, ~has_come & ~left_out, left_out, ~left_out, complete=True)
    fit = Fit(labels, user, explain, pd.DataFrame(index=signals.ids), notes=_notes(record), basis=Basis.HISTORY)
    return _with_circles(
        fit, Circles.of(signals), record, cases, expit(model.log_odds(cases.x, likeness[cases.person]))
    )


def _groups(x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Who has come before, and who has no rows at all."""
    return x[:, GOAL] > 0, ~np.asarray(x.any(axis=1))


def _likeness_to(has_come: np.ndarray, signals: Signals, left_out: np.ndarray, hidden: frozenset[str]) -> Blend:
    """What all but history says of who has come. A sheet's totals and dates are as of its export, so they know how
    things turned out, and are left out."""
    timeless = replace(signals, form=signals.form.fixed_only(), history=None)
    labels = Labels(has_come & ~left_out, ~has_come & ~left_out, left_out, ~left_out)
    return Blend.of(timeless, labels, hidden)


def _step_back(record: Record, left_out: np.ndarray) -> _Cases:
    history, days = record.history, starting_points(record)
    random = np.random.default_rng(0)
    overlap = max(record.days / _STEP, 1)  # how many starting points see one shift
    batches = []
    for day in days:
        x, came = record.on(day), record.reached(day, day + record.days)
        worth = 0.5 ** ((days[0] - day) / _HALF_LIFE)
        has_come, is_stranger = _groups(x)
        joined_later = is_stranger & history.who(history.of_kind(JOINED) & (history.day >= day))
        group = np.where(left_out | joined_later, -1, 4 * came + 2 * has_come + is_stranger)
        for number in np.unique(group[group >= 0]):
            members = np.flatnonzero(group == number)
            some = random.permutation(members)[: int(_MOST_ALIKE * worth)]
            weight = worth / overlap * len(members) / len(some)
            batches.append((some, np.full(len(some), day), x[some], came[some], np.full(len(some), weight)))
    return _Cases(*map(np.concatenate, zip(*batches, strict=True)))


def _when_long_silent(record: Record, cases: _Cases) -> float:
    """The log-odds that one of the quietest quarter of people came. No stranger is given more.

    People are often on a list only because they came, which makes those with no rows yet look keener than they are.
    """
    _, is_stranger = _groups(cases.x)
    heard_from = cases.x[:, record.columns["measure"] == HEARD_FROM][:, 0]
    weights = cases.weights * ~is_stranger
    silent = np.quantile(heard_from, 0.25, weights=weights, method="inverted_cdf")
    return logit(rate_of(cases.came, weights * (heard_from <= silent)))


def _with_circles(fit: Fit, online: Circles, record: Record, cases: _Cases, p_user: np.ndarray) -> Fit:
    """Add P_net: the chance of coming, from how much of someone's circles had lately come."""
    pulls = _pulls(online, record, record.history.end)
    if pulls.columns.empty:
        return fit
    total = pulls.to_numpy().sum(axis=1, keepdims=True)
    scale = per_spread(total)
    days = starting_points(record)[:_CIRCLE_STEPS]
    then = np.zeros((len(cases.day), 1))
    for day in days:
        here = cases.day == day
        then[here, 0] = _pulls(online, record, day).to_numpy().sum(axis=1)[cases.person[here]]
    latest = (cases.day >= days[-1]) & ~_groups(cases.x)[1]
    value, came, weights = np.arcsinh(then[latest] * scale), cases.came[latest], cases.weights[latest]
    slope, intercept = fit_logistic(value, came, weights, [_CIRCLES, Prior(logit(rate_of(came, weights)), _LOOSE)])
    alpha = supported_alpha(p_user[latest], expit(intercept + slope * value[:, 0]), came, weights)
    net = in_score_units(pulls.to_numpy() * slope * np.arcsinh(total * scale) * inverse(total), intercept)
    return replace(
        fit, net=pd.DataFrame(net, fit.user.index, pulls.columns), net_baseline=expit(intercept), alpha=alpha
    )


def _pulls(online: Circles, record: Record, day: int) -> pd.DataFrame:
    """People by relations. One step of spreading, since a second would bring people's own shifts back to them."""
    history = record.history
    circles = online.with_occasions(history.only((history.day < day) & (history.day >= day - _CIRCLE_DAYS)), TOGETHER)
    if not circles.shared:
        return pd.DataFrame(index=range(history.people))
    active = record.reached(day - ACTIVE_DAYS, day)
    seeds = (active - active.mean()).astype(np.float32)[:, None]
    return pd.DataFrame(np.hstack(circles.spread(seeds, steps=1)), columns=list(circles.shared))


def _notes(record: Record) -> tuple[str, ...]:
    history, days = record.history, record.history.day[record.strand == GOAL]
    notes = [
        f"A score is the chance of {doing(record.goal)} in the {counted(record.days, 'day')} from "
        f"{day_in_words(history.date)}, learned from {counted(len(history.day), 'row')} of your own history."
    ]
    if history.end - days[-1] > record.days:
        last = day_in_words(date_of(days[-1]))
        notes.append(f"The last such row is of {last}. If there have been more since, add a newer export.")
    return tuple(notes)
