"""Where the language model's files are: in the Hugging Face hub's cache, fetched once, or where the user says."""

import hashlib
import io
import logging
import os
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from core.progress import Progress, Step

SETTING = "WHOTOASK_MODEL"
USUAL_MODEL = "Xenova/all-MiniLM-L6-v2"
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_TOKENIZER = "tokenizer.json"
_NETWORKS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")  # the first will do
_DIGESTS = {
    _TOKENIZER: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    _NETWORKS[0]: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
}

# Both libraries report on their use unless they are told otherwise before they are imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_XET"] = "1"  # a plain download, on the thread that shows its progress


class NoModel(Exception):
    """The message says why, and ends a sentence."""


class ModelFiles(NamedTuple):
    tokenizer: Path
    network: Path
    digest: str


def chosen_model() -> str:
    return os.environ.get(SETTING, "").strip() or USUAL_MODEL


def model_files(name: str, progress: Progress) -> ModelFiles:
    """`name` is a folder, an ONNX file with its tokenizer beside it or one folder up, or a model on the hub."""
    path = Path(name).expanduser()
    if name != USUAL_MODEL and (path.exists() or path.is_absolute() or name.startswith(".")):
        tokenizer, network = _on_disk(path)
    else:
        tokenizer, network = _from_hub(name, progress)
    digests = [hashlib.sha256(file.read_bytes()).hexdigest() for file in (tokenizer, network)]
    if name == USUAL_MODEL and digests != list(_DIGESTS.values()):
        raise NoModel(f"its files are not the expected ones. Delete {tokenizer.parents[2]} to have them fetched again")
    return ModelFiles(tokenizer, network, "".join(digests))


def _on_disk(path: Path) -> tuple[Path, Path]:
    if path.is_file():
        tokenizers, networks = [path.parent / _TOKENIZER, path.parent.parent / _TOKENIZER], [path]
    else:
        tokenizers, networks = [path / _TOKENIZER], [path / name for name in _NETWORKS]
    tokenizer = next(filter(Path.is_file, tokenizers), None)
    network = next(filter(Path.is_file, networks), None)
    if not (tokenizer and network):
        raise NoModel(f"{SETTING} names {path}, which should hold {_TOKENIZER} and model.onnx")
    return tokenizer, network


def _from_hub(model: str, progress: Progress) -> tuple[Path, Path]:
    """No request is made for a model that is in the cache."""
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache
    from huggingface_hub.errors import RemoteEntryNotFoundError

    revision = _REVISION if model == USUAL_MODEL else None
    looked_up = {file: try_to_load_from_cache(model, file, revision=revision) for file in (_TOKENIZER, *_NETWORKS)}
    cached = {file: Path(path) for file, path in looked_up.items() if isinstance(path, str)}
    usable = _NETWORKS[:1] if model == USUAL_MODEL else _NETWORKS
    if _TOKENIZER in cached and (network := next(filter(cached.get, usable), None)):
        return cached[_TOKENIZER], cached[network]

    line = f"Downloading the language model {model} from huggingface.co, once. Nothing from your list is sent"
    progress(Step(line, 0))
    fetch = partial(hf_hub_download, model, revision=revision, token=False, tqdm_class=_bar(line, progress))
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        # Asked once, since with no network a download retries for half a minute.
        address = hf_hub_url(model, _TOKENIZER, revision=revision)
        get_hf_file_metadata(address, token=False, timeout=constants.HF_HUB_ETAG_TIMEOUT)
        tokenizer = Path(fetch(_TOKENIZER))
        for file in usable:
            with suppress(RemoteEntryNotFoundError):
                return tokenizer, Path(fetch(file))
    except Exception as error:  # the hub's client lets its transport's errors through
        raise NoModel(f"{model} could not be downloaded from huggingface.co") from error
    raise NoModel(f"huggingface.co has no ONNX file for {model}")


def _bar(line: str, progress: Progress) -> Any:
    """A class of progress bar that draws nothing, and tells `progress` instead."""
    from tqdm import tqdm

    class Bar(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"file": io.StringIO(), "disable": False})

        def update(self, n: float | None = 1) -> None:
            super().update(n)
            progress(Step(line, min(self.n / (self.total or self.n or 1), 1)))

    return Bar
