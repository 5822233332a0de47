"""Files on disk and in zips, opened only when they are needed, and the limits on their size."""

import io
import os
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from core.errors import InputError

MEGABYTE = 1 << 20
MAX_UPLOAD_BYTES = 1_000 * MEGABYTE
MAX_TEXT_BYTES = 1_000 * MEGABYTE
MAX_UNPACKED_BYTES = 4_000 * MEGABYTE
MAX_FILES = 500_000
MAX_PEOPLE = 100_000
MAX_ROWS = {
    "people": 1_000_000,
    "posts": 30_000_000,
    "links": 80_000_000,
    "targets": 30_000_000,
    "accounts": 1_000_000,
    "history": 10_000_000,
}
MAX_COLUMNS = 2_000
MAX_SHEET_CELLS = 100_000_000
MAX_CELL = 1_000_000
# What spreadsheets save. With rarer encodings to choose from, a few accents are often taken for one of those.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp932", "gb18030", "big5", "cp949"),
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256"),
)
# A few names are too little to tell a language by. Shown this after them, chardet settles a doubt for Windows-1252.
_ENGLISH = b" The names and addresses of the people on this list, with their interests and other things that they said."


@dataclass(frozen=True)
class File:
    """A file, or a member of a zip. `name` is its path as the user knows it; `path` is set if it is on disk."""

    name: PurePosixPath
    size: int
    open: Callable[[], IO[bytes]]
    path: Path | None = None

    @classmethod
    def at(cls, path: Path, name: str = "") -> "File":
        return cls(PurePosixPath(name or path.name), path.stat().st_size, lambda: path.open("rb"), path)

    @classmethod
    def of(cls, name: str, data: bytes) -> "File":
        return cls(PurePosixPath(name), len(data), lambda: io.BytesIO(data))

    @property
    def suffix(self) -> str:
        return self.name.suffix.lower()

    def load(self, size: int | None = None) -> bytes:
        """The whole file, or its first `size` bytes."""
        try:
            with self.open() as stream:
                return stream.read(size or (-1 if self.path else self.size + 1))
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
            raise InputError(f"{self.name} cannot be unpacked. Unzip it yourself, or download it again.") from error

    def source(self) -> Path | io.BytesIO:
        return self.path or io.BytesIO(self.load())

    def text(self) -> str:
        import chardet

        within(self.size // MEGABYTE, MAX_TEXT_BYTES // MEGABYTE, "MB of text", self.name)
        data = self.load()
        shown = data + _ENGLISH
        encoding = chardet.detect(shown, max_bytes=len(shown) + 1, include_encodings=_ENCODINGS)["encoding"]
        return data.decode(encoding or "utf-8", errors="replace").lstrip("\ufeff")


def within(count: int, limit: int, what: str, name: object) -> None:
    if count > limit:
        raise InputError(f"{name} is past the limit of {limit:,} {what}. Leave out what you do not need, or split it.")


def in_folder(folder: Path) -> list[File]:
    files = []
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(filter(_visible, folders))
        paths = [Path(parent, name) for name in sorted(filter(_visible, names))]
        files += [File.at(path, path.relative_to(folder).as_posix()) for path in paths if path.is_file()]
        within(len(files), MAX_FILES, "files", folder)
    return files


def in_zip(file: File) -> list[File]:
    """The members of a zip. Nothing is written to disk, and only members that are read count towards the limit."""
    try:
        archive = zipfile.ZipFile(file.source())
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise InputError(f"{file.name} is cut short or damaged. Download or save it again.") from error
    within(len(archive.infolist()), MAX_FILES, "files", file.name)
    unpacked: dict[str, int] = {}

    def open_member(member: zipfile.ZipInfo) -> IO[bytes]:
        if member.flag_bits & 1:
            raise InputError(f"{file.name} is protected by a password. Unzip it yourself and give the files inside.")
        unpacked[member.filename] = member.file_size
        within(sum(unpacked.values()) // MEGABYTE, MAX_UNPACKED_BYTES // MEGABYTE, "MB unpacked", file.name)
        return archive.open(member)

    named = {PurePosixPath(m.filename.replace("\\", "/")): m for m in archive.infolist() if not m.is_dir()}
    return [
        File(
            file.name.joinpath(*(part for part in name.parts if part != "/")),
            member.file_size,
            partial(open_member, member),
        )
        for name, member in sorted(named.items())
        if all(map(_visible, name.parts))
    ]


def _visible(name: str) -> bool:
    return not name.startswith((".", "__MACOSX", "__pycache__", "~$"))
