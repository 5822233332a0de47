"""From pasted handles to an exported short list, in a browser, against the reference server."""

import pandas as pd
from playwright.sync_api import expect

from benchmarks.browser import chromium, dashboard, download, press, type_in, visit

NAMES = ("noor", "emeka", "wanda", "piet", "tomas", "ticker", "quiet", "nobody")


def test_pasted_handles_become_an_exported_short_list():
    with chromium() as browser, dashboard() as address:
        page = browser.new_page(viewport={"width": 1366, "height": 900})
        page.set_default_timeout(90_000)
        page.goto(address)
        visit(page, "People")
        page.get_by_role("tab", name="Paste handles").click()
        page.get_by_label("Handles or profile links").fill("\n".join(f"@{name}.test" for name in NAMES))
        press(page, "Read these handles")
        press(page, "Start a project with these people")
        press(page, "Collect 8 accounts")
        expect(page.get_by_text("6 collected, 1 ")).to_be_visible(timeout=60_000)

        visit(page, "Volunteers")
        type_in(page, "Your cause", "food bank")
        exported = pd.read_csv(download(page, "CSV"))
    assert set(exported["name"][:2]) == {"Noor Haddad", "Emeka Obi"}
    assert exported["score"].is_monotonic_decreasing
    assert exported["why"].notna().all()
    assert "Weather Ticker" not in set(exported["name"])
