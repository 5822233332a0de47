"""The lists and files that people really have, read into a pool, with an account of what was done."""

from core.readers.account import Imported, Report
from core.readers.choices import Choices
from core.readers.files import File
from core.readers.finding import Found, find
from core.readers.pasted import pasted
from core.readers.reading import assemble, read_pool

__all__ = ["Choices", "File", "Found", "Imported", "Report", "assemble", "find", "pasted", "read_pool"]
