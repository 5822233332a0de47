"""Slow results, kept in bounded memory and in a project's own cache folder."""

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
# What a value that was never written out is taken to weigh.
_UNWEIGHED = MEMORY_BYTES // 48


class Cache:
    """The least recently used values go first. `era` changes when somebody is erased, and voids all earlier work."""

    def __init__(self, folder: Path, era: Callable[[], str]) -> None:
        self._folder, self._era = folder, era
        self._memory: dict[str, tuple[Any, int]] = {}
        self._guard = threading.Lock()
        self._turns: WeakValueDictionary[str, Any] = WeakValueDictionary()

    def get(self, name: str, key: object, compute: Callable[[], T], disk: bool = True) -> T:
        """`key` is text, numbers or tuples of them. Two tabs that want one value compute it once."""
        era = self._era()
        entry = hashlib.sha256(repr((name, key, era, code_version())).encode()).hexdigest()[:32]
        with self._guard:
            turn = self._turns.setdefault(entry, threading.RLock())
        with turn:
            found = self._memory.get(entry) or (self._load(entry) if disk else None)
            if found is None:
                value = compute()
                found = value, self._store(entry, value) if disk else _UNWEIGHED
                if self._era() != era:
                    self.clear()
                    return value
            with self._guard:
                self._memory.pop(entry, None)
                self._memory[entry] = found
                for stale in _over({name: size for name, (_, size) in self._memory.items()}, MEMORY_BYTES):
                    del self._memory[stale]
        return found[0]

    def clear(self, disk: bool = True) -> None:
        with self._guard:
            self._memory.clear()
        if disk:
            shutil.rmtree(self._folder, ignore_errors=True)

    def _load(self, entry: str) -> tuple[Any, int] | None:
        import joblib

        for file in self._folder.glob(f"{entry}-*"):
            with suppress(OSError):
                if file.name == f"{entry}-{_checksum(file)}":
                    file.touch()
                    return joblib.load(file), file.stat().st_size
                file.unlink()
        return None

    def _store(self, entry: str, value: object) -> int:
        """Returns the value's size. With no room on the disk, the value is just not kept there."""
        import joblib

        file = self._folder / f"{entry}-unfinished"
        try:
            self._folder.mkdir(mode=0o700, exist_ok=True)
            file.touch(mode=0o600)
            joblib.dump(value, file)
            size = file.stat().st_size
            file.replace(self._folder / f"{entry}-{_checksum(file)}")
            files = sorted(self._folder.glob("*-*"), key=lambda kept: kept.stat().st_mtime_ns)
            for stale in _over({kept: kept.stat().st_size for kept in files}, DISK_BYTES):
                stale.unlink()
        except OSError:
            file.unlink(missing_ok=True)
            return MEMORY_BYTES // 3
        return size


def _over(sizes: dict[T, int], limit: int) -> list[T]:
    """What must go, of entries given oldest first. The limit stretches for a very large pool, whose signals would
    otherwise be pushed out by each small result and made again."""
    excess = sum(sizes.values()) - max(limit, 1.5 * max(sizes.values()))
    before = accumulate(sizes.values(), initial=0)
    return [entry for entry, dropped in zip(sizes, before, strict=False) if dropped < excess]


@cache
def code_version() -> str:
    """A digest of the program's own files and of the names and versions of the installed libraries."""
    root = Path(__file__).parents[2]
    files = [file for part in ("core", "dashboard") for file in (root / part).rglob("*.*") if file.suffix != ".pyc"]
    digest = hashlib.sha256(repr(sorted(Path(sysconfig.get_path("purelib")).glob("*.dist-info"))).encode())
    for file in sorted(filter(Path.is_file, files)):
        digest.update(file.read_bytes())
    return digest.hexdigest()


def _checksum(file: Path) -> int:
    checksum = 0
    with file.open("rb") as stream:
        while block := stream.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum
