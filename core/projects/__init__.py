"""Saved lists and the decisions made on them: SQLite for records, Parquet for bulk."""

from core.projects.decisions import VOLUNTEERING
from core.projects.home import create, delete, erased_anywhere, listing, open_project
from core.projects.project import Project

__all__ = ["VOLUNTEERING", "Project", "create", "delete", "erased_anywhere", "listing", "open_project"]
