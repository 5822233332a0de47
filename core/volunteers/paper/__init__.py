"""The method of Song, Ming, Nie, Zhao and Chua as published. docs/volunteers-paper.md lists the departures."""

from core.volunteers.paper.method import fit_paper
from core.volunteers.paper.settings import LEARNERS, PaperSettings

__all__ = ["LEARNERS", "PaperSettings", "fit_paper"]
