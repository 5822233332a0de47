"""Every choice that the expert models leave open, and the methods that have names."""

from dataclasses import dataclass, replace
from typing import Literal

Weighting = Literal["binary", "tf", "tfidf", "lda", "sentiment"]
Learner = Literal["screened", "joint", "trl", "svm"]
DEFAULT_ALPHA, DEFAULT_GAMMA = 0.3, 0.0


@dataclass(frozen=True)
class Settings:
    """α, β and γ are those of Eq. 4 in Xu, Zhou and Lawless (2017).

    Left as None, they are chosen by cross-validation for "joint" and "trl", and are the defaults for "screened".

    Attributes:
        sources: Names from `SOURCES`, or None for all. Those that the pool lacks are passed over.
        learner: "screened" is the default model, "joint" is Eq. 4, "trl" is Eq. 1, and "svm" is a linear SVM.
        weighting: How counts become features. "sentiment" applies to posts and leaves the rest at "tf".
            The "screened" learner has its own weighting.
        topic_count: The number of LDA topics for each source, under the "lda" weighting.
        alpha: How much a topic borrows from related topics.
        beta: The L1 penalty. The "screened" learner has none.
        gamma: How much the sources are made to agree.
    """

    sources: tuple[str, ...] | None = None
    learner: Learner = "screened"
    weighting: Weighting = "tf"
    topic_count: int = 50
    alpha: float | None = None
    beta: float | None = None
    gamma: float | None = None


DEFAULT = Settings()
PAPER = Settings(("posts", "friends", "followers", "lists"), "joint")
TRL = replace(PAPER, learner="trl")
SETRL = replace(TRL, sources=("posts",), weighting="sentiment")
SVM = replace(PAPER, learner="svm")
