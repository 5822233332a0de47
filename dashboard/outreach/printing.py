"""A colleague's calls as one page to print. It has no script, and asks nothing of any address."""

from html import escape

import pandas as pd

from core.asks import Ask, Status
from core.asks.message import script

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_BOXES = (Status.SAID_YES, Status.SAID_NO, Status.NO_REPLY, Status.LATER, Status.DO_NOT_CONTACT)
_STYLE = """
body { font: 10.5pt/1.35 system-ui, sans-serif; color: #000; background: #fff; max-width: 52rem; margin: 2rem auto; }
h1 { font-size: 16pt; margin: 0 0 .6rem; }
blockquote { white-space: pre-line; margin: 0 0 1rem; padding: .3rem .8rem; border-left: 3px solid #888; }
table { border-collapse: collapse; width: 100%; table-layout: fixed; overflow-wrap: anywhere; }
th, td { text-align: left; vertical-align: top; padding: .4rem .5rem; border-bottom: 1px solid #999; }
tr { break-inside: avoid; }
td { font-size: 9.5pt; }
td b { font-size: 10.5pt; }
td span { display: inline-block; min-width: 5.8rem; white-space: nowrap; }
@page { margin: 14mm; }
@media print { body { margin: 0; } }
"""


def call_page(sheet: pd.DataFrame, ask: Ask, owner: str) -> bytes:
    """`sheet` is a `team.call_sheet`."""
    title = escape(f"{ask.name}: calls for {owner}")
    rows = []
    for row in sheet.fillna("").to_dict("records"):
        contacts = "<br>".join(escape(row[way]) for way in ("phone", "email") if row[way])
        boxes = "".join(
            f"<span>{'☒' if row['outreach_status'] == box else '☐'} {box.capitalize()}</span>" for box in _BOXES
        )
        cells = (f"<b>{escape(row['name'])}</b><br>{contacts}", escape(row["why"]), boxes, escape(row["outreach_note"]))
        rows.append(f"<tr><td>{'</td><td>'.join(cells)}</td></tr>")
    return f"""<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{title}</title>
<meta http-equiv="Content-Security-Policy" content="{_POLICY}"><style>{_STYLE}</style></head><body>
<h1>{title}</h1><blockquote>{escape(script(ask))}</blockquote>
<table><colgroup><col style="width:35%"><col style="width:19%"><col style="width:31%"></colgroup>
<thead><tr><th>Who</th><th>Why</th><th>Answer</th><th>Notes</th></tr></thead>{"".join(rows)}</table>
</body></html>""".encode()
