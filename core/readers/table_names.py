"""Which of a pool's tables a file or sheet holds."""

import re
from collections.abc import Iterable

from core.pool import COLUMNS
from core.readers import collected
from core.readers.columns import plain


def table_named(name: str) -> str | None:
    """Which table a file or sheet is named for, as in "Posts" or "posts (1)"."""
    words = re.sub(r" \d+$", "", plain(name))
    return "accounts" if words == plain(collected.ACCOUNTS) else words if words in COLUMNS else None


def table_of(name: str, headers: Iterable[str]) -> str:
    """Which of the four tables this is, by its name or else by its headers."""
    have = set(map(plain, headers))
    shapes = {"links": {"relation", "target"}, "targets": {"target", "text"}, "posts": {"person id", "text"}}
    fits = [table for table, needs in shapes.items() if needs <= have and not have & {"name", "email", "volunteer"}]
    return table_named(name) or next(iter(fits), "posts" if "author id" in have else "people")
