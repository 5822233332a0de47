"""What the user has said about how their files are to be read."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any


@dataclass(frozen=True)
class Choices:
    """Each is optional: without it, the guess stands.

    Attributes:
        columns: The role of a column, by its header.
        stop_values: The values of a column, in lower case, that mean stop. Its other values then do not.
        use_other_columns: Whether columns count that are not recognised, and are not kept out for any other reason.
        overwrite: Whether a sheet's cells replace those on the list even where they are blank or have fewer items.
        apart: The people on the list who are not the same as a row of another name, whatever id or address it has.
        history: By a file's name, or "" for every history file, the parts of its `Layout` that were guessed wrong.
    """

    columns: Mapping[str, str] = field(default_factory=dict)
    stop_values: Mapping[str, Collection[str]] = field(default_factory=dict)
    use_other_columns: bool = False
    overwrite: bool = False
    apart: Collection[str] = ()
    history: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    def over(self, earlier: "Choices") -> "Choices":
        """The earlier choices, with what these say of columns."""
        columns, values = {**earlier.columns, **self.columns}, {**earlier.stop_values, **self.stop_values}
        return replace(earlier, columns=columns, stop_values=values)
