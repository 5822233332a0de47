"""Which of a sheet's first rows are its header."""

import re
from itertools import zip_longest

from core.readers.columns import alias, known_headers, plain

TOP = 40
_ANSWER_MARKS = {"Response", "Open-Ended Response"}


def header_row(rows: list[list[str]]) -> int:
    """The first row with the most headers that we know, of those that are wide enough not to be a title."""
    filled = [len({cell.strip() for cell in row} - {""}) for row in rows]
    scores = [known_headers(row) for row in rows]
    wide = [place for place, count in enumerate(filled) if count and (count >= max(filled) / 2 or scores[place] > 1)]
    best = max(wide, key=scores.__getitem__, default=0)
    # A lone match further down is more likely a value, such as the tag "Volunteer", than a header.
    return best if not wide or scores[best] > 1 else next((place for place in wide if filled[place] > 1), wide[0])


def find_header(top: list[list[str]]) -> tuple[list[str], int, int]:
    """The headers, the place of their first row, and how many rows they take: none, in a list without a header."""
    rows = [[cell.strip() for cell in row] for row in top]
    start = header_row(rows)
    if start > 0 and _is_second_header(rows[start - 1], rows[start]):
        start -= 1
    headers, depth = rows[start], 1
    if not known_headers(headers) and any(re.search(r"^@\w|\w@\w+\.|https?://|\.\w+/|\.bsky\.", h) for h in headers):
        return [""] * max(map(len, rows)), 0, 0
    if start + 1 < len(rows) and _is_second_header(headers, rows[start + 1]):
        headers, depth = _joined(headers, rows[start + 1]), 2
    if start + depth < len(rows) and any(cell.startswith('{"ImportId"') for cell in rows[start + depth]):
        depth += 1
    return headers, start, depth


def _is_second_header(first: list[str], second: list[str]) -> bool:
    """Survey tools write codes over their questions, or questions over their choices."""
    if first == second or any(re.search(r"\w@\w|^[\d\W]+$", cell) for cell in (*first, *second)):
        return False
    pairs = [(upper, lower) for upper, lower in zip(first, second, strict=False) if upper and lower]
    respelt = sum(plain(upper).replace(" ", "") == plain(lower).replace(" ", "") for upper, lower in pairs)
    coded = sum(bool(re.fullmatch(r"[A-Za-z]{1,3}\d[\w.]*", upper)) and lower.endswith("?") for upper, lower in pairs)
    return len(pairs) > 1 and (respelt > 1 or coded > 0 or not _ANSWER_MARKS.isdisjoint(second))


def _joined(first: list[str], second: list[str]) -> list[str]:
    are_choices = not _ANSWER_MARKS.isdisjoint(second)
    headers, question = [], ""
    for upper, lower in zip_longest(first, second, fillvalue=""):
        question = upper or question
        if not lower or lower in _ANSWER_MARKS:
            headers.append(upper)
        elif are_choices and not alias(lower):
            headers.append(f"{question} [{lower}]")
        else:
            headers.append(upper if alias(upper) and not alias(lower) else lower)
    return headers
