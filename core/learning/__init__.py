"""What both jobs learn with: labels and their rung, folds, and the logistic fit."""

from core.learning.folds import FOLDS, Folds, deal
from core.learning.labels import Labels
from core.learning.logistic import Prior, fit_logistic

__all__ = ["FOLDS", "Folds", "Labels", "Prior", "deal", "fit_logistic"]
