"""Commands work where their output is not UTF-8, as in a file or pipe on Windows."""

import os
import subprocess
import sys

import pytest


def run_in_cp1252(line, folder):
    words = [sys.executable, "-m", "cli.main", *line.split()]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    return subprocess.run(words, env=environment, cwd=folder, capture_output=True, encoding="cp1252")


@pytest.mark.parametrize(
    "command", ["", "rank volunteers", "rank experts", "evaluate volunteers", "evaluate experts", "collect"]
)
def test_help_is_printed(command, tmp_path):
    result = run_in_cp1252(f"{command} --help", tmp_path)
    assert (result.returncode, result.stderr) == (0, "")
    assert "--help" in result.stdout


@pytest.mark.parametrize(("out", "status", "said"), [("Łódź.csv", 0, "Wrote"), ("Łódź.pdf", 2, "Cannot tell")])
def test_notes_and_errors_are_printed(tmp_path, out, status, said):
    (tmp_path / "список.csv").write_text("name,bio\nAna,I volunteer at the food bank\nBo,Chess\n")
    result = run_in_cp1252(f"rank volunteers список.csv --out {out}", tmp_path)
    assert result.returncode == status
    assert said in result.stderr
