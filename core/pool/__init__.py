"""The four tables, their validation, and the handles that tie one person's accounts together."""

from core.pool.merging import Merged, merge
from core.pool.tables import COLUMNS, FACTORS, IDENTIFIERS, NETWORKS, RELATIONS, Pool

__all__ = ["COLUMNS", "FACTORS", "IDENTIFIERS", "NETWORKS", "RELATIONS", "Merged", "Pool", "merge"]
