"""Each way of installing, away from the checkout. These download packages, so they run only in CI."""

import os
import subprocess
import sys

import pytest

from seeklib.base.paths import SAMPLE, SITE
from tests.browser.dashboard import server

pytestmark = pytest.mark.skipif(not os.environ.get("CI"), reason="installs packages; set CI=true to run it")


def run(*line, cwd):
    return subprocess.run(list(map(str, line)), cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


def install(folder, *what):
    run("uv", "venv", "-q", "--python", sys.executable, "env", cwd=folder)
    run("uv", "pip", "install", "-q", "--python", "env", *what, cwd=folder)
    return folder / "env" / "bin"


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_seeklib_asks_and_serves(source, visit, tmp_path):
    if source == "wheel":
        run("uv", "build", "-q", "--wheel", "--out-dir", tmp_path, cwd=SITE)
    seeklib = (
        install(tmp_path, *(tmp_path.glob("*.whl") if source == "wheel" else [f"git+{SITE.as_uri()}"])) / "seeklib"
    )
    assert run(seeklib, "ask", "sample", "Who can fix a boiler?", cwd=tmp_path).startswith(" 1. ")
    with server(program=(seeklib, "app", "--no-browser", "--port"), cwd=tmp_path) as address:
        assert "open questions" in visit(address).open("Inbox")
    assert "Main findings" in run(seeklib, "report", SAMPLE / "example_posts.csv", "--out", "/dev/stdout", cwd=tmp_path)


def test_streamlit_runs_from_the_requirements_alone(visit, tmp_path):
    streamlit = install(tmp_path, "-r", SITE / "requirements.txt") / "streamlit"
    with server(program=(streamlit, "run", "app.py", "--server.headless=true", "--server.port"), cwd=SITE) as address:
        assert "Ask " in visit(address).open("Route")
