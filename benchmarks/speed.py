"""Time each feature through the command line and through a real browser.

python -m benchmarks.speed POOL... [--baseline COMMAND] [--only commands|browser]

COMMAND is another program that takes `rank volunteers|experts POOL --out FILE`. It is timed beside ours.
"""

import argparse
import hashlib
import os
import shlex
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page

from benchmarks.browser import WHOTOASK, chromium, dashboard, press_row, settle

_TOPICS = ("water", "tax law", "marketing", "software design", "health care")
# From the user's last key or click to the frame after the page has finished running.
_STOPWATCH = """
for (const kind of ["pointerup", "keydown"]) addEventListener(kind, () => window.pressed = performance.now(), true);
new MutationObserver(changes => {
    if (changes.at(-1).target.dataset.testScriptState == "notRunning")
        requestAnimationFrame(() => setTimeout(() => window.drawn = performance.now()));
}).observe(document, {subtree: true, attributeFilter: ["data-test-script-state"]});
"""


def run(command: Sequence[str]) -> tuple[float, float]:
    """Seconds, and peak memory in GB."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{shlex.join(command)} failed")
    return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e9


def labels_of(pool: Path) -> list[str]:
    """The jobs for which the pool's people.csv has a label column."""
    header = (pool / "people.csv").read_text().partition("\n")[0].split(",")
    return [job for job, column in (("volunteers", "volunteer"), ("experts", "expertise")) if column in header]


def time_commands(pool: Path, baseline: str | None, folder: str) -> None:
    for job in labels_of(pool):
        for file in pool.glob("*.*"):  # so that no run is timed on the disk where another had the system's cache
            with file.open("rb") as content:
                hashlib.file_digest(content, "md5")
        words = ["rank", job, str(pool), "--out", f"{folder}/out.csv"]
        theirs = run([*shlex.split(baseline), *words]) if baseline else None
        seconds, memory = run([*WHOTOASK, *words])
        line = f"{pool.name}: rank {job}: {seconds:.1f} s, {memory:.2f} GB"
        if theirs:
            line += f"; baseline {theirs[0]:.1f} s, {theirs[1]:.2f} GB: {theirs[0] / seconds:.1f} times as fast"
            line += f" in {memory / theirs[1]:.0%} of the memory"
        print(line, flush=True)


@contextmanager
def launched(browser: Browser, home: str, what: str) -> Iterator[Page]:
    """Start the dashboard, and report the time from the command to a ranked table."""
    with browser.new_page(viewport={"width": 1366, "height": 900}) as page:
        page.set_default_timeout(600_000)
        page.add_init_script(_STOPWATCH)
        start = time.perf_counter()
        with dashboard({"WHOTOASK_HOME": home}) as address:
            page.goto(address)
            page.locator(".st-key-ranked canvas").first.wait_for()
            print(f"{what}: {time.perf_counter() - start:.1f} s", flush=True)
            settle(page)
            yield page


def timed(page: Page, what: str, actions: Sequence[Callable[[], object]]) -> None:
    """Report the median time that the page takes to answer each action."""
    waits = []
    for action in actions:
        page.evaluate("window.drawn = 0")
        action()
        page.wait_for_function("window.drawn > window.pressed")
        settle(page)
        waits.append(page.evaluate("window.drawn - window.pressed"))
        page.wait_for_timeout(500)
    print(f"{what}: {median(waits):,.0f} ms", flush=True)


def time_pages(browser: Browser, pool: Path, home: str) -> None:
    def go(name: str) -> Callable[[], None]:
        return page.get_by_test_id("stSidebarNav").get_by_role("link", name=name).click

    def slide(name: str, share: float) -> None:
        box = page.get_by_test_id("stSlider").filter(has_text=name).bounding_box()
        thumb = page.get_by_role("slider", name=name).bounding_box()
        assert box and thumb
        page.mouse.click(box["x"] + share * box["width"], thumb["y"] + thumb["height"] / 2)

    def ask(topic: str) -> None:
        page.get_by_label("Topic", exact=True).fill(topic)
        page.keyboard.press("Enter")

    def report(what: str, *actions: Callable[[], object]) -> None:
        timed(page, f"{pool.name}: {what}", actions)

    def choose(project: str) -> None:
        page.get_by_role("combobox", name="Project").click()
        page.get_by_role("option", name=project).click()

    shares = (0.3, 0.7, 0.5, 0.2, 0.6)
    with launched(browser, home, "first launch to ranked sample") as page:
        go("People")()
        page.get_by_role("tab", name="Open a large list").click()
        page.get_by_role("textbox", name="Path of a folder").fill(str(pool.resolve()))
        settle(page)
        report("read", partial(page.keyboard.press, "Enter"))
        report("save", page.get_by_role("button", name="Start a project with these people").click)
        report("first ranking", go("Volunteers"))
        if "volunteers" in labels_of(pool):
            report("α slider", *(partial(slide, "(α)", share) for share in shares))
        report("γ slider", *(partial(slide, "(γ)", share / 4) for share in shares))
        report("open a card", *(partial(press_row, page, row) for row in range(1, 5)))
        report("first visit to Experts", go("Experts"))
        if "experts" in labels_of(pool):
            report("expert slider", *(partial(slide, "(γ)", share) for share in shares))
        report("new expert topic", *(partial(ask, topic) for topic in _TOPICS))
        for name in ("Outreach", "People", "Experts", "Volunteers"):
            report(f"change page to {name}", go(name))
        page.get_by_role("tab", name="Decide").click()
        page.get_by_text("Said yes", exact=True).click()
        page.get_by_role("button", name="Record").click()
        settle(page)
        report("re-rank after a reply", page.get_by_role("button", name="Re-rank").click)
        report("switch to the sample", partial(choose, "Sample"))
    with launched(browser, home, "later launch to ranked sample") as page:
        report("reopen to ranked table", partial(choose, pool.name))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pools", nargs="+", type=Path)
    parser.add_argument("--baseline")
    parser.add_argument("--only", choices=["commands", "browser"])
    options = parser.parse_args()
    for pool in options.pools:
        with tempfile.TemporaryDirectory() as folder:
            if options.only != "browser":
                time_commands(pool, options.baseline, folder)
            if options.only != "commands":
                with chromium() as browser:
                    time_pages(browser, pool, f"{folder}/home")


if __name__ == "__main__":
    main()
