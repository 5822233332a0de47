"""Slow stages at work on their own threads, so that they go on whatever the tab does.

A task hands nothing back: what it computes lands in the workspace's cache, where the next caller finds it.
"""

import threading
from collections.abc import Callable, Hashable
from dataclasses import replace
from weakref import WeakKeyDictionary

from core.asks.workspace import Workspace
from core.cache import Cache
from core.errors import InputError
from core.progress import reporting_to

Work = Callable[[Workspace], object]


class _Stopped(Exception):
    pass


class Task:
    """`step` is what it is doing now, and `problem` why it failed, if it did."""

    def __init__(self, workspace: Workspace, work: Work) -> None:
        self.step = "Starting"
        self.problem: InputError | None = None
        self.is_wanted = True
        reporting = replace(workspace, reporter=reporting_to(self._note))
        self._thread = threading.Thread(target=self._run, args=(reporting, work), daemon=True)
        self._thread.start()

    def is_done(self, wait: float = 0.0) -> bool:
        self._thread.join(wait)
        return not self._thread.is_alive()

    def _note(self, step: str) -> None:
        if not self.is_wanted:
            raise _Stopped
        self.step = step

    def _run(self, workspace: Workspace, work: Work) -> None:
        try:
            work(workspace)
        except _Stopped:
            pass
        except InputError as error:
            self.problem = InputError(str(error))  # Without the traceback, which holds the list.
        except Exception:
            self.problem = InputError("The work stopped because of a fault in the program.")
            raise


# An erasure or new evidence makes a new cache, and so leaves earlier tasks behind.
_tasks: WeakKeyDictionary[Cache, dict[Hashable, Task]] = WeakKeyDictionary()
_turn = threading.RLock()


def current(workspace: Workspace, name: Hashable) -> Task | None:
    """The task of this name on these people and labels, for all tabs."""
    with _turn:
        return _tasks.get(workspace.cache, {}).get(_key(workspace, name))


def start(workspace: Workspace, name: Hashable, work: Work) -> Task:
    """The task of this name, which is started unless it is there already."""
    with _turn:
        task = current(workspace, name) or Task(workspace, work)
        _tasks.setdefault(workspace.cache, {})[_key(workspace, name)] = task
        return task


def drop(workspace: Workspace, name: Hashable) -> None:
    """Forget a task. One that is still at work stops at its next step."""
    with _turn:
        if task := _tasks.get(workspace.cache, {}).pop(_key(workspace, name), None):
            task.is_wanted = False


def _key(workspace: Workspace, name: Hashable) -> Hashable:
    return name, workspace.channel, workspace.labels_key
