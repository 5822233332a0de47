"""The short list among the known people closest to it: ties, communities with names, and where to draw each person."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.analysis.naming import group_names
from core.analysis.scores import known_yes
from core.asks import ShortList, Workspace
from core.pool import NETWORKS
from core.signals import SOURCES, Signals
from core.signals.sources import Kind, of_kind

UNTIED = "In no large circle"
_MOST_CHOSEN, _MOST_KNOWN = 60, 60
_KNOWN_SEARCHED = 1500
_TIES_EACH = 3
_DIRECT = 1.0  # what following or mentioning each other adds to a likeness, which is at most 1 a source
_FEWEST_MEMBERS, _MOST_COMMUNITIES = 3, 8
_ACROSS = 3  # communities side by side
_RADIUS = 0.4  # of the largest community, where their centres are 1 apart
_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


@dataclass(frozen=True, eq=False)
class Circles:
    """Only the first of a long short list are here, and only the known people who are closest to them.

    Attributes:
        people: By id: `x`, `y`, `community`, and whether they are `chosen` and `known`.
        ties: Places in `people`, as `one` and `other`.
        communities: The `name` and `size` of each, its centre `x` and `y`, and its `radius`.
        known_title: What the known people are called. `caption` says who is drawn, and what a tie means.
    """

    people: pd.DataFrame
    ties: pd.DataFrame
    communities: pd.DataFrame
    known_title: str
    caption: str


def circles(workspace: Workspace, short: ShortList) -> Circles | None:
    """None if nobody on the short list has a tie."""
    return workspace.quick("circles", short, lambda _: _circles(workspace, short))


def _circles(workspace: Workspace, short: ShortList) -> Circles | None:
    signals, is_known = workspace.dated(short.ask), known_yes(workspace, short)
    chosen = short.chosen["row"].to_numpy()[:_MOST_CHOSEN]
    known = np.setdiff1d(np.flatnonzero(is_known), chosen)
    known = known[np.argsort(-short.ranking.scores[known], kind="stable")[:_KNOWN_SEARCHED]]
    sources = _tying_sources(signals, chosen, known)
    if sources is None:
        return None

    rows = np.r_[chosen, known[_closest(_closeness(signals, sources, chosen, known))]]
    ties = _strongest_ties(_closeness(signals, sources, rows, rows))
    members = _communities(ties, len(rows))
    untied = np.setdiff1d(np.arange(len(chosen)), np.concatenate([np.zeros(0, int), *members]))
    handles = set(workspace.stored.people[list(NETWORKS)].stack().dropna())
    found = group_names(signals, rows, members, handles)
    names = [name or f"Circle {number}" for number, name in enumerate(found, 1)]
    if len(untied):
        members.append(untied)
        names.append(UNTIED)
    people, communities = _laid_out(members, names)
    drawn = people.index
    ties = pd.DataFrame({end: drawn.get_indexer(ties[end]) for end in ("one", "other")})
    people = people.assign(chosen=drawn < len(chosen), known=is_known[rows[drawn]]).set_axis(signals.ids[rows[drawn]])
    basis = ", ".join(SOURCES[name].title.lower() for name in sources)
    caption = (
        f"{people['chosen'].sum():,} of the short list, and the known {short.ask.job} closest to them. "
        f"Lines join each person to those with whom they share most: {basis}."
    )
    return Circles(people, ties[(ties >= 0).all(axis="columns")], communities, f"Known {short.ask.job}", caption)


def _tying_sources(signals: Signals, chosen: np.ndarray, known: np.ndarray) -> list[str] | None:
    """Accounts and hashtags if they tie any of the chosen to someone, or else whatever people can be alike in."""
    if not len(chosen):
        return None
    linking = [name for name in of_kind(Kind.NAMES) if name in signals.sources]
    alike = [name for name in signals.sources if SOURCES[name].compared]
    others = np.r_[chosen, known]
    return next((sources for sources in (linking, alike) if _closeness(signals, sources, chosen, others).any()), None)


def _closeness(signals: Signals, sources: Iterable[str], rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Rows by others: cosines between TF-IDF rows, summed over sources, and more for knowing each other."""
    closeness = _DIRECT * signals.knows[rows][:, others].toarray()
    for name in sources:
        source = signals.sources[name]
        closeness += (source.tfidf(others) @ source.tfidf(rows).T).toarray().T
    return np.where(rows[:, None] == others, 0, closeness)


def _closest(closeness: np.ndarray) -> np.ndarray:
    """The columns that are among the closest to some row: everyone's closest first, and then everyone's second."""
    best = np.argsort(-closeness, axis=1, kind="stable")[:, :_TIES_EACH]
    is_tied = np.take_along_axis(closeness, best, axis=1) > 0
    return pd.unique(best.T[is_tied.T])[:_MOST_KNOWN]


def _strongest_ties(closeness: np.ndarray) -> pd.DataFrame:
    other = np.argsort(-closeness, axis=1, kind="stable")[:, :_TIES_EACH]
    one = np.broadcast_to(np.arange(len(closeness))[:, None], other.shape)
    ends = {"one": np.minimum(one, other).ravel(), "other": np.maximum(one, other).ravel()}
    ties = pd.DataFrame({**ends, "weight": closeness[one, other].ravel()})
    return ties[ties["weight"] > 0].drop_duplicates(["one", "other"])


def _communities(ties: pd.DataFrame, people: int) -> list[np.ndarray]:
    """Louvain's communities, the largest first. Each lists its best-tied members first."""
    import networkx as nx

    graph = nx.from_pandas_edgelist(ties, "one", "other", "weight")
    degree = np.bincount(ties[["one", "other"]].to_numpy().ravel(), minlength=people)
    found = [np.array(sorted(each)) for each in nx.community.louvain_communities(graph, seed=0)]
    large = sorted((each for each in found if len(each) >= _FEWEST_MEMBERS), key=len, reverse=True)
    return [each[np.argsort(-degree[each], kind="stable")] for each in large[:_MOST_COMMUNITIES]]


def _laid_out(members: list[np.ndarray], names: list[str]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Communities on a grid, each a sunflower, in which no two people overlap. People are indexed by place."""
    sizes = np.array([len(places) for places in members])
    down, across = np.divmod(np.arange(len(members)), 2 if len(members) == 4 else _ACROSS)
    radius = _RADIUS * np.sqrt(sizes / sizes.max())
    communities = pd.DataFrame({"name": names, "size": sizes, "x": across, "y": -down, "radius": radius})
    community = np.repeat(np.arange(len(members)), sizes)
    turn = np.concatenate([np.arange(size) for size in sizes])
    distance = radius[community] * np.sqrt((turn + 0.5) / sizes[community]) * 0.9
    x = across[community] + distance * np.cos(turn * _GOLDEN_ANGLE)
    y = -down[community] + distance * np.sin(turn * _GOLDEN_ANGLE)
    return pd.DataFrame({"x": x, "y": y, "community": community}, np.concatenate(members)), communities
