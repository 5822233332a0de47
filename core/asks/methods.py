"""The methods that an ask can rank by: ours, and each paper's with its learners and baselines."""

from dataclasses import dataclass, replace

from core import experts
from core.asks.ask import Ask, Job, Method
from core.experts.settings import DEFAULT_ALPHA, DEFAULT_GAMMA, Weighting
from core.signals import SOURCES
from core.volunteers import FACTORS
from core.volunteers.paper.settings import LEARNERS

WEIGHTINGS: dict[Weighting, str] = {"tf": "TF", "binary": "Binary", "tfidf": "TF-IDF", "lda": "LDA topics"}
PENALTIES = {  # of Eq. 4, by field of an ask
    "alpha": "Penalty on related topics that differ (α)",
    "agreement": "Penalty on sources that disagree (γ)",
    "sparsity": "Penalty on each word used (β)",
}
OURS = "Ours"
_EXPERT_MODELS = {"joint": experts.PAPER, "trl": experts.TRL, "setrl": experts.SETRL, "svm": experts.SVM}


@dataclass(frozen=True)
class Choice:
    """One method. `takes` are the fields of an ask that it alone lets the user set."""

    title: str
    method: Method = Method.PAPER
    learner: str = ""
    takes: tuple[str, ...] = ()

    def on(self, ask: Ask) -> Ask:
        """The ask by this method. Sliders go back to the method's own, since each has its own scale."""
        fresh = replace(ask, alpha=None, agreement=None, sparsity=None, lowest_score=None)
        return replace(fresh, method=self.method, learner=self.learner)


CHOICES = {
    Job.VOLUNTEERS: (
        Choice(OURS, Method.DEFAULT),
        *(Choice(f"The paper's: {title}", learner=name) for name, title in LEARNERS.items()),
    ),
    Job.EXPERTS: (
        Choice(OURS, Method.DEFAULT),
        Choice(
            "The paper's joint model (Eq. 4)", learner="joint", takes=("weighting", "alpha", "agreement", "sparsity")
        ),
        Choice("Its baseline TRL (Eq. 1)", learner="trl", takes=("weighting", "alpha", "sparsity")),
        Choice("Its baseline SeTRL", learner="setrl", takes=("alpha", "sparsity")),
        Choice("Its baseline SVM", learner="svm", takes=("weighting",)),
    ),
}


def choice(ask: Ask) -> Choice:
    """An ask that names no learner has the paper's first."""
    of_method = [each for each in CHOICES[ask.job] if each.method == ask.method]
    return next((each for each in of_method if each.learner == ask.learner), of_method[0])


def expert_settings(ask: Ask) -> experts.Settings:
    if ask.method == Method.DEFAULT:
        return replace(experts.DEFAULT, alpha=ask.alpha, gamma=ask.agreement)
    chosen = choice(ask)
    settings = replace(_EXPERT_MODELS[chosen.learner], alpha=ask.alpha, gamma=ask.agreement, beta=ask.sparsity)
    return replace(settings, weighting=ask.weighting) if "weighting" in chosen.takes else settings


def expert_sliders(ask: Ask) -> tuple[float, float]:
    """α and γ, as our own method for experts has them."""
    alpha = DEFAULT_ALPHA if ask.alpha is None else ask.alpha
    gamma = DEFAULT_GAMMA if ask.agreement is None else ask.agreement
    return alpha, gamma


def part_title(part: str) -> str:
    """A column of `Ranking.parts` in words: a factor, or a source."""
    source = SOURCES.get(part.removeprefix("from_"))
    return source.title if source else FACTORS.get(part, part)


def paper_choices(ask: Ask) -> dict[str, str]:
    """What the user may set in the paper's model for experts, in words."""
    takes = choice(ask).takes
    said = {"Weighting": WEIGHTINGS[ask.weighting]} if "weighting" in takes else {}
    for field, title in PENALTIES.items():
        if field in takes:
            value = getattr(ask, field)
            said[title] = "By cross-validation" if value is None else f"{value:g}"
    return said
