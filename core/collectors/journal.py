"""Finished accounts, written down as they come so that a crash loses none. It holds personal data: remove it after."""

import json
import os
from contextlib import suppress
from pathlib import Path

from core.collectors.accounts import Account, Post, Profile, Result
from core.errors import InputError


def append(journal: Path, result: Result) -> None:
    """A line that a crash cut short spoils only itself, since each record starts a new one."""
    try:
        journal.parent.mkdir(mode=0o700, exist_ok=True)
        with open(journal, "a", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            file.write("\n" + json.dumps(vars(result)))
    except OSError as error:
        raise InputError(f"Cannot save what was collected in {journal.parent}: {error.strerror}.") from error


def read(journal: Path) -> dict[Account, Result]:
    results = {}
    with suppress(FileNotFoundError), journal.open("rb") as file:
        for line in file:
            with suppress(ValueError):
                result = Result(**json.loads(line))
                result.account, result.profile = Account(*result.account), Profile(*result.profile)
                result.posts = [Post(*post) for post in result.posts]
                result.follows = [Profile(*other) for other in result.follows]
                result.followers = [Profile(*other) for other in result.followers]
                results[result.account] = result
    return results
