"""Email or phone: who can be reached that way, and hiding the addresses that their owners have closed."""

import re
from dataclasses import replace
from enum import StrEnum

import numpy as np
import pandas as pd

from core.pool import Pool, contact
from core.pool.identity import phone_keys
from core.readers.columns import alias, plain


class Channel(StrEnum):
    EMAIL = contact.EMAIL
    PHONE = contact.PHONE


_HEADER_WORDS = {
    Channel.EMAIL: r"\b(e ?mail|courriel|correo)",
    Channel.PHONE: r"phone|\b(tel|telefon\w*|mobile?|cell|handy)\b",
}
_SHAPES = {Channel.EMAIL: r"\w@\w", Channel.PHONE: r"(?:\d\D{0,3}){7}"}


def closed(pool: Pool, channel: Channel) -> np.ndarray:
    """For each person, whether they must not be contacted this way."""
    return (pool.people[contact.BARRED_IN[channel]] == "yes").to_numpy()


def has_closed(pool: Pool) -> bool:
    """Whether anybody has closed any channel."""
    return any(closed(pool, channel).any() for channel in Channel)


def without_closed(pool: Pool) -> Pool:
    """The pool with no number or email address of anyone who has opted out of its use, in any column."""
    people, own = pool.people.copy(deep=False), pool.own.copy(deep=False)
    for channel in Channel:
        rows = np.flatnonzero(closed(pool, channel))
        if not len(rows):
            continue
        addresses = people[channel].iloc[rows]
        for header, cells in own.iloc[rows].items():
            hidden = _gives_address(cells, addresses, channel)
            if hidden.any():
                own.iloc[rows[hidden], own.columns.get_loc(header)] = None
        people.iloc[rows, people.columns.get_loc(channel)] = None
    return replace(pool, people=people, own=own)


def open_to(pool: Pool, channel: Channel) -> Pool:
    """The people who may be contacted this way, `without_closed` addresses."""
    pool = without_closed(pool)
    return pool.labelled(do_not_contact=pool.people[contact.BARRED_IN[channel]]).contactable()


def _gives_address(cells: pd.Series, addresses: pd.Series, channel: Channel) -> pd.Series:
    """Which cells hold an address of this kind: any under a header for one, and the person's own under any other."""
    header = str(cells.name)
    is_shaped = cells.str.contains(_SHAPES[channel], na=False)
    if not is_shaped.any():
        return is_shaped
    role, _ = alias(header) or ("", 0)
    if role == channel:
        return is_shaped
    if re.search(_HEADER_WORDS[channel], plain(header)) and not re.search(r"date|\b(at|on)$", plain(header)):
        return is_shaped
    if channel == Channel.PHONE:
        return is_shaped & (phone_keys(cells) == phone_keys(addresses))
    return is_shaped & (cells.str.strip().str.lower() == addresses.str.lower())
