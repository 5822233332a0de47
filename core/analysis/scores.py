"""The whole list: how its scores are spread, and what counts in them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.asks import Job, ShortList, Workspace
from core.asks.methods import part_title
from core.ranking import Ranking
from core.ranking.reasons import phrase

SHORT_LIST, EVERYONE, OTHERS = "The short list", "Everyone", "Everyone else"
_BINS = 50
_LEAST_PART = 0.0005  # a part that moves nobody's score by this much is left out
_LOW, _HIGH = 0.1, 0.9  # the quantiles that show a spread
_PEOPLE_EXPLAINED = 100  # of each group
_FEATURES = 10
_SMALLEST_GROUP, _MOST_GROUPS = 5, 30


@dataclass(frozen=True, eq=False)
class Group:
    """Some people who have a score, as rows of the ranking."""

    name: str
    rows: np.ndarray


def known_yes(workspace: Workspace, short: ShortList) -> np.ndarray:
    """Who is a known volunteer, or a known expert on the ask's topic."""
    if short.ask.job == Job.VOLUNTEERS:
        return workspace.fit(short.ask).labels.yes & short.ranking.listed
    labels = workspace.expert_labels()
    column = labels.column(short.ask.topic)
    return np.zeros_like(labels.labelled) if column is None else labels.experts(column) & short.ranking.listed


def groups(workspace: Workspace, short: ShortList, column: str | None = None) -> dict[str, Group]:
    """The groups that can be compared, by name: the usual ones, and the commonest values of a column of the user's."""
    masks = {
        SHORT_LIST: _on_list(short),
        EVERYONE: short.ranking.listed,
        f"Known {short.ask.job}": known_yes(workspace, short),
    }
    if column is not None:
        cells = workspace.facts(short.ask).columns[column].where(_scored(short.ranking))
        sizes = cells.value_counts().sort_index().nlargest(_MOST_GROUPS)
        for value in sizes.index[sizes >= _SMALLEST_GROUP]:
            masks[f"{column}: {value}"] = (cells == value).to_numpy()
    found = (Group(name, np.flatnonzero(mask & _scored(short.ranking))) for name, mask in masks.items())
    return {group.name: group for group in found if len(group.rows)}


def distribution(workspace: Workspace, short: ShortList) -> pd.DataFrame:
    """People by band of score: a column for the short list, one for those who are known, and one for the rest.

    The index is each band's middle. A known person on the short list is in both columns.
    """
    ranking, chosen, known = short.ranking, _on_list(short), known_yes(workspace, short)
    masks = {SHORT_LIST: chosen, f"Known {short.ask.job}": known, OTHERS: ~chosen & ~known}
    scored = _scored(ranking)
    highest = np.ceil(ranking.scores[scored].max(initial=0.1) * 10) / 10
    edges = np.linspace(0, highest, _BINS + 1)
    counts = {name: np.histogram(ranking.scores[mask & scored], edges)[0] for name, mask in masks.items()}
    table = pd.DataFrame(counts, (edges[:-1] + edges[1:]) / 2)
    return table.loc[:, table.any()]


def parts_in_use(ranking: Ranking) -> dict[str, str]:
    """The titles of the factors or sources that move anybody's score, by column of `Ranking.parts`."""
    parts = ranking.parts.drop(columns="baseline")
    largest = np.abs(parts.to_numpy(float)[_scored(ranking)]).max(axis=0, initial=0)
    return {part: part_title(part) for part in parts.columns[largest >= _LEAST_PART]}


def what_counts(ranking: Ranking, compared: list[Group]) -> pd.DataFrame:
    """What each part adds to each group's scores: `part`, `title`, `group`, and the `mean` from `low` to `high`."""
    lines = []
    for part, title in parts_in_use(ranking).items():
        for group in compared:
            amounts = ranking.parts[part].to_numpy()[group.rows]
            lines.append((part, title, group.name, *_spread(amounts)))
    return pd.DataFrame(lines, columns=["part", "title", "group", "mean", "low", "high"])


def features(ranking: Ranking, compared: list[Group]) -> pd.DataFrame:
    """Each part's strongest features, in the shape of `what_counts`. Someone who lacks a feature gets 0 from it.

    A large group is stood for by people at even steps through its scores.
    """
    samples = [_sample(ranking, group.rows) for group in compared]
    explained = np.unique(np.concatenate(samples))
    named = ranking.explain(explained)
    named = named[(named["source"] != "rest") & (named["amount"] != 0)]
    keys = ["part", "source", "label"]
    named = named.assign(feature=named.groupby(keys, sort=False).ngroup())
    catalogue = named.drop_duplicates("feature").set_index("feature")[keys]

    strengths = []
    for rows in samples:
        theirs = named[np.isin(named["row"], rows)]
        strengths.append(theirs.groupby("feature")["amount"].sum().abs() / len(rows))
    catalogue["strength"] = pd.concat(strengths, axis="columns").max(axis="columns")
    strongest = catalogue.sort_values("strength", ascending=False, kind="stable").groupby("part").head(_FEATURES)

    amounts = named[named["feature"].isin(strongest.index)].groupby(["row", "feature"])["amount"].sum()
    table = amounts.unstack(fill_value=0.0).reindex(explained, fill_value=0.0)
    lines = []
    for each in strongest.itertuples():
        for group, rows in zip(compared, samples, strict=True):
            spread = _spread(table[each.Index].to_numpy()[np.searchsorted(explained, rows)])
            lines.append((each.part, phrase(each.source, [each.label]), group.name, *spread))
    return pd.DataFrame(lines, columns=["part", "title", "group", "mean", "low", "high"])


def _spread(amounts: np.ndarray) -> tuple[float, float, float]:
    low, high = np.quantile(amounts, [_LOW, _HIGH])
    return amounts.mean(), low, high


def _sample(ranking: Ranking, rows: np.ndarray) -> np.ndarray:
    if len(rows) <= _PEOPLE_EXPLAINED:
        return rows
    by_score = rows[np.argsort(ranking.scores[rows], kind="stable")]
    return by_score[((np.arange(_PEOPLE_EXPLAINED) + 0.5) * len(rows) / _PEOPLE_EXPLAINED).astype(int)]


def _scored(ranking: Ranking) -> np.ndarray:
    return ranking.listed & ranking.has_evidence


def _on_list(short: ShortList) -> np.ndarray:
    mask = np.zeros(len(short.ranking.parts), bool)
    mask[short.chosen["row"]] = True
    return mask
