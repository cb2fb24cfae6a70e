import os

import pytest
from hypothesis import HealthCheck, settings

import seeklib
from seeklib.cli import main
from tests import planted

# The tests already fill every core, so their subprocesses would only lose by starting threads and workers.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", LOKY_MAX_CPU_COUNT="1")
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("SEEKLIB_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def no_background_fits(monkeypatch):
    """Pages wait for their models, so that what they show does not depend on the clock."""
    monkeypatch.setattr("seeklib.ui.preparing.WITH_STAND_INS", ())
    monkeypatch.setattr("seeklib.ui.preparing.look_ahead", lambda opened: None)


@pytest.fixture(scope="session")
def forum():
    return seeklib.Corpus(**planted.forum())


@pytest.fixture(scope="session")
def sample():
    return seeklib.load("sample")


@pytest.fixture
def command(capsys):
    """Runs `seeklib`, and returns its exit status, output and errors."""

    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run
