"""Who is selected: by group, and by name for those who ask for names."""

import numpy as np
import pandas as pd

from core.errors import InputError
from core.evaluation.findings import Finding
from core.pool import Pool

TOO_FEW = "Too few to tell"
_FEWEST_PEOPLE, _FEWEST_EXPECTED = 30, 5
_SMALLEST_NAMED, _MOST_GROUPS = 5, 20  # a smaller group's name might be a person's


def column_named(pool: Pool, name: str) -> str:
    """One of the user's columns, whatever its letter case."""
    found = [column for column in pool.own if column.casefold() == name.strip().casefold()]
    if not found:
        raise InputError(f'There is no column "{name}" to group by. The columns are: {", ".join(pool.own.columns)}.')
    return name if name in found else found[0]


def group_rates(pool: Pool, selected: pd.Series, column: str) -> Finding:
    """`selected` is by id, for every candidate. The ratio is to the highest rate among groups large enough to tell."""
    from scipy.stats import fisher_exact

    cells = pool.own[column].reindex(selected.index).str.strip().replace("", np.nan).fillna("(blank)")
    cells = cells.groupby(cells.str.casefold()).transform("first")
    sizes = cells.value_counts().sort_index().nlargest(_MOST_GROUPS)
    cells = cells.where(cells.isin(sizes.index[sizes >= _SMALLEST_NAMED]), "(smaller groups)")
    table = selected.groupby(cells).agg(People="size", Selected="sum").rename_axis("Group")
    table = table.sort_values("People", ascending=False, kind="stable")
    table["Rate"] = table["Selected"] / table["People"]
    large = (table["People"] >= _FEWEST_PEOPLE) & (table["People"] * selected.mean() >= _FEWEST_EXPECTED)
    large &= ~table.index.isin(["(blank)", "(smaller groups)"])
    table["Ratio"], table["Reading"] = np.nan, TOO_FEW
    table.loc[table.index.isin(["(blank)", "(smaller groups)"]), "Reading"] = "Not compared"
    if large.sum() >= 2 and table.loc[large, "Selected"].any():
        best = table.loc[table.loc[large, "Rate"].idxmax()]
        for name, group in table[large].iterrows():
            ratio = group["Rate"] / best["Rate"]
            counts = [[each["Selected"], each["People"] - each["Selected"]] for each in (group, best)]
            below = "Below four fifths" + ", but that could be luck" * int(fisher_exact(counts).pvalue > 0.05)
            table.loc[name, ["Ratio", "Reading"]] = ratio, below if round(ratio, 9) < 0.8 else "Four fifths or more"
    text = (
        f"The short list holds {selected.sum():,} of {len(selected):,} candidates. The ratio compares a group's rate "
        "with the highest; below four fifths is worth a look. These counts cannot show that a ranking is fair."
    )
    return Finding(f"Who is selected, by {column}", text, table)


def named(pool: Pool, selected: pd.Series) -> Finding:
    ids = selected.index[selected]
    names = pool.people["name"].reindex(ids).fillna(ids.to_series())
    return Finding("The short list", table=names.to_frame("Name").set_axis(pd.RangeIndex(1, len(ids) + 1, name="No.")))
