import json
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from seeklib import Corpus
from seeklib.base.paths import SAMPLE
from seeklib.cli.arguments import TASKS
from seeklib.evaluation.tasks import TASKS as EVALUATED
from seeklib.readers.rows import Options
from seeklib.workspace import reading
from seeklib.workspace.decisions import YES
from tests import planted
from tests.workspaces import decisions_on


@pytest.fixture
def saved(tmp_path, monkeypatch, forum):
    monkeypatch.chdir(tmp_path)
    forum.save("forum")
    planted.campaign()[0].save("campaign")


def test_help_imports_nothing_heavy():
    code = (
        "import sys, seeklib.cli; seeklib.cli.parser(); assert not {'numpy', 'pandas', 'streamlit'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
    assert set(TASKS) == set(EVALUATED)


def test_inspect_and_convert(command, tmp_path, home):
    before = json.loads(command("inspect", SAMPLE / "example_posts.csv", "--json")[1])
    assert before["posts"] == 10 and {"authors", "replies", "reposts", "questions", "earliest", "latest"} <= set(before)
    assert command("convert", SAMPLE / "example_posts.csv", "--out", tmp_path / "out")[0] == 0
    assert json.loads(command("inspect", tmp_path / "out", "--json")[1])["digest"] == before["digest"]
    assert not home.exists()


def test_a_mapping_is_remembered(command, tmp_path):
    (tmp_path / "odd.csv").write_text("wer,date,text\nann,2024-01-01,Hello?\n")
    status, _, error = command("inspect", tmp_path / "odd.csv")
    assert status == 1 and "--map author_id=COLUMN" in error
    assert command("inspect", tmp_path / "odd.csv", "--map", "author_id=wer")[0] == 0
    assert "corrected them earlier" in command("inspect", tmp_path / "odd.csv")[1]
    before = reading.signature([tmp_path / "odd.csv"], Options())
    assert command("inspect", tmp_path / "odd.csv", "--map", "tags=")[0] == 0
    assert reading.remembered_columns(["wer", "date", "text"]) == {"author_id": "wer", "tags": ""}
    assert reading.signature([tmp_path / "odd.csv"], Options()) != before


def test_an_export_in_the_input_folder_is_not_overwritten(command, tmp_path):
    export = Path(shutil.copy(SAMPLE / "example_posts.csv", tmp_path))
    assert "part of the input" in command("inbox", tmp_path, "--out", export)[2]
    assert export.read_bytes() == (SAMPLE / "example_posts.csv").read_bytes()


def test_labels_of_a_campaign_reach_the_report_and_are_pointed_to(command, saved):
    corpus = Corpus(**planted.campaign()[0].tables)
    term = corpus.posts.text.str.extract(r"(#\w+)")[0].mode()[0].lower()
    decisions_on(corpus).advocates(term).record((f"u{number}", YES, "") for number in range(5))
    assert f"accounts that used '{term}'" in command("advocates", "campaign", "--out", "a.csv")[2]
    assert pd.read_csv("a.csv").label.sum() == 5
    assert f"--campaign '{term}'" in command("advocates", "campaign", "--campaign", "", "--out", "a.csv")[2]
    decisions_on(corpus).advocates().record([("u1", YES, "")])
    decisions_on(corpus).advocates(term).record([("u5", YES, "")])
    command("advocates", "campaign", "--out", "a.csv")
    assert pd.read_csv("a.csv").label.sum() == 1
    command("report", "campaign", "--out", "r.html")
    assert "6 are labelled as advocates" in Path("r.html").read_text("utf-8")


def test_times_on_the_command_line(command, saved):
    def posts(*options):
        return json.loads(command("inspect", "forum", "--json", "--as-of", *options)[1])["posts"]

    assert posts("01/02/2024", "--date-order", "day-first") == posts("2024-02-01") < posts("2025")


def test_ask_and_route(command, saved):
    assert command("ask", "forum", "Slugs in the compost?", "--asker", "garden_1")[1].startswith(" 1. garden_expert")
    assert command("route", "forum", "--since", "2024-03-25", "--top", 3, "--out", "r.csv")[0] == 0
    ranks = pd.read_csv("r.csv")
    assert " ".join(ranks) == "question_id rank person_id score wait_minutes wait_low wait_high p_answer_24h"
    assert set(ranks.groupby("question_id")["rank"].agg(tuple)) == {(1, 2, 3)}
    assert ranks.wait_minutes.between(ranks.wait_low, ranks.wait_high).all() and ranks.p_answer_24h.between(0, 1).all()


def test_alpha_and_the_seed_reach_the_model(command, saved):
    def asked(*options):
        return command("ask", "forum", "Slugs in the compost?", "--method", "timely", *options)[1]

    assert asked() == asked("--alpha", 1) != asked("--alpha", 5)
    assert asked() != asked("--seed", 1)


def test_commands_use_what_was_adopted_unless_an_option_overrules_it(command, saved, forum):
    def asked(*options):
        return command("ask", "forum", "Slugs in the compost?", "--method", "timely", *options)[1]

    default, tuned = asked(), asked("--alpha", 5)
    decisions = decisions_on(forum)
    decisions.set_setting("methods", {"timely": {"alpha": 5.0}})
    decisions.set_setting("cap", 1)
    assert (asked(), asked("--alpha", 1)) == (tuned, default)
    command("inbox", "forum", "--method", "timely", "--out", "inbox.csv")
    assert pd.read_csv("inbox.csv").filter(like="responder_").stack().dropna().is_unique


def test_a_label_file_replaces_the_stored_labels_and_leaves_them_alone(command, saved, tmp_path):
    stored = decisions_on(Corpus(**planted.campaign()[0].tables)).advocates()
    stored.set("u50", YES)
    (tmp_path / "known.csv").write_text("id,label\nu1,yes\nu2,yes\nu40,no\n")
    command("advocates", "campaign", "--labels", "known.csv", "--out", "given.csv")
    command("advocates", "campaign", "--out", "stored.csv")
    given, kept = (pd.read_csv(name).set_index("id") for name in ("given.csv", "stored.csv"))
    assert given.label.dropna().to_dict() == {"u1": 1, "u2": 1, "u40": 0} and len(given) == 60
    assert kept.label.dropna().to_dict() == {"u50": 1} and list(stored.read().index) == ["u50"]


def test_rhetorical_inbox_and_evaluate_write_their_tables(command, saved):
    command("rhetorical", "forum", "--out", "rhetorical.csv")
    assert list(pd.read_csv("rhetorical.csv"))[:3] == ["id", "score", "set_aside"]
    command("inbox", "forum", "--cap", 2, "--out", "inbox.xlsx")
    assert pd.read_excel("inbox.xlsx", engine="calamine").filter(like="responder_").stack().value_counts().max() == 2
    text = command("evaluate", "forum", "--task", "routing", "--method", "blend,random", "--out", "scores.csv")[1]
    assert "was among the ten people that Blend (seeklib's default method) suggested" in text
    assert set(pd.read_csv("scores.csv").method) == {"blend", "random"}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("inspect nowhere.csv", "no file or folder"),
        ("ask forum Why? --method best", "no method 'best'"),
        ("ask forum Why? --method random --alpha 2", "no setting alpha"),
        ("route forum --since soon --out r.csv", "is not a time"),
        ("route forum --since 2024-03-01 --out forum/posts.parquet", "part of the input"),
        ("convert forum --out campaign", "already holds"),
        ("advocates campaign --labels nowhere.csv --out a.csv", "no file or folder"),
        ("inspect forum --as-of 2001-01-01", "no posts up to"),
        ("evaluate campaign --task routing", "no answered questions"),
        ("report forum --out r.html --key r.html", "name one file"),
        ("ask forum Why? --seed 99999999999", "random_state must be"),
        ("inspect forum --encoding hex", "no encoding 'hex'"),
        ("app --port 99999", "from 1 to 65535"),
    ],
)
def test_a_failure_is_one_message(command, saved, line, cause):
    status, output, error = command(*line.split())
    assert (status, output) == (1, "") and cause in error and error.count("\n") == 1
