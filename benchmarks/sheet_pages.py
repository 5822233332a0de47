"""Take a sheet through the pages without a browser, and after each step print the CPU seconds so far as JSON.

It is run by `benchmarks.sheets` as a script inside each checkout, so it imports nothing of the project.
"""

import gc
import json
import sys
import time
from pathlib import Path
from typing import Any

from streamlit import config
from streamlit.testing.v1 import AppTest


def new_tab() -> AppTest:
    return AppTest.from_file(Path("dashboard/app.py").resolve(), default_timeout=3600)


def main(sheet: str) -> None:
    # As under `whotoask dashboard`, whose launcher and settings `AppTest` passes by.
    gc.set_threshold(50_000)
    config.set_option("runner.postScriptGC", False)
    app = new_tab().run()
    seconds: dict[str, float] = {}

    def find(kind: str, label: str) -> Any:
        return next(widget for widget in app.get(kind) if getattr(widget, "label", "").startswith(label))

    def run(step: str = "") -> None:
        start = time.process_time()
        app.run()
        if app.exception:
            raise RuntimeError(app.exception[0].stack_trace)
        if step:
            seconds[step] = seconds.get(step, 0) + time.process_time() - start
            print(json.dumps(seconds), flush=True)

    def visit(page: str, step: str = "") -> None:
        app.switch_page(f"views/{page}.py")
        run(step)

    def press(label: str, step: str) -> None:
        find("button", label).click()
        run(step)

    def read(step: str) -> None:
        visit("people")
        find("text_input", "Path of a folder").set_value(sheet)
        press("Read it", step)

    read("import")
    for switch in app.toggle:
        if "-switch-" in (switch.key or ""):
            switch.set_value(True)
    run()
    press("Start a project", "import")
    visit("volunteers", "first ranking")
    visit("accuracy", "first visit to Accuracy")
    visit("topics", "first visit to Topics")
    read("re-import")
    press("Add to my list", "re-import")

    # On a sheet without posts, the first release's Outreach page fails for anyone past row 127 who is looked up or has
    # a status. So the first person is erased, which is the same work as for any other, and the decision comes last.
    visit("outreach")
    for search in app.text_input:
        if search.label == "Search the list":
            search.set_value("@")
    run()
    lookup = find("selectbox", "Record an answer")
    lookup.set_value(lookup.options[0].split(" · ")[1])
    run()
    press("Erase this person", "erase")

    app = new_tab()
    run("ranking after the erasure")
    app.session_state["card-tab"] = "Decide"
    run()
    app.session_state["card-tab"] = "Decide"
    find("button_group", "Status of").set_value("contacted")
    press("Record", "record one decision")


if __name__ == "__main__":
    main(sys.argv[1])
