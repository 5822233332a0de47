"""Saved lists, with their asks and decisions: SQLite for records, Parquet for bulk."""

from core.projects.home import create, delete, erased_anywhere, listing, open_project
from core.projects.project import Project

__all__ = ["Project", "create", "delete", "erased_anywhere", "listing", "open_project"]
