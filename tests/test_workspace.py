import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pandas as pd
import pytest

from seeklib import Corpus, SeeklibError
from seeklib.workspace import datasets
from seeklib.workspace.decisions import NO, YES, DecisionList, Decisions
from tests import planted


def test_labels_take_a_note_and_can_be_undone(forum):
    decisions = Decisions(forum.adding("advocates", pd.DataFrame({"id": ["bikes_1", "bikes_2"], "label": [1, 1]})))
    labels = decisions.advocates()
    labels.set("bikes_1", NO, "a parody")
    labels.set("bikes_2", None)
    assert decisions.labels("advocates").to_numpy().tolist() == [["bikes_1", False, "a parody"]]
    labels.undo()
    labels.undo()
    assert decisions.labels("advocates").label.tolist() == [True, True]


def test_decisions_follow_a_newer_export_and_reach_no_other_community_or_campaign(forum):
    older = Decisions(Corpus(forum.posts[:600]))
    older.advocates("#vote").set("bikes_1", YES)
    older.exclusions.set("bikes_expert", YES)
    for newer in (forum.posts, forum.posts[600:]):
        assert list(Decisions(Corpus(newer)).labels("advocates", "#vote").id) == ["bikes_1"]
        assert Decisions(Corpus(newer)).excluded() == ["bikes_expert"]
    assert older.labels("advocates", "#other").empty
    Decisions(planted.campaign()[0]).advocates().set("u1", YES)
    assert Decisions(planted.musings()[0]).labels("advocates").empty  # it has a u1 too


def test_writers_at_once_lose_nothing():
    labels = DecisionList(1, "advocates:")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: labels.set(f"u{number}", YES), range(60)))
    assert len(labels.read()) == 60


def test_a_killed_process_loses_nothing_that_it_had_saved():
    code = """from seeklib.workspace.decisions import DecisionList
for n in range(10**6):
    DecisionList(1, "x").record([(f"{n}a", "1", ""), (f"{n}b", "1", "")]); print(n, flush=True)"""
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as writer:
        for _ in range(20):
            writer.stdout.readline()
        writer.send_signal(signal.SIGKILL)
    kept = DecisionList(1, "x").read()
    assert len(kept) >= 40 and len(kept) % 2 == 0


def test_a_workspace_of_a_newer_version_is_left_alone(home):
    DecisionList(1, "x").set("a", YES)
    with closing(sqlite3.connect(home / "workspace.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(SeeklibError, match="newer seeklib"):
        DecisionList(1, "x").read()


def test_a_data_set_reopens_whole_and_can_be_deleted(forum, home):
    then = forum.as_of("2024-03-01")
    datasets.store(then)
    reopened = datasets.reopen(then.digest)
    pd.testing.assert_frame_equal(reopened.posts, then.posts)
    assert (reopened.now, reopened.notes, len(reopened.ties)) == (then.now, then.notes, len(then.ties))
    datasets.delete(then.digest)
    assert [path.name for path in home.rglob("*") if path.is_file()] == ["workspace.sqlite"]
