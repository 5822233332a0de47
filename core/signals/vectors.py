"""The meanings that have been worked out so far, so that no text is encoded twice."""

import hashlib
from collections.abc import Sequence

import numpy as np

from core.progress import Progress, Step, quiet
from core.signals.encoder import Encoder, Meanings

_BLOCK = 256  # texts between two reports of progress


class Vectors:
    """By a digest of the model and the text. Whoever keeps one must drop it when a person is erased."""

    def __init__(self) -> None:
        self._known: dict[bytes, bytes] = {}

    def __len__(self) -> int:
        return len(self._known)

    def of(self, texts: Sequence[str], encoder: Encoder, progress: Progress = quiet) -> Meanings:
        keys = [hashlib.sha256(f"{encoder.digest} {text}".encode()).digest() for text in texts]
        new = {key: text for key, text in zip(keys, texts, strict=True) if key not in self._known}
        waiting = list(new)
        for start in range(0, len(waiting), _BLOCK):
            if len(waiting) > _BLOCK and encoder.width:
                progress(Step(f"Reading {len(waiting):,} texts for their meaning", start / len(waiting)))
            block = waiting[start : start + _BLOCK]
            rows = np.column_stack(encoder.meanings([new[key] for key in block]))
            self._known.update(zip(block, map(np.ndarray.tobytes, rows), strict=True))
        table = np.frombuffer(b"".join(self._known[key] for key in keys), np.float32).reshape(-1, encoder.width + 1)
        return Meanings(table[:, :-1].copy(), table[:, -1].copy())
