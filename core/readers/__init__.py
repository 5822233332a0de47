"""The lists and files that people really have, read into a pool, with an account of what was done."""

from core.readers.account import Imported, Report
from core.readers.reading import Found, assemble, find, read_pool

__all__ = ["Found", "Imported", "Report", "assemble", "find", "read_pool"]
