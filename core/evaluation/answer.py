"""The first answer: how many known people the top of the ranking holds, beside simple rules."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from core.evaluation import metrics
from core.evaluation.findings import Finding
from core.signals import Signals
from core.signals.sources import Kind, of_kind

MODEL, CHANCE, ACTIVITY, KEYWORDS = "This ranking", "At random", "The most active", "By keywords"
COLUMN, LATEST, OFTENEST = "By the best single column", "Latest first", "Most often first"
EXACT = "If scores were exact"
ENOUGH = 10  # known people, and others, before a verdict is given
_RULES = {
    CHANCE: "asking at random",
    ACTIVITY: "asking the most active",
    KEYWORDS: "searching for keywords",
    COLUMN: "going by the best single column",
    LATEST: "asking the latest first",
    OFTENEST: "asking those who came most often",
}
_ONE_SIDED_Z = 1.645
_PEOPLE_A_BIN, _MOST_BINS = 25, 10


@dataclass(frozen=True, eq=False)
class Question:
    """Volunteering, or one field: who is known for it, and each way's scores, over the people who can be judged."""

    name: str
    yes: np.ndarray
    scores: dict[str, np.ndarray]

    @classmethod
    def of(
        cls, name: str, yes: np.ndarray, judged: np.ndarray, scores: np.ndarray, rules: dict[str, np.ndarray]
    ) -> "Question":
        ways = {MODEL: scores, **rules, CHANCE: np.zeros(len(yes))}
        return cls(name, yes[judged], {way: values[judged] for way, values in ways.items()})


def activity(signals: Signals) -> dict[str, np.ndarray]:
    """The rule of most posts or, in a pool without posts, most links. Empty if there are neither."""
    counts = np.bincount(signals.author, minlength=len(signals.ids))
    if not counts.any():
        counts = np.sum([np.diff(held.matrix.indptr) for held in signals.held.values()], axis=0)
    return {ACTIVITY: counts} if counts.any() else {}


def keywords(signals: Signals, lemmas: Collection[str]) -> dict[str, np.ndarray]:
    """The rule of using these words most often, in posts, bio or the user's columns."""
    uses = np.zeros(len(signals.ids))
    for name in of_kind(Kind.POSTS, Kind.BIO, Kind.COLUMNS).keys() & signals.sources.keys():
        wanted = signals.sources[name].terms.isin(list(lemmas)).astype(np.float32)
        if wanted.any():
            uses += signals.sources[name].matrix @ wanted + signals.sensitive[name].matrix @ wanted
    return {KEYWORDS: uses}


@dataclass(frozen=True, eq=False)
class Answer:
    """Scores made without each person's own label. With several fields, counts are sums and measures are means.

    Attributes:
        noun: "volunteers" or "experts".
        calibrated: Whether a score claims to be a probability.
        notes: What the reader should know of who was judged.
        supposed: How many people the headline supposes asked, if not the usual number.
        when: For a test forward in time, the day of the ranking and how long people then had, in words.
    """

    questions: list[Question]
    noun: str
    calibrated: bool = False
    notes: tuple[str, ...] = ()
    supposed: int | None = None
    when: tuple[str, str] | None = None

    @cached_property
    def measurable(self) -> list[Question]:
        return [each for each in self.questions if min(each.yes.sum(), (~each.yes).sum()) >= 2]

    @property
    def people(self) -> int:
        return max((len(each.yes) for each in self.measurable), default=0)

    def top(self, wanted: int | None = None) -> int:
        """How many to suppose asked: unless `wanted` says, about a fifth, up to 100 volunteers or 10 experts."""
        usual = np.clip(self.people // 50 * 10, min(5, self.people // 2), 100 if self.noun == "volunteers" else 10)
        return int(min(wanted or self.supposed or usual, self.people))

    def auc(self, way: str = MODEL) -> float:
        return float(np.mean([metrics.auc(each.yes, each.scores[way]) for each in self.measurable]))

    def average_precision(self, way: str = MODEL) -> float:
        return float(np.mean([metrics.average_precision(each.yes, each.scores[way]) for each in self.measurable]))

    def doubt(self) -> str | None:
        """Why the ranking should not be trusted over a simple rule, if it should not."""
        questions = self.measurable
        known = sum(each.yes.sum() for each in self.questions)
        if self.questions and not any(len(each.yes) for each in self.questions):
            return "This ask can select nobody who could be judged, so there is no telling whether it ranks well."
        if known >= ENOUGH and sum((~each.yes).sum() for each in self.questions) < ENOUGH:
            return f"Nearly everyone is one of {self._whom}, so there are too few others to test against."
        if self.when and known < ENOUGH:
            came = f"Of those whom it could have picked on {self.when[0]}, {known or 'none'} came"
            return f"Too few people came lately to test this ranking. {came}, and a test takes {ENOUGH}."
        if sum(each.yes.sum() for each in questions) < ENOUGH:
            have = f"there {'is' if known == 1 else 'are'} {known or 'none'}"
            need = f"it takes {ENOUGH} known {self.noun} whom it could select, and {have}"
            return f"There are too few known people to tell whether this ranking is any good: {need}."
        aucs = {way: self.auc(way) for way in questions[0].scores}
        for rule in sorted(aucs.keys() - {MODEL}, key=lambda rule: (-aucs[rule], rule)):
            if aucs[MODEL] - aucs[rule] <= _ONE_SIDED_Z * self._error(rule):
                verdict = "no better" if aucs[MODEL] <= aucs[rule] else "not clearly better"
                said = f"this ranking is {verdict} than {_RULES[rule]}"
                if self._leads[rule] > 0:
                    return f"Over your whole list, {said}, though its top {self.top():,} reached more."
                return f"On your own list, {said}."
        lead, rule = self._lead()
        if lead <= 0 and (self._leads[CHANCE] <= 0 or -lead > self._reach_error(self.top())):
            return self._only_overall(lead, rule)
        return None

    def verdict(self) -> str:
        """It never claims more than `sentence` shows for the number supposed asked."""
        if doubt := self.doubt():
            return doubt
        lead, rule = self._lead()
        if lead <= 0:
            return self._only_overall(lead, rule)
        return "Over your whole list, this ranking beats each simple rule by more than luck."

    def sentence(self, top: int) -> str:
        known = self._known
        found = self._reached(top)
        error = self._reach_error(top)
        low = max(found[MODEL] - error, 0)
        high = min(found[MODEL] + error, known, top * len(self.measurable))
        where = f" in each of {len(self.measurable)} fields" if len(self.measurable) > 1 else ""
        rivals = f"Asking at random would have reached {found[CHANCE]:,.0f}"
        if len(rules := found.drop([MODEL, CHANCE])):
            rivals += f", and the best simple rule ({rules.idxmax().lower()}) {rules.max():,.0f}"
        whom = f"your {known:,} known {self.noun}"
        if self.when:
            where, whom = f" on {self.when[0]}", f"the {known:,} who came within {self.when[1]}"
        return (
            f"Asking the top {top:,}{where} would have reached {found[MODEL]:,.0f} of {whom} "
            f"(likely between {low:,.0f} and {high:,.0f}). {rivals}."
        )

    def gain(self, top: int) -> Finding:
        """The gain curve, and each way's figures."""
        found = self._reached(top)
        error = metrics.Z * self._error(CHANCE)
        table = pd.DataFrame({f"Reached in the top {top:,}": found.round().astype(int)}).rename_axis("Whom to ask")
        table["ROC AUC"] = table.index.map(self.auc)
        table["Average precision"] = table.index.map(self.average_precision)
        text = (
            f"ROC AUC is how often one of {self._whom} is ranked above someone else: 0.5 is luck and 1 is "
            f"perfect. For this ranking it is likely between {max(self.auc() - error, 0):.2f} and "
            f"{min(self.auc() + error, 1):.2f}."
        )
        lines = self._gain(np.unique(np.linspace(0, self.people, 101).round().astype(int))) / self._known
        return Finding(
            "Against simple rules",
            " ".join([text, *self.notes]),
            table,
            lines,
            f"{self._whom.removeprefix('your ').capitalize()} reached",
        )

    def fields(self) -> Finding:
        """Each field's own figures."""
        alone = {each.name: Answer([each], self.noun) for each in self.measurable}
        rows = {name: (one._known, one.auc(), one.average_precision()) for name, one in alone.items()}
        table = pd.DataFrame.from_dict(rows, "index", columns=["Known", "ROC AUC", "Average precision"])
        return Finding(
            "Field by field", "A field with few known experts has rough figures.", table.rename_axis("Field")
        )

    def calibration(self) -> Finding:
        """The reliability plot, on bands of equally many people."""
        yes = np.concatenate([each.yes for each in self.measurable])
        scores = pd.Series(np.concatenate([each.scores[MODEL] for each in self.measurable]))
        bands = int(np.clip(len(yes) // _PEOPLE_A_BIN, 2, _MOST_BINS))
        band = (scores.rank(method="min") - 1) * bands // len(yes)
        means = pd.DataFrame({"Score": scores, "Your list": yes}).groupby(band).mean()
        lines = means.set_index("Score")
        text = "Scores here give an order and are not chances, so the line should rise but need not match the score."
        if self.calibrated:
            lines[EXACT] = lines.index
            miss = np.average((means["Your list"] - means["Score"]).abs(), weights=band.value_counts().sort_index())
            text = (
                "A score is meant as a chance: of people who score 0.3, about 30% should say yes. In bands of like "
                f"scores, the true share is off by {miss * 100:.0f} in 100 on average."
            )
        axis = "Share who came" if self.when else f"Share who are known {self.noun}"
        return Finding("Do scores mean what they say?", text, lines=lines, axis=axis)

    def findings(self, top: int) -> list[Finding]:
        if not self.measurable:
            return []
        return [self.gain(top), self.calibration(), *([self.fields()] if self.noun == "experts" else [])]

    @property
    def _whom(self) -> str:
        return "those who came" if self.when else f"your known {self.noun}"

    @property
    def _known(self) -> int:
        return int(sum(each.yes.sum() for each in self.measurable))

    def _lead(self) -> tuple[int, str]:
        """The least of the leads, and over which rule."""
        return min((lead, rule) for rule, lead in self._leads.items())

    @cached_property
    def _leads(self) -> dict[str, int]:
        """How many more people the top reaches than each rule, in the headline's whole numbers."""
        found = self._reached(self.top()).round()
        return (found[MODEL] - found.drop(MODEL)).astype(int).to_dict()

    def _only_overall(self, lead: int, rule: str) -> str:
        return (
            f"This ranking orders your whole list better than the simple rules, but in the top {self.top():,} "
            f"{_RULES[rule]} did {'better' if lead else 'as well'}."
        )

    def _reach_error(self, top: int) -> float:
        variances = (metrics.reached_variance(each.yes, each.scores[MODEL], top) for each in self.measurable)
        return metrics.Z * np.sqrt(sum(variances))

    def _reached(self, top: int) -> pd.Series:
        """How many known people each way reaches."""
        return self._gain(np.array([top])).iloc[0]

    def _gain(self, asked: np.ndarray) -> pd.DataFrame:
        questions = self.measurable
        found = {
            way: sum(metrics.reached(each.yes, each.scores[way], asked) for each in questions)
            for way in questions[0].scores
        }
        return pd.DataFrame(found, pd.Index(asked, name="People asked"))

    def _error(self, rule: str) -> float:
        variances = [metrics.auc_variance(each.yes, each.scores[MODEL], each.scores[rule]) for each in self.measurable]
        return float(np.sqrt(sum(variances)) / len(variances))
