"""The examples in the docs run, and their links lead somewhere."""

import re
import shlex
import shutil

import pandas as pd
import pytest

from seeklib.base.paths import SAMPLE, SITE

PAGES = {path.name: path for path in [SITE / "README.md", *sorted(SITE.glob("docs/*.md"))]}


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", PAGES[page].read_text("utf-8"))


def commands(page):
    lines = [shlex.split(line, comments=True) for block in blocks(page, "sh") for line in block.splitlines()]
    return [line[1:] for line in lines if line[:1] == ["seeklib"] and "sample" in line]


@pytest.fixture(autouse=True)
def own_files(tmp_path, monkeypatch):
    """What the examples take a reader to have: here, every tenth thread of the sample."""
    posts = pd.read_parquet(SAMPLE / "posts.parquet")
    kept = posts.post_id[posts.reply_to.isna()][::10]
    posts[posts.post_id.isin(kept) | posts.reply_to.isin(kept)].to_parquet(tmp_path / "posts.parquet")
    for labels in ("advocates.csv", "rhetorical.csv"):
        shutil.copy(SAMPLE / labels, tmp_path)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")])
def test_python_examples_run(page, capsys):
    exec("\n".join(blocks(page, "python")), {"__name__": "example"})
    printed = capsys.readouterr().out
    assert printed and "Empty DataFrame" not in printed


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)])
def test_commands_run(page, command, tmp_path):
    for line in commands(page):
        status, printed, errors = command(*line)
        assert status == 0, errors
        assert (tmp_path / line[line.index("--out") + 1]).exists() if "--out" in line else printed


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for target, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[page].read_text("utf-8")):
        path = PAGES[page].parent / target if target else PAGES[page]
        assert path.exists(), target
        if heading:
            titles = re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8"))
            assert heading in [re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles]
