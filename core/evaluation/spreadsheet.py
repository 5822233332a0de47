"""What someone would do with a spreadsheet: sort or filter by one column, or by how lately or how often people came.

Each rule is picked with hindsight, as the best of its sort on the very people who are judged.
"""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from core.evaluation import metrics
from core.evaluation.answer import COLUMN, LATEST, OFTENEST
from core.pool.history import ATTENDED, GAVE, VOLUNTEERED
from core.signals import Signals
from core.signals.counts import binary
from core.signals.sources import OWN_COLUMNS
from core.volunteers.history.record import Record

_NOUNS = {VOLUNTEERED: "shift", ATTENDED: "event", GAVE: "gift"}


@dataclass(frozen=True, eq=False)
class Rule:
    """Everyone's score by one rule, and how to say what it does."""

    scores: np.ndarray
    words: str


def best_rules(signals: Signals, record: Record | None, yes: np.ndarray, judged: np.ndarray) -> dict[str, Rule]:
    """By name, the rules that this list allows."""
    if min(yes[judged].sum(), (~yes[judged]).sum()) == 0:
        return {}
    offers = {COLUMN: [*_sorted_by_column(signals), *_filtered(signals, yes, judged)]}
    if record:
        offers |= _sorted_by_history(record)
    best = {}
    for name, rules in offers.items():
        if telling := [rule for rule in rules if np.ptp(rule.scores[judged]) > 0]:
            best[name] = max(telling, key=lambda rule: metrics.auc(yes[judged], rule.scores[judged]))
    return best


def _sorted_by_column(signals: Signals) -> list[Rule]:
    """Each column of numbers or dates, either way up, with its blanks last."""
    form = signals.form
    headers = form.given.labels.str.rsplit(": ", n=1).str[0]
    columns = {f"“{name}”": cells.rank().fillna(0).to_numpy() for name, cells in signals.measures["background"].items()}
    for header in headers[form.ranked].unique():
        steps = (headers == header) & form.ranked
        columns[f"“{header}”"] = form.given.matrix @ (steps * steps.cumsum())
    rules = []
    for name, places in columns.items():
        rules.append(Rule(places, f"sorting by {name}, highest first"))
        rules.append(Rule(np.where(places > 0, places.max() + 1 - places, 0), f"sorting by {name}, lowest first"))
    return rules


def _filtered(signals: Signals, yes: np.ndarray, judged: np.ndarray) -> list[Rule]:
    """For the fixed answers, and for the words of each source of columns, the one that best marks out the yeses."""
    lead = (yes & judged) / (yes & judged).sum() - (~yes & judged) / (~yes & judged).sum()
    rules = []
    for counts in (signals.form.fixed_only().given, *(signals.sources[n] for n in OWN_COLUMNS if n in signals.sources)):
        if counts.matrix.nnz:
            held: sp.csr_array = binary(counts.matrix)
            best = int(np.argmax(lead @ held))
            rules.append(Rule(held[:, [best]].toarray()[:, 0], f"filtering on “{counts.labels[best]}”"))
    return rules


def _sorted_by_history(record: Record) -> dict[str, list[Rule]]:
    history = record.history
    latest, oftenest = [], []
    for strand, kind in enumerate(record.kinds):
        noun = _NOUNS.get(kind, f"row marked “{kind}”")
        rows = record.strand == strand
        last = np.zeros(history.people, history.day.dtype)
        np.maximum.at(last, history.person[rows], history.day[rows] - history.day.min(initial=0) + 1)
        latest.append(Rule(last, f"sorting by the last {noun}"))
        oftenest.append(Rule(np.bincount(history.person[rows], minlength=history.people), f"counting each {noun}"))
    return {LATEST: latest, OFTENEST: oftenest}
