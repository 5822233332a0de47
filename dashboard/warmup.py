"""Load the slow libraries while the browser is still loading the page."""

import threading
from importlib import import_module

_MODULES = ("dashboard.frame.projects", "core.readers", "dashboard.people.collect", "dashboard.ranking.results")
_loading = threading.Lock()


def load() -> None:
    """The launcher calls this on a thread. A page calls it to wait, since two threads must not import at once."""
    with _loading:
        for name in _MODULES:
            import_module(name)
        from core.signals.tokens import lemmas_of

        lemmas_of("volunteers")  # which reads the dictionary
