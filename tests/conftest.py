import pytest

import sample_data
from core.readers import read_pool
from core.signals import build_signals


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the user's own saved projects."""
    monkeypatch.setenv("WHOTOASK_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def sample():
    return read_pool(sample_data.FOLDER).pool.contactable()


@pytest.fixture(scope="session")
def sample_signals(sample):
    return build_signals(sample)
