"""Decisions and the SQLite file that holds them."""

import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pandas as pd
import pytest

from seeklib import SeeklibError
from seeklib.analysis import Analysis
from seeklib.workspace.decisions import ASSIGNED, NO, YES, DecisionList, Decisions, last_change


def test_labels_take_a_note_and_can_be_undone(forum):
    corpus = forum.adding("advocates", pd.DataFrame({"id": ["bikes_1", "bikes_2"], "label": [1, 1]}))
    decisions = Decisions(corpus, 1)
    labels = decisions.advocates()
    labels.set("bikes_1", YES, "a parody")
    labels.set("bikes_1", NO)
    labels.set("bikes_2", None)
    assert decisions.labels("advocates").to_numpy().tolist() == [["bikes_1", False, "a parody"]]
    for _ in range(3):
        last_change(labels).undo()
    assert decisions.labels("advocates").label.tolist() == [True, True] and last_change(labels) is None


def test_undo_takes_back_the_last_action_of_any_kind(forum):
    decisions = Decisions(forum, 1)
    decisions.questions.set("q1", ASSIGNED + "bikes_1")
    decisions.exclusions.set("bikes_2", YES)
    Decisions(forum, 2).exclusions.set("bikes_3", YES)
    last_change(decisions.questions, decisions.exclusions).undo()
    assert (decisions.assigned(), decisions.excluded()) == ({"q1": "bikes_1"}, [])
    assert Decisions(forum, 2).excluded() == ["bikes_3"]


def test_settings_belong_to_their_community(forum):
    decisions = Decisions(forum, 1)
    decisions.set_setting("methods", {"blend": {"without": ("ties",)}})
    decisions.set_setting("cap", 0)
    decisions.set_setting("dates of chain", ["2024-02-01", None])
    decisions.advocates("chain").set("bikes_1", YES)
    ours, theirs = Analysis.as_decided(forum, 1), Analysis.as_decided(forum, 2)
    assert (ours.adopted("routing"), ours.cap, ours.campaign.since) == ({"without": ("ties",)}, 0, "2024-02-01")
    assert (theirs.adopted("routing"), theirs.cap, theirs.campaign.terms) == ({}, 5, ())


def test_merged_accounts_are_one_person_to_every_model_until_it_is_undone(forum):
    decisions = Decisions(forum, 1)
    decisions.exclusions.set("bikes_1", YES)
    decisions.advocates().set("bikes_1", YES)
    decisions.questions.set("q1", ASSIGNED + "bikes_1")
    decisions.named("merges").set("bikes_1", "bikes_2")
    analysis = Analysis.as_decided(forum, 1)
    assert "bikes_1" not in set(analysis.router("most-answers").rank("Which chain?", top=500).person_id)
    assert analysis.excluded == list(analysis.labels("advocates").id) == ["bikes_2"]
    assert analysis.decisions.assigned() == {"q1": "bikes_2"}
    decisions.named("merges").set("bikes_1", None)
    assert Analysis.as_decided(forum, 1).corpus is forum and Analysis.as_decided(forum, 1).excluded == ["bikes_1"]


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
