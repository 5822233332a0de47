"""Who is selected: by group, and by name for those who ask for names."""

import numpy as np
import pandas as pd

from core.evaluation.findings import Finding
from core.pool import Pool

TOO_FEW = "Too few to tell"
_BLANK, _OTHERS = "(blank)", "(smaller groups)"
_FEWEST_PEOPLE, _FEWEST_EXPECTED = 30, 5
_FAIR_RATIO, _LUCK = 0.8, 0.05  # the four-fifths rule, and the p-value from which a gap could be chance
_SMALLEST_NAMED, _MOST_GROUPS = 5, 20  # a smaller group's name might be a person's


def group_rates(pool: Pool, selected: pd.Series, column: str) -> Finding:
    """`selected` is by id, for every candidate. The ratio is to the highest rate among groups large enough to tell."""
    cells = pool.own[column].reindex(selected.index).str.strip().replace("", np.nan).fillna(_BLANK)
    cells = cells.groupby(cells.str.casefold()).transform("first")
    sizes = cells.value_counts().sort_index().nlargest(_MOST_GROUPS)
    cells = cells.where(cells.isin(sizes.index[sizes >= _SMALLEST_NAMED]), _OTHERS)
    table = selected.groupby(cells).agg(People="size", Selected="sum").rename_axis("Group")
    table = table.sort_values("People", ascending=False, kind="stable")
    table["Rate"] = table["Selected"] / table["People"]
    mixed = table.index.isin([_BLANK, _OTHERS])
    large = table[(table["People"] >= _FEWEST_PEOPLE) & ~mixed]
    table["Ratio"] = np.nan
    table["Reading"] = np.where(mixed, "Not compared", TOO_FEW)
    if len(large) >= 2 and large["Selected"].any():
        best = large.loc[large["Rate"].idxmax()]
        table["Ratio"] = large["Rate"] / best["Rate"]
        table.loc[large.index, "Reading"] = [_reading(group, best, selected.mean()) for _, group in large.iterrows()]
    text = (
        f"The short list holds {selected.sum():,} of {len(selected):,} candidates. The ratio compares a group's rate "
        "with the highest; below four fifths is worth a look. These counts cannot show that a ranking is fair."
    )
    return Finding(f"Who is selected, by {column}", text, table)


def _reading(group: pd.Series, best: pd.Series, overall_rate: float) -> str:
    from scipy.stats import fisher_exact

    below = round(group["Rate"] / best["Rate"], 9) < _FAIR_RATIO
    counts = [[int(each["Selected"]), int(each["People"] - each["Selected"])] for each in (group, best)]
    if below and fisher_exact(counts).pvalue < _LUCK:
        return "Below four fifths"
    if group["People"] * overall_rate < _FEWEST_EXPECTED:
        return TOO_FEW
    return "Below four fifths, but that could be luck" if below else "Four fifths or more"


def named(names: pd.Series) -> Finding:
    numbers = pd.RangeIndex(1, len(names) + 1, name="No.")
    return Finding("The short list", table=names.to_frame("Name").set_axis(numbers))
