import os

import pytest
from hypothesis import settings

import emulated

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")

# No test, and no process that one starts, may move a real wheel or make a noise.
os.environ.update(BRISTLE_DEVICES="none", SDL_AUDIODRIVER="dummy")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the user's own folders."""
    monkeypatch.setenv("BRISTLE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def emulator(tmp_path_factory):
    return emulated.build_emulator(tmp_path_factory.mktemp("emulator"))


@pytest.fixture
def bench(emulator, tmp_path, monkeypatch):
    """Processes started from here on see the devices that are plugged into it, and no others."""
    bench = emulated.Bench(tmp_path / "bench", emulator)
    for name, value in bench.environment.items():
        monkeypatch.setenv(name, value)
    return bench
