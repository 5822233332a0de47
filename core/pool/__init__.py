"""The four tables, their validation, and the handles that tie one person's accounts together."""

from core.pool.merging import Merged, merge
from core.pool.tables import COLUMNS, NETWORKS, RELATIONS, Pool

__all__ = ["COLUMNS", "NETWORKS", "RELATIONS", "Merged", "Pool", "merge"]
