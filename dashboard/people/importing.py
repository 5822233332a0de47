"""Bringing files in: choose them, check what they were read as, and add them to the list."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

import streamlit as st

import sample_data
from core.errors import InputError
from core.pool import NETWORKS
from core.pool.changes import What
from core.projects.importing import Pending
from core.readers import File, Imported, Report, find, pasted
from core.readers.files import MAX_UPLOAD_BYTES, MEGABYTE, within
from core.readers.stops import name_source, named_stop
from core.wording import network_name
from dashboard.frame import state, widgets
from dashboard.frame.text import plain, show_error
from dashboard.outreach import returns
from dashboard.people import changes, held_back, history
from dashboard.people.account import account_table
from dashboard.people.columns import choose_roles

DONE = "import-done"
_PENDING, _ROUND = "import-pending", "import-round"


def is_pending() -> bool:
    return _PENDING in st.session_state


def choose_files() -> None:
    """The three ways in. Whatever is given is read at once, and waits for `review`."""
    # Switching project empties the session, and the new key then empties the uploader.
    turn = st.session_state.setdefault(_ROUND, secrets.token_hex(4))
    sources: list[Path | File] = []
    files, paste, path = st.tabs(["Upload files", "Paste handles", "Open a large list"])
    with files:
        uploads = st.file_uploader(
            "People, shifts, events or gifts, as your CRM, mailing list or form exports them; or saved posts",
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
    project = None if state.is_sample() else state.project()
    name = PurePosixPath(found.main_file([str(source.name) for source in sources])).stem
    st.session_state[_PENDING] = Pending(found, project, name)
    if project:
        returns.hold_if_news(found.sheets)


def review() -> None:
    """What the files were read as, open to correction. Nothing is saved before the button is pressed."""
    pending: Pending = st.session_state[_PENDING]
    if returns.is_holding():
        st.subheader("First, the statuses in this file")
        returns.review(state.workspace(), state.ask())
        return
    st.subheader("Check and add")
    top, result = st.container(), None
    with top:
        try:
            with st.spinner("Putting the list together…", show_time=True):
                result = pending.outcome()
        except InputError as error:
            show_error(error)
        else:
            st.write(_summary(pending))
            held_back.show_sources(result.pool)
        with st.container(horizontal=True):
            label = "Start a project with these people"
            if pending.project:
                label = f"Add to my list “{plain(pending.project.name)}”"
            if st.button(label, type="primary", icon=":material/check:", disabled=not result):
                _add(pending)
            st.button("Cancel", on_click=_close)
    if result:
        _choose_owners(pending, result)
    if result and pending.project and not (pending.changes().empty and pending.forecast().new_history):
        _show_changes(pending)
    reports = {report.name: report for report in result.reports} if result else {}
    pool = result.pool if result else None
    for place, (frame, report) in enumerate(pending.lists()):
        st.markdown(f"**Columns of {plain(report.name)}**")
        key = f"import-roles-{id(pending)}-{place}"
        read = reports.get(report.name)
        choose_roles(frame, read, pending.choices.columns, key, pending.choose, pool=pool)
        if read:
            held_back.pick_values(frame, read.roles, pending.choices, f"{key}-stops", pending.choose)
            _ask_about_name(pending, read, key)
        history.offer_as_history(pending, frame, report, key)
    history.choose_layouts(pending)
    if result:
        st.markdown("**What was read**")
        account_table([vars(report) for report in result.reports])
        if not pending.project and result.unapplied:
            st.markdown("**Where rows disagree**")
            table = pending.changes()
            changes.show(table[table["what"] == What.NOT_APPLIED], "import-disputes")


def _show_changes(pending: Pending) -> None:
    key, table = f"import-{id(pending)}", pending.changes()
    st.markdown("**What will change**")
    changes.show(table, f"{key}-changes")

    def choose(**fields: Any) -> None:
        pending.choices = replace(pending.choices, **fields)

    if pending.choices.overwrite or (table["what"] == What.NOT_APPLIED).any():
        widgets.bound(
            st.checkbox,
            "This is a newer export: let it clear cells, and take skills and tags away",
            f"{key}-overwrite",
            pending.choices.overwrite,
            lambda ticked: choose(overwrite=ticked),
            help="Otherwise a blank clears nothing, and skills and tags add up. Opt-outs stay either way.",
        )
    if missing := len(pending.outcome().missing):
        label = f"Remove the {widgets.people(missing)} missing from this file"
        widgets.bound(
            st.checkbox, label, f"{key}-remove", pending.remove_missing, partial(setattr, pending, "remove_missing")
        )
    if renamed := pending.renamed():
        first = " → ".join(next(iter(renamed.values())))
        widgets.bound(
            st.multiselect,
            "Some have the id or address of somebody on the list, under another name. Pick any who are two people.",
            f"{key}-apart",
            list(pending.choices.apart),
            lambda ids: choose(apart=ids),
            options=list(renamed),
            format_func=lambda person: " → ".join(renamed[person]),
            placeholder=f"Taken as one person: {first}"
            + (f", and {len(renamed) - 1:,} more" if len(renamed) > 1 else ""),
        )


def _ask_about_name(pending: Pending, report: Report, key: str) -> None:
    if not named_stop(report.title):
        return
    source = name_source(report.title)

    def answered(counts: bool) -> None:
        others = {name: values for name, values in pending.choices.stop_values.items() if name != source}
        pending.choices = replace(pending.choices, stop_values=others if counts else others | {source: ()})

    label = f"Take the name “{plain(report.title)}” to mean that these people are not to be contacted"
    widgets.bound(st.checkbox, label, f"{key}-name", source not in pending.choices.stop_values, answered)


def _summary(pending: Pending) -> str:
    forecast = pending.forecast()
    is_addition = forecast.new < forecast.people
    new = f", {forecast.new:,} of them new" if is_addition else ""
    text = f"Your list will hold **{widgets.people(forecast.people)}**{new}. "
    text += f"Known volunteers: **{forecast.volunteers:,}**. Not to be contacted: **{forecast.barred:,}**."
    if forecast.history:
        more = f", {forecast.new_history:,} of them new" if 0 <= forecast.new_history < forecast.history else ""
        text += f" Rows of history: **{forecast.history:,}**{more}."
    if forecast.erased:
        text += f" Left out, as you erased them: **{forecast.erased:,}**."
    if forecast.skipped_rows:
        text += f" Rows skipped: **{forecast.skipped_rows:,}**; see why below."
    return text


def _choose_owners(pending: Pending, result: Imported) -> None:
    listed = result.pool.people
    for archive, owner in result.owners.items():
        labels = (
            listed["name"].fillna("No name") + " (" + listed["email"].fillna(listed.index.to_series()) + ")"
        ).to_dict()
        key = f"import-owner-{id(pending)}-{archive}"
        st.selectbox(
            f"Whose is {plain(archive)}?",
            listed.index,
            listed.index.get_loc(owner),
            labels.get,
            key=key,
            on_change=lambda archive=archive, key=key: pending.owners.update({archive: st.session_state[key]}),
            help="An archive joins the person who has its email or handle. If it did not, choose them here.",
            width=480,
        )


def _add(pending: Pending) -> None:
    with st.spinner("Saving…", show_time=True):
        project = pending.commit()
    if not pending.project:
        state.open_project(project.id)
    _close()
    st.session_state[DONE] = True
    st.rerun()


def _close() -> None:
    """Dropping the uploader's key empties it, so that the files are not kept."""
    st.session_state.pop(_PENDING, None)
    st.session_state.pop(_ROUND, None)
