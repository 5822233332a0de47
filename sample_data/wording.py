"""Turn the town's stock phrases into text.

The phrases are in the TOML files beside this one, a phrase to a line. `[a|b]` picks one alternative, and `{name}` picks
a line of the stock of that name.
"""

import random
import re
import tomllib
import unicodedata
from collections import ChainMap
from typing import Any

from sample_data import FOLDER

Stock = dict[str, Any]


def load(name: str) -> Stock:
    """Read a wording file, with every text split into its lines."""

    def split(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: split(inner) for key, inner in value.items()}
        return value.strip().splitlines() if isinstance(value, str) else value

    return split(tomllib.loads((FOLDER / f"{name}.toml").read_text(encoding="utf-8")))


class Writer:
    """Makes seeded choices of words. A topic's stock, where one is given, comes before the town's."""

    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)
        self.words = load("town") | load("everyday")
        self.words["hobby"] = list(self.words["hobbies"])

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def some(self, items: list[Any], low: int, high: int) -> list[Any]:
        return self.rng.sample(items, min(len(items), self.rng.randint(low, high)))

    def fill(self, phrase: str, topic: Stock | None = None) -> str:
        stock = ChainMap(topic or {}, self.words)
        phrase = re.sub(r"\[(.*?)\]", lambda found: self.rng.choice(found[1].split("|")), phrase)
        return re.sub(r"\{(\w+)\}", lambda found: self.fill(self.rng.choice(stock[found[1]]), topic), phrase)

    def say(self, stock: str, topic: Stock | None = None) -> str:
        return capital(self.fill(f"{{{stock}}}", topic))

    def name(self) -> tuple[str, str]:
        groups = list(self.words["names"].values())
        [group] = self.rng.choices(groups, [len(group["family"][0]) ** 1.2 for group in groups])
        gender = self.rng.choice(("female", "male"))
        return " ".join(self.rng.choice(group[part][0].split()) for part in (gender, "family")), gender


def plain(text: str, separator: str = "") -> str:
    """Lower-case ASCII words, as in a handle."""
    return separator.join(unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower().split())


def capital(text: str) -> str:
    return re.sub(r"(^|(?<=[.!?] ))[a-z]", lambda found: found[0].upper(), text)
