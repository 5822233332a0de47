"""Reports: each is one HTML file with no script, which asks nothing of any address."""

from collections.abc import Mapping, Sequence
from datetime import date
from html import escape
from typing import NamedTuple

from core.evaluation.answer import Answer
from core.evaluation.findings import Finding, folded
from core.wording import day_in_words
from dashboard.figures import lines
from dashboard.figures.svg import Picture, svg

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #23262d; background: #fff; max-width: 46rem; margin: 2.5rem auto;
  padding: 0 1rem; overflow-wrap: break-word; }
h1 { font-size: 1.9rem; line-height: 1.2; margin: 0; }
h2 { font-size: 1.4rem; margin: 2.5rem 0 0; }
h3 { font-size: 1.15rem; margin: 2rem 0 .3rem; }
h2, h3, h3 + p { break-after: avoid; }
p { margin: .4rem 0; }
.quiet { color: #5b616c; font-size: .9rem; }
.answer { font-size: 1.2rem; border-left: 4px solid #0b6e75; padding: .3rem 1rem; margin: 1.5rem 0; }
.doubt { border-color: #e69f00; }
figure { margin: 1rem 0; break-inside: avoid; font-size: 12px; fill: #5b616c; }
figcaption span { display: inline-block; margin-right: 1.2rem; font-size: .85rem; }
table { border-collapse: collapse; width: 100%; font-size: .88rem; margin: .8rem 0;
  font-variant-numeric: tabular-nums; }
th, td { padding: .25rem .5rem; text-align: right; border-bottom: 1px solid #e2e4e8; }
td:first-child { min-width: 13rem; }
th { vertical-align: bottom; border-color: #8a8f98; }
tr { break-inside: avoid; }
tr > :first-child, .words tr > :last-child { text-align: left; }
.words tr > :last-child { padding-left: 1.5rem; }
.people td:first-child { min-width: 0; }
.people td:nth-child(2) { min-width: 8rem; }
.people tr > * { text-align: left; vertical-align: top; }
@page { margin: 18mm; }
@media print { body { font-size: 11pt; margin: 0 auto; } }
"""
_LIMITS = (
    "These figures say how well the ranking finds people like those already known. They cannot say who would agree if "
    "asked, and who is known today depends on whom you asked in the past. The ranking is for invitations, not for "
    "hiring or vetting."
)


class Plate(NamedTuple):
    title: str
    text: str
    picture: Picture


def report(answer: Answer, top: int, about: str, more: Sequence[Finding], studies: Sequence[Finding]) -> bytes:
    """On accuracy alone. `about` names the list. Names of people appear only if a finding in `more` holds them."""
    title = f"Can we trust the ranking of {answer.noun}?"
    return document(title, about, answer, top, {"": [*answer.findings(top), *more]}, studies)


def document(
    title: str,
    about: str,
    answer: Answer,
    top: int,
    chapters: Mapping[str, Sequence[Finding | Plate]],
    studies: Sequence[Finding],
) -> bytes:
    """The verdict comes first, then the chapters under their headings, the limits, and any studies."""
    sentence = f"<p>{escape(answer.sentence(top))}</p>" if answer.measurable else ""
    today = day_in_words(date.today())
    doubted = " doubt" if answer.doubt() else ""
    parts = [
        f'<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{escape(title)}</title>',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}"><style>{_STYLE}</style></head><body>',
        f'<h1>{escape(title)}</h1><p class="quiet">{escape(about)} · Made with Who to Ask on {today}</p>',
        f'<div class="answer{doubted}">{sentence}<p><b>{escape(answer.verdict())}</b></p></div>',
    ]
    for heading, sections in chapters.items():
        if heading and sections:
            parts.append(f"<h2>{escape(heading)}</h2>")
        parts += map(_section, sections)
    parts.append(f"<h3>What this does not show</h3><p>{_LIMITS}</p>")
    if studies:
        supported, unsupported = folded(studies)
        parts += ["<h2>For analysts: the published studies, on this list</h2>", *map(_section, supported)]
        parts.append(f'<p class="quiet">{escape(unsupported)}</p>')
    return "\n".join([*parts, "</body></html>"]).encode()


def _section(section: Finding | Plate) -> str:
    parts = [f"<h3>{escape(section.title)}</h3>"]
    if section.text:
        parts.append(f"<p>{escape(section.text)}</p>")
    if isinstance(section, Plate):
        return "".join([*parts, svg(section.picture)])
    if len(section.lines):
        parts.append(svg(lines.picture(section)))
    if len(cells := section.cells):
        kinds = {"words": section.ends_in_words, "people": cells.columns[0] == "No."}
        parts.append(cells.to_html(index=False, border=0, classes=[kind for kind, holds in kinds.items() if holds]))
    if section.missing:
        parts.append(f'<p class="quiet">{escape(section.missing)}</p>')
    return "".join(parts)
