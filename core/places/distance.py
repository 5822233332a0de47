"""Distances over the ground, as the crow flies."""

import re
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated

import numpy as np
from msgspec import Meta
from numpy.typing import ArrayLike

from core.errors import InputError

_EARTH_RADIUS_KM = 6371.0088
_KM_A_MILE = 1.609344


class Unit(StrEnum):
    MILES = "mi"
    KILOMETRES = "km"


@dataclass(frozen=True)
class Near:
    """Within a distance of a place: a town, a US ZIP code, or a latitude and longitude."""

    place: str
    distance: Annotated[float, Meta(gt=0)] = 10
    unit: Unit = Unit.MILES

    def __str__(self) -> str:
        return f"Within {self.distance:g} {self.unit} of {self.place}"

    @classmethod
    def parse(cls, place: str, distance: str) -> "Near":
        found = re.fullmatch(r"(\d+(?:\.\d+)?) ?(mi(?:les?)?|km)", distance.strip().lower())
        if not found or not float(found[1]):
            raise InputError(f"“{distance}” is not a distance. Give a number and its unit, such as 10mi or 15km.")
        return cls(place, float(found[1]), Unit(found[2][:2]))

    def in_units(self, kilometres: np.ndarray) -> np.ndarray:
        return kilometres / _KM_A_MILE if self.unit == Unit.MILES else kilometres


def kilometres(points: ArrayLike, others: ArrayLike) -> np.ndarray:
    """The haversine formula. The last axis holds latitude and longitude, in degrees; the others are broadcast."""
    latitude, longitude = np.moveaxis(np.radians(np.asarray(points, float)), -1, 0)
    other_latitude, other_longitude = np.moveaxis(np.radians(np.asarray(others, float)), -1, 0)
    north = np.sin((other_latitude - latitude) / 2) ** 2
    east = np.cos(latitude) * np.cos(other_latitude) * np.sin((other_longitude - longitude) / 2) ** 2
    return 2 * _EARTH_RADIUS_KM * np.arcsin(np.sqrt(np.clip(north + east, 0, 1)))
