"""Whose each row of a history is: by id, by address, or failing both by name."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from core.pool import IDENTIFIERS, handles, names
from core.pool.identity import grouped
from core.readers.account import Report
from core.readers.activity import clean_ids
from core.readers.history_layout import Layout, name_columns, role_of

NOBODY = -1
_CHECKED = 2000  # rows on which ids are held against names and addresses


def whose_rows(
    frame: pd.DataFrame, layout: Layout, people: pd.DataFrame, ids: Mapping[str, str], report: Report
) -> np.ndarray:
    """Each row's place among the people, or `NOBODY`."""
    naming = name_columns(frame)
    called = pd.Series("", frame.index, "str")
    for header in naming:
        called = (called + " " + frame[header].fillna("")).str.strip()
    by_id, by_address = [], []
    for header in layout.who:
        role = role_of(header)
        if role in IDENTIFIERS or frame[header].head(_CHECKED).str.contains(r"\w@\w").mean() > 0.5:
            by_address.append(_by_address(frame[header], role if role in IDENTIFIERS else "email", called, people))
        elif header not in naming:
            by_id.append(_by_id(frame[header], people.index, ids))
    if not (by_id or by_address):
        report.note("people are recognised by their name alone, where only one person on the list has it")
    addressed = _first_found(by_address, len(frame))
    trusted = [found for found in by_id if _fits(found, addressed, called, people["name"])]
    if len(trusted) < len(by_id):
        report.note("its ids belong to other people on the list, so they were not used to recognise anybody")
    has_only_a_name = frame[[header for header in layout.who if header not in naming]].isna().all(axis="columns")
    attempts = [*trusted, addressed]
    if has_only_a_name.any():
        attempts.append(_by_name(called.where(has_only_a_name, ""), people["name"]))
    return _first_found(attempts, len(frame))


def _first_found(attempts: list[np.ndarray], size: int) -> np.ndarray:
    person = np.full(size, NOBODY)
    for found in attempts:
        person = np.where(person == NOBODY, found, person)
    return person


def _by_id(cells: pd.Series, everyone: pd.Index, ids: Mapping[str, str]) -> np.ndarray:
    codes, values = pd.factorize(cells)
    known = [ids.get(value) or ids.get(value.lower(), "") for value in clean_ids(pd.Series(values)).tolist()]
    return np.append(everyone.get_indexer(known), NOBODY)[codes]


def _by_address(cells: pd.Series, kind: str, called: pd.Series, people: pd.DataFrame) -> np.ndarray:
    """An address is somebody's if their name fits too, and nobody else's there does."""
    addresses = people[kind].reset_index(drop=True).dropna()
    holders = grouped(zip(addresses.tolist(), addresses.index.tolist(), strict=True))
    their_names = people["name"].fillna("").tolist()

    def whose(pair: str) -> int:
        cell, _, name = pair.partition("\0")
        address = cell.lower().lstrip("'") if kind == "email" else handles.parse(cell, kind)
        there = holders.get(address, [])
        fitting = [row for row in there if names.alike(name, their_names[row])]
        fitting = fitting or [row for row in there if names.same_given_name(name, their_names[row])]
        return fitting[0] if len(fitting) == 1 else NOBODY

    codes, pairs = pd.factorize(cells + "\0" + called)
    return np.array([*map(whose, pairs.tolist()), NOBODY])[codes]


def _by_name(called: pd.Series, listed: pd.Series) -> np.ndarray:
    holders = grouped((names.spelling(name), row) for row, name in enumerate(listed.fillna("").tolist()) if name)
    codes, values = pd.factorize(called)
    found = [holders.get(names.spelling(name), []) for name in values.tolist()]
    return np.array([rows[0] if len(rows) == 1 else NOBODY for rows in found], int)[codes]


def _fits(found: np.ndarray, addressed: np.ndarray, called: pd.Series, listed: pd.Series) -> bool:
    """Whether a column of ids mostly agrees with the rows' addresses or names, as another system's would not."""
    rows = np.flatnonzero(found != NOBODY)
    rows = rows[:: len(rows) // _CHECKED + 1]
    votes = []
    for row, name, theirs in zip(rows, called.iloc[rows], listed.fillna("").iloc[found[rows]], strict=True):
        if addressed[row] != NOBODY:
            votes.append(addressed[row] == found[row])
        elif name and theirs:
            votes.append(names.alike(name, theirs) or names.same_given_name(name, theirs))
    return 2 * sum(votes) >= len(votes)
