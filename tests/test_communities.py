"""A community grows by additions, and decisions stay where they belong."""

import json
import os
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pandas as pd
import pytest

from seeklib import Corpus, SeeklibError, load
from seeklib.analysis import Analysis
from seeklib.readers.rows import Options
from seeklib.workspace import additions, communities, database, matching, reading
from seeklib.workspace.decisions import ASSIGNED, YES, Decisions
from seeklib.workspace.migrations import MIGRATIONS
from tests import planted
from tests.workspaces import decisions_on, store

DAY = 1_440


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def day_of(number, minute=0, word="chain"):
    """A question, an open one, and the answer to yesterday's."""
    rows = [
        (f"q{number}", f"Participant {number % 4}", number * DAY + minute, f"Which {word}?"),
        (f"o{number}", "Participant 1", number * DAY + minute + 5, f"And why this {word}?"),
        (f"a{number}", f"Participant {4 + number % 3}", number * DAY + minute + 9, "This one.", f"q{number - 1}"),
    ]
    return planted.posts(*rows)


def written(posts, name="day.csv"):
    posts.to_csv(name, index=False)
    return name


def everything_on_disk(home):
    found = b""
    for path in home.rglob("*"):
        if path.is_file():
            found += pd.read_parquet(path).to_csv().encode() if path.suffix == ".parquet" else path.read_bytes()
    return found


def test_thirty_days_of_two_communities_with_the_same_ids(command):
    for number in range(30):
        assert "3 of them new" in command("add", "club", written(day_of(number)))[1]
        command("add", "study", written(day_of(number, minute=100, word="hedge")))
        if number == 3:
            club = Decisions(None, communities.named("club").id)
            club.exclusions.set("Participant 4", YES)
            club.questions.set("o2", ASSIGNED + "Participant 5")
            Decisions(None, communities.named("study").id).advocates().set("Participant 2", YES)
    whole = pd.concat(map(day_of, range(30)))
    pd.testing.assert_frame_equal(additions.reopen(communities.named("club")).posts, load(written(whole)).posts)

    def inbox(*data):
        status, _, remarks = command("inbox", *data, "--days", 60, "--cap", 0, "--out", "out.csv")
        assert status == 0, remarks
        table = pd.read_csv("out.csv").set_index("question_id")
        suggested = set(table.filter(like="responder_").stack())
        return table.assigned_to.dropna().to_dict(), "Participant 4" not in suggested, remarks

    def labels(name):
        command("advocates", name, "--out", "out.csv")
        return pd.read_csv("out.csv").set_index("id").label.dropna().to_dict()

    decided = {"o2": "Participant 5"}, True
    assert inbox("club")[:2] == decided and inbox("study")[:2] == ({}, False)
    assert labels("study") == {"Participant 2": 1} and labels("club") == {}
    assert inbox(written(whole.tail(9)))[1], "its last three days share posts with it"
    later = written(pd.concat(map(day_of, range(40, 50))))
    _, excluded, remarks = inbox(later)
    assert not excluded and "decisions of 'club' were not applied" in remarks and "--decisions-of 'club'" in remarks
    assert inbox(later, "--decisions-of", "club")[1]
    assert [len(additions.of(community.id)) for community in communities.stored()] == [30, 30]


def test_an_addition_can_be_repeated_and_taken_back(command):
    command("add", "club", written(day_of(0)))
    command("add", "club", written(day_of(1)))
    assert "0 of them new" in command("add", "club", "day.csv")[1]
    _, second = additions.of(communities.named("club").id)
    assert json.loads(command("inspect", "club", "--json")[1])["posts"] == 6
    additions.take_back(second)
    assert json.loads(command("inspect", "club", "--json")[1])["posts"] == 3


def test_added_tables_outlast_a_later_export_a_correction_and_the_posts(command):
    command("add", "club", written(day_of(0).assign(other="Participant 1")))
    club = communities.named("club")
    corpus = additions.reopen(club)
    ties = pd.DataFrame({"source": ["Participant 0"], "target": ["Participant 1"]})
    labels = pd.DataFrame({"id": ["Participant 1"], "label": [1]})
    for table, rows in (("ties", ties), ("advocates", labels), ("advocates", labels)):
        additions.add_table(club.id, table, corpus.check(table, rows).rows, "file")
    first = additions.of(club.id)[0]
    options = Options(columns={"author_id": "other"})
    reading.store(club, reading.read_remembering(first.sources, options), options, replacing=first)
    assert set(additions.reopen(club).posts.author_id) == {"Participant 1"} and len(additions.of(club.id)) == 3
    additions.delete_posts(club)
    with pytest.raises(SeeklibError, match="holds no posts"):
        additions.reopen(club)
    command("add", "club", written(day_of(1)))
    again = additions.reopen(club)
    assert (len(again.posts), len(again.ties), list(again.advocates.id)) == (3, 1, ["Participant 1"])


def test_what_was_decided_on_an_opened_file_comes_along_when_it_is_added(command):
    loaded = reading.read_remembering([written(day_of(0))], Options())
    opened = reading.open_file(loaded, Options())
    assert reading.open_file(loaded, Options()) == opened
    Decisions(loaded.corpus, opened.id).exclusions.set("Participant 4", YES)
    assert matching.decided_by(loaded.corpus) == opened.id
    command("add", "club", "day.csv")
    (club,) = communities.stored()
    assert (club.name, Decisions(None, club.id).excluded()) == ("club", ["Participant 4"])


@pytest.mark.parametrize("delete", [communities.delete, additions.delete_posts])
def test_deleting_leaves_none_of_the_text(command, home, delete):
    secret = day_of(0, word="zqsecret").assign(score=["1", "zqsecret", "2"])
    command("add", "club", written(secret))
    reading.open_file(reading.read_remembering([written(secret[:2])], Options()), Options())
    command("rhetorical", "club", "--out", "out.csv")
    code = """import os, seeklib
from seeklib.workspace import additions, communities
corpus = seeklib.load("day.csv")
save = corpus.save
corpus.save = lambda folder: (save(folder), os.kill(os.getpid(), 9))
additions.add_posts(communities.named("club"), corpus)"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == -signal.SIGKILL
    assert len(additions.of(communities.named("club").id)) == 1 and b"zqsecret" in everything_on_disk(home)
    delete(communities.named("club"))
    assert b"zqsecret" not in everything_on_disk(home)


def test_a_damaged_copy_is_named_and_adding_it_again_mends_it(command):
    command("add", "club", written(day_of(0)))
    (additions.of(communities.named("club").id)[0].folder / "posts.parquet").write_bytes(b"junk")
    status, _, error = command("inspect", "club")
    assert status == 1 and "'day.csv' is damaged" in error
    command("add", "club", "day.csv")
    assert command("inspect", "club")[0] == 0


def test_a_name_is_checked(command):
    assert "needs a name" in command("add", "sample", written(day_of(0)))[2]
    store(Corpus(day_of(0)))
    with pytest.raises(SeeklibError, match="already"):
        communities.rename(communities.create("other"), "club")
    assert "no stored community 'nobody'" in command("ask", "club", "Why?", "--decisions-of", "nobody")[2]


def format_1_workspace(home):
    """Two data sets guessed to be one community, the sample's labels, and a namesake whose copy was deleted."""
    older, newer = Corpus(day_of(0)), Corpus(day_of(1)).as_of("2024-01-05")
    home.mkdir()
    with closing(sqlite3.connect(home / "workspace.sqlite")) as old, old:
        for statement in (*MIGRATIONS[0], "PRAGMA user_version = 1"):
            old.execute(statement)
        old.execute("INSERT INTO settings VALUES ('pseudonym secret', 'kept')")
        names = ["export.csv", "Sample town", "export.csv", "only looked at"]
        old.executemany("INSERT INTO communities VALUES (?, ?)", enumerate(names, 1))
        digests = [(older.digest, 1), (newer.digest, 1), ("fd20a0986a39e77d", 2), (Corpus(day_of(9)).digest, 3)]
        old.executemany("INSERT INTO exports VALUES (?, ?)", digests)
        rows = [(n, n, "exclusions", f"Participant {n}") for n in (1, 2, 3)]
        old.executemany(
            "INSERT INTO decisions (change, community, list, item, value, note) VALUES (?, ?, ?, ?, '1', 'why')", rows
        )
        for corpus, at in ((newer, "2025"), (older, "2024")):
            corpus.save(home / "datasets" / corpus.digest)
            details = {"notes": [["Mended", 2, ["x"]]], "formats": ["table"], "now": str(corpus.now)}
            old.execute(
                "INSERT INTO datasets VALUES (?, 'export.csv', 3, NULL, ?, ?)", (corpus.digest, json.dumps(details), at)
            )
    return older, newer


@pytest.mark.parametrize("is_writable", [True, False])
def test_format_1_opens_whole(home, monkeypatch, is_writable):
    older, newer = format_1_workspace(home)
    before = (home / "workspace.sqlite").read_bytes()
    monkeypatch.setattr(database, "is_writable", lambda: is_writable)
    club, sample, namesake, file = communities.stored()
    assert (club.name, sample.kind, namesake.name) == ("export.csv", "sample", "export.csv (number 3)")
    for community, corpus in ((club, newer), (file, older)):
        reopened = additions.reopen(community)
        assert (reopened.digest, reopened.notes["Mended"].count) == (corpus.digest, 2)
        assert Analysis.as_decided(reopened, community.decided_by).excluded == ["Participant 1"]
    assert Decisions(None, sample.id).exclusions.read().note.to_dict() == {"Participant 2": "why"}
    assert matching.decided_by(Corpus(day_of(9))) == namesake.id and database.setting("pseudonym secret") == "kept"
    assert is_writable or (home / "workspace.sqlite").read_bytes() == before


def test_commands_that_decide_nothing_work_in_a_read_only_workspace(command, home, monkeypatch):
    decisions_on(Corpus(pd.concat(map(day_of, range(5))))).exclusions.set("Participant 4", YES)
    before = (home / "workspace.sqlite").read_bytes()
    access = os.access  # root may write anywhere, so permissions alone would prove nothing
    monkeypatch.setattr(os, "access", lambda path, mode: not str(path).startswith(str(home)) and access(path, mode))
    status, printed, _ = command("ask", "club", "Which chain?")
    suggested = printed.split("Answered before")[0]
    assert status == 0 and "Participant 5" in suggested and "Participant 4" not in suggested
    assert command("report", written(day_of(1)), "--map", "text=text", "--out", "report.html")[0] == 0
    assert "cannot be written to" in command("add", "club", "day.csv")[2]
    assert (home / "workspace.sqlite").read_bytes() == before
