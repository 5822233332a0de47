"""What the user has switched off for an ask, in words."""

from core.asks.ask import Ask
from core.asks.methods import part_title
from core.asks.workspace import Workspace
from core.signals import SOURCES, Signals

_WORDS_NAMED = 3


def topics_off(workspace: Workspace, ask: Ask) -> list[list[str]]:
    """The words of each topic that is off. An ask keeps their lemmas; these are as the list spells them."""
    signals = workspace.signals()
    return workspace.quick("topics off", ask.topics_off, lambda _: [_spelt(signals, each) for each in ask.topics_off])


def switched_off(workspace: Workspace, ask: Ask) -> str:
    """The factors, sources and topics that do not count, on one line."""
    topics = [f"the topic of “{'”, “'.join(words[:_WORDS_NAMED])}”" for words in topics_off(workspace, ask)]
    return "; ".join([*map(part_title, ask.parts_off), *topics])


def _spelt(signals: Signals, terms: tuple[str, ...]) -> list[str]:
    """A topic comes from one source, which is taken to be the one that has most of its terms."""
    spellings = []
    for name, source in signals.sources.items():
        if SOURCES[name].topics_title:
            is_wanted = source.terms.isin(terms)
            words = (label.rpartition(": ")[2] for label in source.labels[is_wanted])  # less a column's name
            spellings.append(dict(zip(source.terms[is_wanted], words, strict=True)))
    spelling: dict[str, str] = max(spellings, key=len, default={})
    return [spelling.get(term, term) for term in terms]
