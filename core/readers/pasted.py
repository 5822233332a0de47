"""Handles pasted in a box, as the sheet that they stand for."""

import re

import pandas as pd

from core.pool import handles
from core.readers.columns import known_headers
from core.readers.files import File
from core.readers.roles import EMAIL


def pasted(text: str, network: str) -> File:
    """One person for each handle or link. `network` is where a name is that does not show its own."""
    if "\t" in text and known_headers(text.strip().splitlines()[0].split("\t")):
        return File.of("Pasted rows", text.encode())
    rows = []
    for item in filter(str.strip, re.split(r"[\n,;\t]", text)):
        # Among other words, only what is plainly a handle is taken: none is guessed from a name.
        for word in [word.strip("()<>.") for word in item.split() if re.search(r"@|\w\.\w", word)] or [item.strip()]:
            bare = word.removeprefix("@")
            column, handle = handles.recognise(word) or (network, word)
            if word == bare and re.fullmatch(EMAIL, word) and network != "mastodon":
                column = "email"
            elif column == "twitter" and "." in bare and handles.parse(bare, "bluesky"):
                column = "bluesky"
            rows.append({column: handle})
    return File.of("Pasted handles", pd.DataFrame(rows).to_csv(index=False).encode())
