"""What the user has said about how their files are to be read."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Choices:
    """Each is optional: without it, the guess stands.

    Attributes:
        columns: The role of a column, by its header.
        stop_values: The values of a column, in lower case, that mean stop. Its other values then do not.
        use_other_columns: Whether columns count that are not recognised, and are not kept out for any other reason.
    """

    columns: Mapping[str, str] = field(default_factory=dict)
    stop_values: Mapping[str, Collection[str]] = field(default_factory=dict)
    use_other_columns: bool = False
