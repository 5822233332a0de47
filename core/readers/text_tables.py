"""Text as rows of cells: delimited text, a table in a web page, and vCards."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from html.parser import HTMLParser
from itertools import islice
from typing import Any

from core.errors import InputError
from core.readers.columns import known_headers
from core.readers.files import MAX_CELL
from core.readers.headers import TOP, header_row

_CARD_FIELDS = {
    **{"Name": "fn", "Email": "email", "Phone": "tel", "Organisation": "org", "Job title": "title", "Website": "url"},
    **{"Social media": "x-socialprofile", "Categories": "categories", "Notes": "note", "Date of death": "deathdate"},
}


def delimited_rows(text: str, name: object) -> Iterator[list[str]]:
    """The rows of delimited text, under the separator that gives the best header and the most even rows."""
    csv.field_size_limit(MAX_CELL)
    separator = max(",;\t|", key=lambda separator: _fit(text, separator))
    style: dict[str, Any] = {"delimiter": separator, "skipinitialspace": True}
    lines: list[str] = []  # Those of the row that is being read.

    def noted_lines() -> Iterator[str]:
        for line in io.TextIOWrapper(io.BytesIO(text.encode(errors="replace")), "utf-8", newline=""):
            lines.append(line)
            yield line

    reader = csv.reader(noted_lines(), strict=True, **style)
    widths = Counter[int]()
    number, width = 0, 0
    while True:
        lines.clear()
        try:
            row = next(reader)
        except StopIteration:
            break
        except csv.Error as error:
            if "expected after" not in str(error) or len(lines) > 1:
                raise InputError(
                    f"{name}, row {number + 1}: a quotation mark is never closed, or a cell is past the limit of "
                    f"{MAX_CELL:,} characters. If the file is cut short, download it again; if not, mend that row."
                ) from error
            row = next(csv.reader(lines, **style))  # A cell such as: "Bob" Smith
        number, width = number + 1, len(row)
        if len(lines) > 1 and widths and _are_rows(lines, separator, widths.most_common(1)[0][0]):
            raise InputError(
                f"{name}, row {number}: a stray quotation mark makes one cell of {len(lines)} rows. "
                "Delete that quotation mark, and give the file again."
            )
        widths[width] += 1
        yield row
    others_are_whole = number > 9 and widths[max(widths)] == number - 1
    if others_are_whole and 1 < width < max(widths) and text[-1] not in "\r\n":
        raise InputError(f"{name} stops in the middle of row {number}. Download it again, or mend that row.")


def _fit(text: str, separator: str) -> tuple[int, bool, int]:
    rows = list(islice(csv.reader(io.StringIO(text[:200_000], newline=""), delimiter=separator), TOP))
    header = rows[header_row(rows)] if rows else []
    return known_headers(header), len(header) > 1, sum(len(row) == len(header) for row in rows)


def _are_rows(lines: list[str], separator: str, width: int) -> bool:
    """Whether the lines of one row are really a row each. Prose has a space after its commas, and rows seldom do."""
    first, *rest = (line.split(separator) for line in lines if line.strip())
    if width < 2 or len(first) < width or any(len(cells) != width for cells in rest):
        return False
    has_emails = any(all("@" in cells[place] for cells in (first, *rest)) for place in range(width))
    return has_emails or not any(cell.startswith(" ") for cells in rest for cell in cells[1:])


class _Tables(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[list[str]] = []
        self.in_cell = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag == "tr":
            self.rows.append([])
            self.in_cell = False
        elif tag in ("td", "th") and self.rows:
            self.rows[-1].append("")
            self.in_cell = True
        elif tag == "br":
            self.handle_data("\n")

    def handle_endtag(self, tag: str) -> None:
        if tag in ("td", "th", "tr", "table"):
            self.in_cell = False

    def handle_data(self, data: str) -> None:
        if self.in_cell:
            self.rows[-1][-1] += data


def html_rows(text: str) -> list[list[str]]:
    """The rows of a web page's tables, which is what some systems save as an Excel file."""
    tables = _Tables()
    tables.feed(text)
    return tables.rows


def card_rows(text: str, name: object) -> Iterator[list[str]]:
    """A header, and a row for each vCard."""
    import vobject

    yield [*_CARD_FIELDS, "City", "Is organisation"]
    try:
        for card in vobject.readComponents(text, allowQP=True):
            fields = {field: [line.value for line in lines] for field, lines in card.contents.items()}
            fields.setdefault("fn", fields.get("n", []))
            cells = ["; ".join(map(_card_text, fields.get(field, []))) for field in _CARD_FIELDS.values()]
            city = next((_card_text(address.city) for address in fields.get("adr", [])), "")
            kinds = {kind.lower() for field in ("kind", "x-abshowas") for kind in fields.get(field, [])}
            yield [*cells, city, "yes" if kinds & {"org", "company", "group"} else ""]
    except (vobject.base.VObjectError, ValueError) as error:
        raise InputError(f"{name} is cut short, or is not a vCard file. Export the contacts again.") from error


def _card_text(value: object) -> str:
    return "; ".join(filter(None, value)) if isinstance(value, list) else str(value).strip()
