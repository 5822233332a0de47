"""Bringing files in: choose them, check what they were read as, and add them to the list."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path, PurePosixPath

import pandas as pd
import streamlit as st

import sample_data
from core.errors import InputError
from core.pool import NETWORKS
from core.readers import File, Found, Imported, assemble, find, pasted
from core.readers.files import MAX_UPLOAD_BYTES, MEGABYTE, within
from core.wording import network_name
from dashboard import decisions, state
from dashboard.importing_tables import account_table, choose_roles, conflicts_table
from dashboard.text import plain, show_error

DONE = "import-done"
_PENDING, _ROUND = "import-pending", "import-round"
_ACCOUNTS_KEPT = 10


@dataclass
class Pending:
    """Files that have been read but not yet added, and the user's corrections so far."""

    found: Found
    name: str
    columns: dict[str, str]
    owners: dict[str, str] = field(default_factory=dict)
    outcome: tuple[str, Imported] | None = None


def is_pending() -> bool:
    return _PENDING in st.session_state


def choose_files() -> None:
    """The three ways in. Whatever is given is read at once, and waits for `review`."""
    turn, sources = st.session_state.setdefault(_ROUND, 0), list[Path | File]()
    files, paste, path = st.tabs(["Upload files", "Paste handles", "Open a large list"])
    with files:
        uploads = st.file_uploader(
            "A spreadsheet of people as your CRM, mailing list or form exports it; or saved social media posts",
            accept_multiple_files=True,
            key=f"import-files-{turn}",
            on_change=lambda: st.session_state.update({"import-changed": True}),
        )
        if st.session_state.pop("import-changed", False):
            st.session_state.pop(_PENDING, None)
            sources += [File.of(upload.name, upload.getvalue()) for upload in uploads]
        if not uploads:
            with st.container(horizontal=True):
                for label, name in (("Blank template", "template.csv"), ("Fictional CRM example", "crm_export.csv")):
                    content = (sample_data.FOLDER / "examples" / name).read_bytes
                    st.download_button(
                        label, content, name, icon=":material/download:", type="tertiary", on_click="ignore"
                    )
    with paste, st.form(f"import-paste-{turn}", border=False):
        text = st.text_area("Handles or profile links, one a line", placeholder="@ana.bsky.social\n@ben@example.social")
        network = st.selectbox("Names that do not show their network are on", NETWORKS, 2, network_name, width=320)
        st.caption("X, LinkedIn and Facebook handles bring no evidence without a file from their owner.")
        if st.form_submit_button("Read these handles"):
            sources.append(pasted(text, network))
    with path, st.form(f"import-path-{turn}", border=False):
        where = st.text_input("Path of a folder, zip or file on this computer", help="For what is too large to upload.")
        if st.form_submit_button("Read it") and (where := where.strip().strip("\"'")):
            sources.append(Path.home() / where[2:] if where.startswith("~/") else Path(where))
    if sources:
        _read(sources)


def _read(sources: Sequence[Path | File]) -> None:
    st.session_state.pop(_PENDING, None)
    st.session_state.pop(DONE, None)
    try:
        for source in sources:
            if isinstance(source, File):
                within(source.size // MEGABYTE, MAX_UPLOAD_BYTES // MEGABYTE, "MB for an upload", source.name)
        with st.spinner("Reading…", show_time=True):
            found = find(sources)
    except InputError as error:
        show_error(error)
        return
    columns = {} if state.is_sample() else state.setting("columns", {})
    st.session_state[_PENDING] = Pending(found, PurePosixPath(sources[0].name).stem, columns)


def review() -> None:
    """What the files were read as, open to correction. Nothing is saved before the button is pressed."""
    pending: Pending = st.session_state[_PENDING]
    st.subheader("Check and add")
    top, result = st.container(), None
    with top:
        try:
            result = _outcome(pending)
        except InputError as error:
            show_error(error)
        else:
            st.write(_summary(result))
        with st.container(horizontal=True):
            label = "Start a project with these people" if state.is_sample() else "Add to my list"
            if st.button(label, type="primary", icon=":material/check:", disabled=not result) and result:
                _add(pending, result)
            st.button("Cancel", on_click=_close)
    if result:
        _choose_owners(pending, result)
    reports = {report.name: report for report in result.reports} if result else {}
    pool = result.pool if result else None
    for place, (frame, report) in enumerate(sheet for sheet in pending.found.sheets if sheet[1].kind == "people"):
        st.markdown(f"**Columns of {plain(report.name)}**")
        st.caption("Change any guess that is wrong. Your corrections are remembered for the next file.")
        key = f"import-roles-{id(pending)}-{place}"
        choose_roles(frame, reports.get(report.name), pending.columns, key, pending.columns.update, pool=pool)
    if result:
        st.markdown("**What was read**")
        account_table([vars(report) for report in result.reports])
        conflicts_table(result.conflicts, result.pool)


def _outcome(pending: Pending) -> Imported:
    key = repr((pending.columns, pending.owners, state.evidence_key(), state.labels_key()))
    if not pending.outcome or pending.outcome[0] != key:
        with st.spinner("Putting the list together…", show_time=True):
            onto = None if state.is_sample() else state.stored_pool()
            pending.outcome = key, assemble(pending.found, pending.columns, onto, pending.owners)
    return pending.outcome[1]


def _summary(result: Imported) -> str:
    people, before = result.pool.people, 0
    if not state.is_sample():
        people, before = people.drop(state.project().erased_among(result.pool)), len(state.stored_pool().people)
    text = f"Your list will hold **{decisions.people(len(people))}**"
    text += f", {len(people) - before:,} of them new. " if before else ". "
    text += f"Known volunteers: **{(people['volunteer'] == 'yes').sum():,}**. "
    text += f"Not to be contacted: **{(people['do_not_contact'] == 'yes').sum():,}**."
    skipped = sum(count for report in result.reports for action, _, count, _ in report.events if action == "skipped")
    if erased := len(result.pool.people) - len(people):
        text += f" Left out, as you erased them: **{erased:,}**."
    if skipped:
        text += f" Rows skipped: **{skipped:,}**; see why below."
    return text + ("  \nAnyone who is on your list but missing from the new file stays on the list." if before else "")


def _choose_owners(pending: Pending, result: Imported) -> None:
    people = result.pool.people
    for archive, owner in result.owners.items():
        labels = (
            people["name"].fillna("No name") + " (" + people["email"].fillna(people.index.to_series()) + ")"
        ).to_dict()
        key = f"import-owner-{id(pending)}-{archive}"
        st.selectbox(
            f"Whose is {plain(archive)}?",
            people.index,
            people.index.get_loc(owner),
            labels.get,
            key=key,
            on_change=lambda archive=archive, key=key: pending.owners.update({archive: st.session_state[key]}),
            help="An archive joins the person who has its email or handle. If it did not, choose them here.",
            width=480,
        )


def _add(pending: Pending, result: Imported) -> None:
    with st.spinner("Saving…", show_time=True):
        if state.is_sample():
            state.start_project("My list" if result.owners else pending.name, result.pool)
        else:
            state.save_pool(result.pool)
    # An archive's file name may name its owner, and a conflict holds cell values: erasure would miss both.
    reports = [
        {"name": report.kind if report.name in result.owners else report.name}
        | {part: getattr(report, part) for part in ("kind", "read", "used", "events")}
        for report in result.reports
    ]
    disputed = pd.Series([column for _, column, *_ in result.conflicts]).value_counts().to_dict()
    account = {"date": date.today().isoformat(), "reports": reports, "conflicts": disputed}
    state.remember("imports", [account, *state.setting("imports", [])][:_ACCOUNTS_KEPT])
    state.remember("columns", state.setting("columns", {}) | pending.columns)
    _close()
    st.session_state[DONE] = result.conflicts
    st.rerun()


def _close() -> None:
    st.session_state.pop(_PENDING, None)
    # A new key empties the uploader, so that the files are not kept.
    st.session_state[_ROUND] = secrets.token_hex(4)
