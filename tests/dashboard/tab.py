"""One tab of the dashboard without a browser, driven by the labels that a user reads."""

import io
from pathlib import Path
from unittest.mock import patch

import pandas as pd
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.testing.v1 import AppTest

import dashboard
from core.projects import home

PAGES = ("people", "volunteers", "experts", "topics", "outreach", "accuracy")


class Tab:
    """`downloads` are the functions behind the download buttons on the page, by file name."""

    def __init__(self, **address):
        self.app = AppTest.from_file(Path(dashboard.__file__).with_name("app.py"), default_timeout=120)
        self.app.query_params.update(address)
        self.downloads = {}
        self.run()

    def run(self):
        add_deferred, self.downloads = MediaFileManager.add_deferred, {}

        def noting(manager, make, mimetype, coordinates, file_name=None, **more):
            self.downloads[file_name] = make
            return add_deferred(manager, make, mimetype, coordinates, file_name, **more)

        with patch.object(MediaFileManager, "add_deferred", noting):
            self.app.run()
        assert not self.app.exception, self.app.exception[0].stack_trace

    @property
    def project(self):
        return home.open_project(self.app.session_state["tab"].project_id)

    @property
    def ask(self):
        return self.app.session_state["tab"].ask

    @property
    def ranked(self):
        """The ranked table by id, which is empty if the page has none."""
        return next((table.value for table in self.app.dataframe if table.key == "ranked"), pd.DataFrame())

    @property
    def text(self):
        kinds = ("title", "subheader", "markdown", "caption", "text", "info", "success", "warning", "error", "code")
        return "\n".join(element.value for kind in kinds for element in self.app.get(kind)).replace("\\", "")

    def find(self, kind, label):
        """The first usable widget of a kind whose label starts so, or None."""
        widgets = (widget for widget in self.app.get(kind) if not widget.disabled)
        return next((widget for widget in widgets if widget.label.replace("\\", "").startswith(label)), None)

    def visit(self, page):
        self.app.switch_page(f"views/{page}.py")
        self.run()

    def set(self, kind, label, value):
        self.find(kind, label).set_value(value)
        self.run()

    def press(self, label):
        self.find("button", label).click()
        self.run()

    def open_tab(self, key, title):
        self.app.session_state[key] = title
        self.run()

    def click_row(self, person):
        self.app.session_state[f"picks-{self.ask.id}-{self.ask.about}"].clicked = person
        self.open_tab("card-tab", "Decide")

    def look_up(self, person):
        self.visit("outreach")
        self.set("selectbox", "Record an answer", person)

    def record(self, status, note=""):
        self.find("button_group", "Status of").set_value(status)
        self.find("text_input", "Note").set_value(note)
        self.press("Record")

    def upload(self, name, content):
        self.visit("people")
        self.app.main.file_uploader[0].set_value([(name, content, "text/csv")])
        self.run()

    def add_file(self, name, content):
        self.upload(name, content)
        self.press("Add to my list" if self.find("button", "Add to my list") else "Start a project with")

    def export(self):
        (make,) = (make for name, make in self.downloads.items() if name.startswith("who-to") and name.endswith("csv"))
        return read_csv(make())


def read_csv(content):
    return pd.read_csv(io.BytesIO(content), dtype=str, keep_default_na=False, encoding="utf-8-sig")


def restart():
    """Drop all that the server holds in memory, and open a new tab."""
    home._opened.cache_clear()
    return Tab()
