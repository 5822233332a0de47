"""Sections 4.4 and 7.3.1: the three learners, on the paper's scale of -1 for a no to 1 for a yes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from core.volunteers.paper.categories import CHOSEN, EMOTIONS, gain_ratios

BOOSTED_TREES, FOREST_TREES = 500, 100
_SVM_COSTS, _SVM_WIDTHS = (0.0625, 0.5, 4.0), (0.1, 0.5, 2.5)  # widths are divided by the number of features
_SVM_SEARCH_ROWS = 1500
_EDGE = 0.02


def standardised(table: pd.DataFrame) -> pd.DataFrame:
    """Z-scores, in which unknown is the mean. Trees do not mind the scale, and the SVM needs it."""
    return ((table - table.mean()) / table.std()).fillna(0).astype(np.float32)


def feature_columns(x: pd.DataFrame, yes: np.ndarray) -> np.ndarray:
    """The numbers of all columns but the word categories that are not among the five with the best gain ratio."""
    optional = np.flatnonzero([group == "Liwc" and name not in EMOTIONS for group, name in x.columns])
    ranked = optional[np.argsort(-gain_ratios(x.to_numpy()[:, optional], yes), kind="stable")]
    return np.setdiff1d(np.arange(x.shape[1]), ranked[CHOSEN:])


@dataclass(frozen=True, eq=False)
class Model:
    """A fitted learner, and the numbers of the feature columns that it reads."""

    estimator: Any
    columns: np.ndarray

    @classmethod
    def fit(cls, x: pd.DataFrame, yes: np.ndarray, weights: np.ndarray, learner: str) -> "Model":
        """Learn from the rows with weight, and from no other row's label. Yeses and noes count equally in all."""
        from threadpoolctl import threadpool_limits

        rows = weights > 0
        values, yes, weights = x.to_numpy()[rows], yes[rows], weights[rows]
        weights = weights * len(yes) / 2 / np.where(yes, weights[yes].sum(), weights[~yes].sum())
        columns = feature_columns(x[rows], yes)
        with threadpool_limits(1, "openmp"):  # on trees this small, threads mostly wait for one another
            return cls(_learn(learner, values[:, columns], 2.0 * yes - 1, weights), columns)

    def predict(self, x: pd.DataFrame) -> np.ndarray:
        return self._value(x.to_numpy()[:, self.columns])

    def shapley(self, x: pd.DataFrame) -> np.ndarray:
        """Rows by all features: what each adds to the prediction. Exact for trees; sampled, for the SVM."""
        import shap

        values, amounts = x.to_numpy(float)[:, self.columns], np.zeros(x.shape)
        if hasattr(self.estimator, "support_vectors_"):
            explainer = shap.PermutationExplainer(self._value, np.zeros((1, len(self.columns))), seed=0)
            amounts[:, self.columns] = explainer(values, max_evals=4 * len(self.columns) + 2, silent=True).values
        else:
            amounts[:, self.columns] = shap.TreeExplainer(self.estimator).shap_values(values, check_additivity=False)
        return amounts

    def _value(self, values: np.ndarray) -> np.ndarray:
        from sklearn.metrics.pairwise import rbf_kernel
        from threadpoolctl import threadpool_limits

        svm = self.estimator
        if hasattr(svm, "support_vectors_"):  # the decision function, many times faster than libsvm's
            return rbf_kernel(values, svm.support_vectors_, svm.gamma) @ svm.dual_coef_[0] + svm.intercept_[0]
        with threadpool_limits(1, "openmp"):
            return self.estimator.predict(values)


def as_score(values: np.ndarray, base_rate: float | None = None) -> np.ndarray:
    """From -1..1 to 0..1, then from even odds to the base rate. The edges bend in, since clipping would make ties."""
    half = (np.asarray(values, float) + 1) / 2
    inside = half.clip(_EDGE, 1 - _EDGE)
    over = half - inside
    score = inside + _EDGE * over / (_EDGE + np.abs(over))
    return score if base_rate is None else expit(logit(score) + logit(base_rate))


def _learn(learner: str, x: np.ndarray, sign: np.ndarray, weights: np.ndarray) -> Any:
    from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor
    from sklearn.model_selection import GridSearchCV, StratifiedKFold
    from sklearn.svm import SVC

    if learner == "boosting":
        trees = {"max_iter": BOOSTED_TREES, "max_depth": 3, "learning_rate": 0.1, "min_samples_leaf": 2, "max_bins": 63}
        uneven = weights if np.ptp(weights) else None  # binning by weight takes longer than growing the trees
        return HistGradientBoostingRegressor(**trees, early_stopping=False, random_state=0).fit(x, sign, uneven)
    if learner == "forest":
        forest = RandomForestRegressor(
            FOREST_TREES, max_features=min(50, x.shape[1]), min_samples_leaf=5, random_state=0
        )
        return forest.fit(x, sign, weights)
    random = np.random.default_rng(0)
    sides = (random.permutation(np.flatnonzero(sign == side))[: _SVM_SEARCH_ROWS // 2] for side in (-1, 1))
    rows = np.concatenate(list(sides))
    grid = {"C": _SVM_COSTS, "gamma": [width / x.shape[1] for width in _SVM_WIDTHS]}
    search = GridSearchCV(SVC(class_weight="balanced"), grid, scoring="roc_auc", cv=StratifiedKFold(3), refit=False)
    return SVC(**search.fit(x[rows], sign[rows]).best_params_).fit(x, sign, weights)
