"""Results that are not worth computing twice, kept in bounded memory and, for a saved project, in its cache folder."""

import hashlib
import shutil
import sysconfig
import threading
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakValueDictionary

T = TypeVar("T")
MEMORY_BYTES = 1_500_000_000
DISK_BYTES = 2_000_000_000
_UNWEIGHED_SHARE = 1 / 3  # of the memory: what a value that could not be written out is taken to weigh
_STRETCH = 1.5  # times the largest value: the least room that there is


def digest(*parts: object) -> str:
    """A short digest of text, numbers, and containers or frozen dataclasses of them."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


class Latest:
    """The last value that was computed under each name."""

    def __init__(self) -> None:
        self._held: dict[str, tuple[object, Any]] = {}

    def __call__(self, name: str, key: object, compute: Callable[[], T]) -> T:
        held = self._held.get(name)
        if held is None or held[0] != key:
            return self.hold(name, key, compute())
        return held[1]

    def hold(self, name: str, key: object, value: T) -> T:
        self._held[name] = key, value
        return value

    def clear(self) -> None:
        self._held.clear()


class Cache:
    """`kept` is for slow results, and `latest` for quick ones that every click needs.

    An erasure voids a cache: `is_current` then says no, and nothing that is computed afterwards reaches the disk.
    Entries on the disk are found only by a cache of the same `era`.
    """

    def __init__(
        self, folder: Path | None = None, era: str = "", is_current: Callable[[], bool] = lambda: True
    ) -> None:
        self._folder = folder
        self._era = era
        self._is_current = is_current
        self._memory: dict[str, tuple[Any, int]] = {}
        self._guard = threading.Lock()
        self._turns: WeakValueDictionary[str, Any] = WeakValueDictionary()
        self.latest = Latest()

    def kept(self, name: str, key: object, compute: Callable[[], T]) -> T:
        """The least recently used values go first. Two tabs that want one value compute it once."""
        if self._folder is None:
            return self.latest(name, key, compute)
        entry = self._entry(name, key)
        with self._guard:
            turn = self._turns.setdefault(entry, threading.RLock())
        with turn:
            found = self._memory.get(entry) or _load(self._folder, entry)
            if found is None:
                value = compute()
                found = value, _store(self._folder, entry, value, self._is_current)
            with self._guard:
                self._memory.pop(entry, None)
                self._memory[entry] = found
                sizes = {held: size for held, (_, size) in self._memory.items()}
                for stale in _over(sizes, MEMORY_BYTES):
                    del self._memory[stale]
        return found[0]

    def keep_again(self, name: str, key: object, value: object) -> None:
        """Write out a kept value that has grown."""
        if self._folder:
            entry = self._entry(name, key)
            with suppress(OSError):
                for file in self._folder.glob(f"{entry}-*"):
                    file.unlink()
            _store(self._folder, entry, value, self._is_current)

    def has(self, name: str, key: object) -> bool:
        entry = self._entry(name, key)
        return entry in self._memory or bool(self._folder and any(self._folder.glob(f"{entry}-[0-9]*")))

    def clear(self) -> None:
        self.latest.clear()
        with self._guard:
            self._memory.clear()
        if self._folder:
            shutil.rmtree(self._folder, ignore_errors=True)

    def _entry(self, name: str, key: object) -> str:
        return digest(name, key, self._era, code_version())


def _load(folder: Path, entry: str) -> tuple[Any, int] | None:
    import joblib

    for file in folder.glob(f"{entry}-*"):
        with suppress(OSError):
            if file.name == f"{entry}-{_checksum(file)}":
                file.touch()
                return joblib.load(file), file.stat().st_size
            file.unlink()
    return None


def _store(folder: Path, entry: str, value: object, is_current: Callable[[], bool]) -> int:
    """Returns the value's size. With no room on the disk, the value is just not kept there."""
    import joblib

    unfinished = folder / f"{entry}-unfinished"
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
        unfinished.touch(mode=0o600)
        joblib.dump(value, unfinished)
        size = unfinished.stat().st_size
        if is_current():
            unfinished.replace(folder / f"{entry}-{_checksum(unfinished)}")
        files = sorted(folder.glob("*-*"), key=lambda file: file.stat().st_mtime_ns)
        for stale in _over({file: file.stat().st_size for file in files}, DISK_BYTES):
            stale.unlink()
    except OSError:
        return int(MEMORY_BYTES * _UNWEIGHED_SHARE)
    finally:
        with suppress(OSError):
            unfinished.unlink()
    return size


def _over(sizes: dict[T, int], limit: int) -> list[T]:
    """What must go, of entries given oldest first. The limit stretches for a very large pool, whose signals would
    otherwise be pushed out by each small result and made again."""
    excess = sum(sizes.values()) - max(limit, _STRETCH * max(sizes.values(), default=0))
    before = accumulate(sizes.values(), initial=0)
    return [entry for entry, dropped in zip(sizes, before, strict=False) if dropped < excess]


@cache
def code_version() -> str:
    """A digest of the files of `core`, and of the names and versions of the installed libraries."""
    libraries = sorted(Path(sysconfig.get_path("purelib")).glob("*.dist-info"))
    files = [file for file in Path(__file__).parent.rglob("*.*") if file.is_file() and file.suffix != ".pyc"]
    return digest(libraries, [_checksum(file) for file in sorted(files)])


def _checksum(file: Path) -> int:
    checksum = 0
    with file.open("rb") as stream:
        while block := stream.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum
