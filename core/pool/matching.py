"""Finding the people of a new file on the list, by the rule of `core.pool.identity`."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from core.pool import names
from core.pool.identity import (
    LARGEST_HOUSEHOLD,
    Key,
    Person,
    grouped,
    has_only_a_name,
    is_derived,
    is_same,
    made_id,
    suffixed,
)

_DESK_ADDRESS = re.compile(r"(info|office|admin|contact|hello|team|mail|enquiries|reception|kontakt|family|home)@")


@dataclass(frozen=True)
class Matching:
    """Who the people of a new file are.

    Attributes:
        ids: The id on the list of each of them. No two get the same.
        other_system: Whether the file's ids are another system's, and so were not used to recognise anybody.
    """

    ids: dict[str, str]
    other_system: bool


def match(old: Mapping[str, Person], new: Mapping[str, Person], apart: Collection[str] = ()) -> Matching:
    """Find the people of a new file among the `old`. The best-founded pairs are taken first.

    The user has said that those who are `apart` are nobody of another name.
    """
    ids = {person_id: person_id for person_id, person in new.items() if _is_unchanged(old.get(person_id), person)}
    if len(ids) == len(new):
        return Matching(ids, other_system=False)
    taken = set(ids)
    holders = grouped((key, old_id) for old_id, person in old.items() if old_id not in taken for key in person.keys)
    other_system = _is_other_system(old, new)
    offers = [
        (*strength, new_id, old_id)
        for new_id, person in new.items()
        if new_id not in ids
        for strength, old_id in _candidates(new_id, person, old, holders, other_system)
        if old_id not in apart or old[old_id].name == person.name
    ]
    for *_, new_id, old_id in sorted(offers):
        if new_id not in ids and old_id not in taken:
            ids[new_id] = old_id
            taken.add(old_id)
    ids |= _by_name_in_same_list(old, new, ids)
    for new_id in [new_id for new_id in new if new_id not in ids]:
        ids[new_id] = new_id
        if new_id in old:
            choices = suffixed(new_id, new[new_id].name)
            ids[new_id] = next(free for free in choices if free not in old and free not in new)
    return Matching(ids, other_system)


def _by_name_in_same_list(
    old: Mapping[str, Person], new: Mapping[str, Person], ids: Mapping[str, str]
) -> dict[str, str]:
    """A file of names alone is the same list again if most of its rows are unchanged. There, a name says who is who."""
    arriving = [person_id for person_id, person in new.items() if has_only_a_name(person_id, person)]
    unplaced = [person_id for person_id in arriving if person_id not in ids]
    if not 0 < 2 * len(unplaced) <= len(arriving):
        return {}
    taken = set(ids.values())
    absent = [person_id for person_id in old if person_id not in taken and has_only_a_name(person_id, old[person_id])]
    earlier = grouped((names.spelling(old[person_id].name), person_id) for person_id in absent)
    later = grouped((names.spelling(new[person_id].name), person_id) for person_id in unplaced)
    return {later[name][0]: earlier[name][0] for name in later if len(later[name]) == len(earlier.get(name, ())) == 1}


def _is_unchanged(old: Person | None, new: Person) -> bool:
    return old is not None and (not new.from_sheet or (old.name == new.name and old.addresses == new.addresses))


def _is_other_system(old: Mapping[str, Person], new: Mapping[str, Person]) -> bool:
    """Whether the ids that both have mostly belong to different people, as when two systems both count from 1."""
    shared = [person_id for person_id in new if person_id in old]
    changed = [person_id for person_id in shared if old[person_id] != new[person_id] and not is_derived(person_id)]
    differ = sum(_is_somebody_else(old[person_id], new[person_id]) for person_id in changed)
    if differ <= 1:
        return False
    agree = sum(_is_vouched_for(old[person_id], new[person_id]) for person_id in shared if not is_derived(person_id))
    return differ > agree


def _is_somebody_else(old: Person, new: Person) -> bool:
    if old.shares_address(new):
        return False
    if old.name and new.name:
        return not (names.alike(old.name, new.name) or names.same_given_name(old.name, new.name))
    return old.contradicts(new)


def _is_vouched_for(old: Person, new: Person) -> bool:
    return old.shares_address(new) or bool(old.name and new.name and names.alike(old.name, new.name))


def _candidates(
    new_id: str, new: Person, old: Mapping[str, Person], holders: Mapping[Key, Collection[str]], other_system: bool
) -> Iterator[tuple[tuple[int, int], str]]:
    """Who somebody may be, each with how weak the grounds are."""
    if new_id in old:
        # An id that was made from an address says no more than the address does.
        is_made = bool(new.keys) and new_id == made_id(new, new.keys[0])
        if is_same(old[new_id], new):
            yield (0, 0), new_id
        elif not (other_system or (is_made and old[new_id].shares_address(new))) and _fits_id(old[new_id], new):
            yield (3, 0), new_id
        moved = next(suffixed(new_id, new.name))
        if moved in old and names.alike(old[moved].name, new.name):
            yield (1, 0), moved
    for key in new.keys:
        sharers = holders.get(key, ())
        for old_id in sharers if len(sharers) <= LARGEST_HOUSEHOLD else ():
            other = old[old_id]
            if is_same(other, new):
                yield (2, names.distance(other.name, new.name)), old_id
            elif key[0] != "phone" and not _DESK_ADDRESS.match(key[1]) and names.same_given_name(other.name, new.name):
                yield (4, 0), old_id


def _fits_id(old: Person, new: Person) -> bool:
    """Whether somebody can be the person who had their id, with a new surname or address."""
    if names.alike(old.name, new.name) or names.same_given_name(old.name, new.name) or old.shares_address(new):
        return True
    return names.share_a_word(old.name, new.name) and not old.contradicts(new)
