"""Compiled code on disk is never stale, and needs no folder to write in."""

import os
import subprocess
import sys

import pytest

CALLED = """from seeklib.numerics.arrays import compiled
SCALE = {scale}

@compiled
def base():
    return {base}
"""
CALLER = """from called import SCALE, base
from seeklib.numerics.arrays import compiled

@compiled
def scaled():
    return SCALE * base()

print(scaled(), len(scaled.stats.cache_hits))
"""


@pytest.fixture
def run(tmp_path):
    """Writes the called file, and gives the caller's result and how often it was found in the cache."""
    (tmp_path / "caller.py").write_text(CALLER)

    def run(scale, base, **environment):
        (tmp_path / "called.py").write_text(CALLED.format(scale=scale, base=base))
        environment = os.environ | {"NUMBA_CACHE_DIR": ""} | environment
        printed = subprocess.check_output([sys.executable, "-B", tmp_path / "caller.py"], env=environment, text=True)
        return tuple(map(int, printed.split()))

    return run


def test_a_change_in_another_file_is_compiled_anew(run):
    assert run(10, 2) == (20, 0)
    assert run(10, 2) == (20, 1)
    assert run(10, 3) == (30, 0)


def test_an_install_that_cannot_be_written_to_still_runs(run, tmp_path):
    blocked = tmp_path / "__pycache__"
    blocked.write_text("")  # a file in the folder's place stops even root
    assert run(10, 2, HOME=str(blocked), XDG_CACHE_HOME=str(blocked)) == (20, 0)
