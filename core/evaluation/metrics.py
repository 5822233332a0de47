"""Measures of a ranking, with their uncertainty. People who tie are taken in no particular order."""

import numpy as np

Z = 1.96  # for 95% intervals


def placements(yes: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The share of the rest that each yes outranks, and of the yeses that outrank each other. Either's mean is AUC."""

    def beaten(ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
        theirs = np.sort(theirs)
        return (np.searchsorted(theirs, ours, "left") + np.searchsorted(theirs, ours, "right")) / 2 / len(theirs)

    return beaten(scores[yes], scores[~yes]), 1 - beaten(scores[~yes], scores[yes])


def auc(yes: np.ndarray, scores: np.ndarray) -> float:
    return float(placements(yes, scores)[0].mean())


def auc_variance(yes: np.ndarray, scores: np.ndarray, rival: np.ndarray) -> float:
    """DeLong's variance of the lead in AUC over a rival ranking of the same people."""
    pairs = zip(placements(yes, scores), placements(yes, rival), strict=True)
    return float(sum(np.var(ours - theirs, ddof=1) / len(ours) for ours, theirs in pairs))


def average_precision(yes: np.ndarray, scores: np.ndarray) -> float:
    asked, found = _steps(yes, scores)
    return float(np.diff(found) @ (found[1:] / asked[1:]) / found[-1])


def reached(yes: np.ndarray, scores: np.ndarray, asked: np.ndarray) -> np.ndarray:
    """How many yeses one expects among the first people, for each number asked."""
    return np.interp(asked, *_steps(yes, scores))


def reached_variance(yes: np.ndarray, scores: np.ndarray, asked: int) -> float:
    """The variance of `reached` with both totals fixed, from its two-by-two table (Cornfield's approximation)."""
    hits, asked = reached(yes, scores, np.array(asked)), min(asked, len(yes))
    cells = np.array([hits, asked - hits, yes.sum() - hits, len(yes) - asked - yes.sum() + hits])
    return float(1 / (1 / (cells + 0.5)).sum())


def measures(yes: np.ndarray, scores: np.ndarray, threshold: float) -> dict[str, float]:
    """The papers' four measures at a threshold, and ROC AUC."""
    chosen = scores >= threshold
    hits = (chosen & yes).sum()
    return {
        "Precision": hits / max(chosen.sum(), 1),
        "Recall": hits / yes.sum(),
        "F1": 2 * hits / (chosen.sum() + yes.sum()),
        "Accuracy": (chosen == yes).mean(),
        "ROC AUC": auc(yes, scores),
    }


def p_value(differences: np.ndarray, test_share: float) -> float:
    """A two-sided paired t-test over splits, widened as Nadeau and Bengio do because the splits share people."""
    from scipy.special import stdtr

    variance = differences.var(ddof=1) * (1 / len(differences) + test_share / (1 - test_share))
    return float(2 * stdtr(len(differences) - 1, -abs(differences.mean()) / np.sqrt(variance + 1e-18)))


def _steps(yes: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """People asked and yeses found, from nobody down to each distinct score."""
    _, tier = np.unique(-scores, return_inverse=True)
    return np.r_[0, np.bincount(tier).cumsum()], np.r_[0, np.bincount(tier, yes).cumsum()]
