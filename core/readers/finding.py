"""What some files, zips and folders hold. Only what is needed is opened, and never private messages."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from core.errors import InputError
from core.pool import NETWORKS, Pool
from core.readers import authors, facebook, linkedin, references, twitter, works
from core.readers.account import Report
from core.readers.columns import alias, plain
from core.readers.files import File, in_folder, in_zip
from core.readers.gathered import Gathered
from core.readers.grid import Sheet
from core.readers.history_layout import could_be_history, is_history
from core.readers.sheets import CARDS, JSON, TEXT, WORKBOOKS, json_records, json_sheet, read_sheets
from core.readers.stops import named_stop
from core.readers.table_names import table_named

TABLES = (*TEXT, *WORKBOOKS, *JSON, *CARDS, *references.REFERENCES, ".parquet")
_PRIVATE = re.compile(
    r"(?i)(^|/)(\w*messages|direct-message[\w-]*|nachrichten|mensajes|mensagens|messaggi|berichten|outbox)(_\d+)?[./]"
)
_FACEBOOK_FOLDERS = re.compile(
    r"/(\w+_information|your_\w*activity\w*|connections|friends\w*|posts|comments\w*|groups|pages\w*|likes_and_\w+|following_and_\w+)(?=/|$)"
)
_READERS = {
    "X archive": twitter.read_archive,
    "LinkedIn export": linkedin.read_export,
    "Facebook export": facebook.read_export,
}
_PERSONAL = {"person_id", "email", "first_name", "volunteer", *NETWORKS}


@dataclass
class Found:
    """Parsed files whose columns have no roles yet, so that a change of roles need not read them again.

    `unread` has the accounts of files that were left unread, or whose works became sheets.
    """

    sheets: list[Sheet] = field(default_factory=list)
    archives: list[tuple[Pool, Report]] = field(default_factory=list)
    captures: list[tuple[Pool, Report]] = field(default_factory=list)
    unread: list[Report] = field(default_factory=list)

    def main_file(self, names: Sequence[str]) -> str:
        """Of the files that were given, the first that is a list of people, or else the first."""
        lists = [report.name for _, report in self.sheets if report.kind == "people"]
        return next((name for name in names if any(each.startswith(name) for each in lists)), names[0])


def find(sources: Sequence[Path | File]) -> Found:
    """Parse what is of use in these files, zips and folders."""
    finder, names = _Finder(), ", ".join(str(source.name) for source in sources)
    try:
        folders = [source for source in sources if isinstance(source, Path) and source.is_dir()]
        for folder in folders:
            finder.within(in_folder(folder), folder.resolve().name)
        finder.given([File.at(one) if isinstance(one, Path) else one for one in sources if one not in folders], names)
    except OSError as error:
        raise InputError(f"Cannot open {error.filename or names}: {error.strerror}. Check the path.") from error
    found = finder.found
    if finder.capture.report.name:
        found.captures.append((finder.capture.pool(), finder.capture.report))
    if finder.works:
        sheets, reports = authors.as_sheets(finder.works)
        found.sheets += sheets
        found.unread += reports
    lists = [frame for frame, report in found.sheets if report.kind == "people" and len(frame)]
    if finder.empty_lists and not (lists or found.archives or finder.capture.people):
        raise InputError(f"{finder.empty_lists[0]}, in {names}, is empty. It needs a header and a row for each person.")
    if not (found.archives or finder.capture.people or any(len(frame) for frame, _ in found.sheets)):
        raise InputError(
            f"{names} is empty, or holds no people. Give a sheet with a header and a row for each person, "
            "an X archive or saved X posts, a LinkedIn export, or a Facebook export in JSON rather than HTML."
        )
    return found


class _Finder:
    def __init__(self) -> None:
        self.found = Found()
        self.capture = Gathered("twitter", Report("", "saved X posts"))
        self.empty_lists: list[str] = []
        self.works: list[tuple[list[works.Work], Report]] = []  # gathered, so that authors are joined across files

    def given(self, files: list[File], name: str) -> None:
        """Files that the user picked one by one: each must be of use."""
        for file in files:
            if _PRIVATE.search(str(file.name)):
                raise InputError(f"{file.name} may hold private messages, which are never opened. Leave it out.")
        for file in self._without_archives(files, name, whole_folders=False):
            if file.suffix == ".zip":
                self.within(in_zip(file), str(file.name))
            elif file.suffix in TABLES:
                self._keep(self._sheets(file))
            else:
                raise InputError(f"{file.name} is not a kind of file that can be read. Give CSV, XLSX, JSON or a zip.")

    def within(self, files: list[File], name: str, depth: int = 0) -> None:
        """The files of a folder or zip, which may hold much else."""
        files = [file for file in files if not _PRIVATE.search(str(file.name).removeprefix(name))]
        files = self._without_archives(files, name, whole_folders=True)
        homes = [
            file.name.parent for file in files if file.suffix in TABLES and table_named(file.name.stem) == "people"
        ]
        home = min(homes, key=lambda folder: len(folder.parts), default=None)
        sheets = []
        for file in files:
            named = table_named(file.name.stem) if file.suffix in TABLES else None
            holds_stops = bool(named_stop(file.name.stem))
            if file.suffix == ".zip" and depth < 2:
                self.within(in_zip(file), str(file.name), depth + 1)
            elif file.suffix not in TABLES or (file.suffix in ("", ".txt") and not (named or holds_stops)):
                continue
            elif holds_stops and file.suffix not in JSON and home in (None, file.name.parent):
                sheets += self._sheets(file)
            elif named and home in (None, file.name.parent):
                sheets += (tables := self._sheets(file))
                if named == "people" and not any(len(frame) for frame, _ in tables):
                    self.empty_lists.append(str(file.name))
            elif home is None or file.suffix in JSON:
                try:
                    sheets += [sheet for sheet in self._sheets(file) if home is None]
                except InputError:
                    if home is None:
                        raise
            elif file.name.parent == home:
                sheets += self._histories(file)
        self._keep(sheets)

    def _histories(self, file: File) -> list[Sheet]:
        """A file that lies beside the list of people is of use only if it is history or works."""
        works_before = len(self.works)
        try:
            sheets = [sheet for sheet in self._sheets(file) if sheet[1].kind == "history"]
        except InputError:
            sheets = []
        if not sheets and len(self.works) == works_before:
            self._leave(Report(str(file.name)))
        return sheets

    def _sheets(self, file: File) -> list[Sheet]:
        sheets = []
        for frame, report in self._tables(file):
            if report.kind == "people" and len(frame) and (headers := works.table_of_works(frame)):
                self.works.append((works.from_table(frame, headers), report))
            else:
                sheets.append(_recognised((frame, report)))
        return sheets

    def _tables(self, file: File) -> list[Sheet]:
        report = Report(str(file.name))
        if file.suffix in references.REFERENCES:
            with _unfamiliar(report.name):
                self.works.append((references.from_references(file, report), report))
            return []
        if file.suffix not in JSON:
            return read_sheets(file)
        records = json_records(file, report)
        with _unfamiliar(report.name):
            if listed := references.from_openalex(records):
                self.works.append((listed, report))
                return []
        if not any(map(twitter.is_capture, records.values())):
            return [json_sheet(records, report, file.name.stem)]
        # Captures refer to each other by account number, so they are gathered as one.
        whole = self.capture.report
        whole.name = f"{whole.name.removesuffix(' and others')} and others" if whole.name else report.name
        whole.events += [(action, f"{why}, in {file.name.name}", *rows) for action, why, *rows in report.events]  # type: ignore[misc]
        with _unfamiliar(report.name):
            twitter.read_capture(records.values(), self.capture)
        return []

    def _keep(self, sheets: list[Sheet]) -> None:
        """Of sheets that came together, leave those that are probably not of people: a legend, a list of events."""
        lists = {report.name: frame for frame, report in sheets if report.kind == "people" and len(frame)}
        opted_out = [report.name for _, report in sheets if report.name in lists and named_stop(report.title)]
        lists = {name: frame for name, frame in lists.items() if name not in opted_out}
        wanted = (
            [name for name in lists if table_named(re.split(r"/|, sheet ", name)[-1].partition(".")[0]) == "people"]
            or [name for name in lists if any((alias(header) or "?")[0] in _PERSONAL for header in lists[name])]
            or sorted(lists, key=lambda name: -lists[name].size)[:1]
        )
        # Those who opted out come last, so that the list itself gives people their ids.
        for frame, report in sorted(sheets, key=lambda sheet: sheet[1].name in opted_out):
            if report.name in (*wanted, *opted_out) or report.kind not in ("people", ""):
                self.found.sheets.append((frame, report))
            else:
                self._leave(report)

    def _leave(self, report: Report) -> None:
        reason = "left unread, as it is empty or seems not to be part of the list; give it on its own if it is"
        self.found.unread.append(Report(report.name, events=[("note", reason, 0, [])]))

    def _without_archives(self, files: list[File], name: str, whole_folders: bool) -> list[File]:
        """Read each personal archive among these files, and return the files that belong to none."""
        groups = defaultdict(list)
        for file in files:
            if twitter.in_archive(file):
                groups["X archive", file.name.parent].append(file)
            elif facebook.section(file):
                root = _FACEBOOK_FOLDERS.split(f"/{file.name.parent}")[0].removeprefix("/")
                groups["Facebook export", PurePosixPath(root)].append(file)
            elif linkedin.section(file):
                groups["LinkedIn export", file.name.parent].append(file)
        for (kind, root), members in groups.items():
            if kind == "LinkedIn export":
                members += [file for file in files if file.name.parent == root and linkedin.companion(file)]
            root = root.parent if root.name == "data" else root
            report = Report(str(root) if root.name else name, kind)
            with _unfamiliar(report.name):
                self.found.archives.append((_READERS[kind](members, report).pool(), report))
            used = {member.name for member in members}
            files = [
                file
                for file in files
                if table_named(file.name.stem) == "people"
                or file.suffix == ".zip"
                or not (file.name in used or (whole_folders and file.name.is_relative_to(root)))
            ]
        return files


def _recognised(sheet: Sheet) -> Sheet:
    """History has no set name or headers, so it is told from a list of people by its rows."""
    frame, report = sheet
    if report.kind == "people" and table_named(report.title) is None and is_history(frame, report.title):
        report.kind = "history"
    elif report.kind == "history" and "date" not in map(plain, frame) and not could_be_history(frame):
        report.kind = "people"  # such as the staff of a department of history
    return sheet


@contextmanager
def _unfamiliar(name: str) -> Iterator[None]:
    """Networks change their layouts without notice."""
    try:
        yield
    except (KeyError, TypeError, AttributeError, ValueError, csv.Error) as error:
        raise InputError(f"{name} is not laid out as expected. Give it as it was downloaded, unedited.") from error
