import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pandas as pd
import pytest

from core.pool import Pool
from core.progress import quiet
from core.signals import build_signals
from core.signals.encoder import Encoder, load_encoder
from core.signals.model import USUAL_MODEL, model_files
from core.signals.search import search
from core.signals.vectors import Vectors

LOAD = """
from core.signals.encoder import load_encoder
shares = []
encoder = load_encoder(lambda step: shares.append(step.share))
print(encoder.problem or f"loaded, {max(shares, default=None)}")
"""


@pytest.fixture(scope="module")
def files():
    return model_files(USUAL_MODEL, quiet)


@pytest.fixture
def hub(files, tmp_path, monkeypatch):
    """A loopback server that answers as the hub does. It notes each request, and serves `served`."""

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            server.requests.append(self.headers)
            self.body = server.served[self.path.rpartition(".")[2]]
            self.send_response(200)
            self.send_header("X-Repo-Commit", self.path.split("/")[4])
            self.send_header("ETag", f'"{len(self.body)}"')
            self.send_header("Content-Length", str(len(self.body)))
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(self.body)

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.requests, server.served = [], {"json": files.tokenizer.read_bytes(), "onnx": files.network.read_bytes()}
    threading.Thread(target=server.serve_forever, daemon=True).start()
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("HF_TOKEN", "the-users-own")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    yield server
    server.shutdown()
    server.server_close()


def in_a_new_process(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.strip()


def test_the_model_is_fetched_once_with_progress_and_without_a_token(hub):
    assert in_a_new_process(LOAD) == "loaded, 1.0"
    assert hub.requests and not any("Authorization" in headers for headers in hub.requests)
    hub.requests.clear()
    assert in_a_new_process(LOAD) == "loaded, None"
    assert not hub.requests


def test_other_files_than_the_expected_ones_are_not_run(hub):
    hub.served["onnx"] += b"\0"
    assert "not the expected ones" in in_a_new_process(LOAD)


def test_a_hub_that_does_not_answer_is_asked_once(hub):
    hub.served.clear()  # so it drops the connection
    assert "could not be downloaded" in in_a_new_process(LOAD)
    assert len(hub.requests) == 1


def test_a_folder_can_be_named(files, tmp_path, monkeypatch):
    shutil.copy(files.tokenizer, tmp_path / "tokenizer.json")
    shutil.copy(files.network, tmp_path / "model.onnx")
    monkeypatch.setenv("WHOTOASK_MODEL", str(tmp_path))
    assert load_encoder().digest == files.digest


@pytest.mark.parametrize("damaged", [False, True])
def test_without_a_model_the_search_goes_by_spelling_and_says_so(tmp_path, monkeypatch, damaged):
    for name in ("tokenizer.json", "model.onnx") if damaged else ():
        (tmp_path / name).write_text("{}")
    monkeypatch.setenv("WHOTOASK_MODEL", str(tmp_path))
    bios = ["Sécurité informatique", "Nurse", "Builds rain gardens that keep storm water out of sewers"]
    signals = build_signals(Pool.of(pd.DataFrame({"bio": bios}, list("abc"))))
    match = search(signals, "securite, healthcare")
    assert match.found.tolist() == [True, False, False]
    assert match.notes[0].startswith("Searched by spelling alone")
    brief = "How can a small town keep storm water away from old sewers, say with rain gardens?"
    assert search(signals, brief).found.tolist() == [False, False, True]


def test_a_text_is_encoded_once_and_alike_in_any_company(monkeypatch):
    encoder, vectors, encoded = load_encoder(), Vectors(), []
    alone = Vectors().of(["Nurse"], encoder)
    encode = Encoder.encode
    monkeypatch.setattr(Encoder, "encode", lambda self, texts: encoded.extend(texts) or encode(self, texts))
    vectors.of(["Baker", "Nurse", "Baker"], encoder)
    again = vectors.of(["Nurse", "Vet"], encoder)
    assert encoded == ["Baker", "Nurse", "Vet"]
    np.testing.assert_array_equal(again.vectors[0], alone.vectors[0])


def test_a_ranking_without_a_search_does_not_load_the_model():
    code = """
import sys, sample_data
from core.readers import read_pool
from core.signals import build_signals
from core.volunteers import Settings, fit_volunteers
pool = read_pool(sample_data.FOLDER).pool.contactable()
fit_volunteers(pool, build_signals(pool), Settings())
print({"onnxruntime", "huggingface_hub"} & set(sys.modules))
"""
    assert in_a_new_process(code) == "set()"
