"""Where people live, and how far that is from a place. Nothing is looked up online."""

from core.places.distance import Near, Unit
from core.places.locating import Locations

__all__ = ["Locations", "Near", "Unit"]
