"""Inferred replies and the analyst's corrections, from loading to storing."""

import json

import pandas as pd
import pytest

import seeklib
from seeklib import Corpus
from seeklib.analysis import Analysis
from seeklib.community.search import search
from seeklib.history import chat
from seeklib.history.history import History
from seeklib.history.ties import REPLY
from seeklib.workspace import additions
from seeklib.workspace.decisions import NO, YES, Decisions
from tests.test_chat import LINKS, PEOPLE, talk
from tests.workspaces import store


@pytest.fixture
def export(tmp_path):
    Corpus(talk(), PEOPLE).save(tmp_path / "export")
    return tmp_path / "export"


def links(corpus):
    return corpus.posts[corpus.posts.reply_inferred].set_index("post_id").reply_to.to_dict()


def opened(community, **options):
    return Analysis.as_decided(additions.reopen(community), community.id, **options)


def test_loading_infers_and_converting_keeps_the_marks(export, command, tmp_path):
    corpus = seeklib.load(export)
    assert links(corpus) == LINKS
    command("convert", export, "--out", tmp_path / "tables")
    assert seeklib.load(tmp_path / "tables").digest == corpus.digest
    for data in (export, tmp_path / "tables"):
        assert not seeklib.load(data, infer_replies=False).posts.reply_to.count()
        for flags, inferred in (([], 4), (["--no-infer-replies"], 0)):
            facts = json.loads(command("inspect", data, "--json", *flags)[1])
            assert (facts["replies"], facts["inferred_replies"]) == (0, inferred)


def test_links_are_not_stored_and_reach_across_additions():
    table = talk()
    table.loc[table.post_id == "thanks", "reply_to"] = "settings"
    first = Corpus(table[:4], PEOPLE)
    store(chat.with_replies(first, chat.infer_replies(first)))
    community = store(Corpus(table[4:]))
    assert not pd.read_parquet(additions.of(community.id)[0].folder / "posts.parquet").reply_to.count()
    assert links(opened(community).corpus) == {post: LINKS[post] for post in ("driver", "settings", "intel")}


def test_an_overruled_link_costs_no_new_inference(export, command, monkeypatch, tmp_path):
    community = store(seeklib.load(export))
    opened(community).decisions.links.set("settings", NO)
    monkeypatch.setattr(chat, "Messages", None)
    command("convert", "club", "--out", tmp_path / "tables")
    assert set(links(seeklib.load(tmp_path / "tables"))) == set(LINKS) - {"settings"}


def test_adding_stores_the_switch(export, command):
    command("add", "club", export, "--no-infer-replies")
    assert json.loads(command("inspect", "club", "--json")[1])["inferred_replies"] == 0
    assert json.loads(command("inspect", "club", "--json", "--infer-replies")[1])["inferred_replies"] == 4


def test_held_corrections_reach_the_models_on_release_or_with_new_data():
    def asks(corpus):
        return list(corpus.posts.set_index("post_id").is_question[["backup", "thanks"]])

    community = store(Corpus(talk(), PEOPLE))
    before = opened(community)
    decisions = Decisions(None, community.id)
    decisions.hold(before.uncorrected)
    decisions.verdicts.record([("backup", NO, ""), ("thanks", YES, "")])
    held = opened(community)
    assert held.corpus.digest == before.corpus.digest
    assert asks(held.current) == asks(opened(community, refit=True).corpus) == [False, True]
    decisions.release()
    assert asks(opened(community).corpus) == [False, True]
    decisions.hold(before.uncorrected)
    decisions.verdicts.set("backup", None)
    store(Corpus(talk(start=60, prefix="later")))
    assert asks(opened(community).corpus) == [True, True]


def test_an_inferred_reply_is_a_tie_and_is_marked_in_a_search(export):
    corpus = seeklib.load(export)
    events = corpus.derived(History).tie_events()
    assert set(corpus.posts.post_id.take(events.post[events.kind == REPLY])) == set(LINKS)
    assert set(search(corpus).query("reply_inferred").post_id) == set(LINKS)
