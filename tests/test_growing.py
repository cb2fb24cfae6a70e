"""A community that arrives in parts, and rows that share an id."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import seeklib
from seeklib import Corpus
from tests.planted import START, posts


def stored(corpus, folder):
    return {path.stem: pd.read_parquet(path) for path in corpus.save(folder)}


def joined(*tables):
    return Corpus.joined([Corpus(table).tables for table in tables])


@pytest.mark.parametrize(("link", "count"), [("parent_id", 30), ("thread_id", 5), ("answer_to", 5), ("ref", 5)])
def test_daily_parts_equal_one_load(tmp_path, link, count):
    rng = np.random.default_rng(0)
    numbers = np.arange(4 * count)
    roots = np.maximum(numbers // 4 - rng.integers(0 if link != "ref" else 1, 4, len(numbers)), 0) * 4
    table = pd.DataFrame(
        {
            "id": (1000 + numbers).astype(str),
            "user": rng.choice(["ann", "bob", "cy"], len(numbers)),
            "date": START + pd.to_timedelta(6 * numbers, unit="h"),
            "text": [f"Is it {number}?" for number in numbers],
            link: pd.Series(1000 + roots).astype("str").where(numbers % 4 > 0),
        }
    )
    whole = seeklib.load(table)
    days = [stored(seeklib.load(table[start : start + 4]), tmp_path / str(start)) for start in numbers[::4]]
    grown = Corpus.joined(days)
    assert whole.summary()["replies"] == 3 * count and whole.summary()["questions"] == count
    pd.testing.assert_frame_equal(grown.posts.drop(columns="thread_id"), whole.posts.drop(columns="thread_id"))
    assert list(grown.parents) == list(whole.parents)
    assert link == "ref" or grown.digest == whole.digest


def test_replies_that_name_a_position_link_to_an_earlier_day(tmp_path):
    days = []
    for number, parent in ((1, None), (2, None), (3, 2), (5, 4)):
        post = {"id": 50 + number, "post_number": number, "reply_to_post_number": parent, "user_id": number}
        post |= {"created_at": f"2024-01-0{number}", "cooked": "How?"}
        (tmp_path / "day.json").write_text(json.dumps({"id": 7, "post_stream": {"posts": [post]}}))
        days.append(stored(seeklib.load(tmp_path / "day.json"), tmp_path / str(number)))
    assert list(Corpus.joined(days).posts.reply_to.fillna("")) == ["", "51", "52", "51"]


def test_a_later_version_wins_and_a_repost_finds_its_original():
    first = posts(("1", "ann", 0, "Wich?"), score=[1], channel=["hops"])
    second = posts(("1", "ann", 0, "Which?"), ("2", "bob", 5, ""), score=[7, 0], repost_of=[None, "1"])
    rows = joined(first, second).posts
    assert list(rows.text) == ["Which?", "Which?"] and rows.score[0] == 7 and rows.channel[0] == "hops"


def test_different_posts_under_one_id_stay_apart_with_their_own_replies():
    beer = posts(("1", "ann", 50, "Which hops?"), ("2", "bob", 51, "Saaz.", "1"))
    desk = posts(("1", "cy", 0, "Printer broken?"), ("2", "di", 60, "Restart it.", "1"))
    for corpus in (joined(beer, desk), joined(beer, desk, desk, beer), Corpus([beer, desk])):
        rows = corpus.posts.set_index("post_id")
        assert list(rows.text[["1", "2"]]) == ["Which hops?", "Saaz."] and len(rows) == 4
        answers = rows.dropna(subset="reply_to")
        assert dict(zip(answers.text, rows.text[answers.reply_to], strict=True)) == {
            "Saaz.": "Which hops?",
            "Restart it.": "Printer broken?",
        }


@settings(max_examples=10)
@given(st.lists(st.lists(st.tuples(st.sampled_from("12"), st.integers(0, 3)), min_size=1, max_size=4), max_size=4))
def test_no_later_part_changes_an_id_or_doubles_a_post(exports):
    parts, ids, expected = [], {}, set()
    for export in exports:
        rows = [(post_id, f"user {minute}", minute, f"{post_id} at {minute}") for post_id, minute in export]
        expected |= {row[3] for row in rows}
        parts.append(Corpus(posts(*rows)).tables)
        now = Corpus.joined(parts).posts
        assert sorted(now.text) == sorted(expected) and now.post_id.is_unique
        assert ids.items() <= (ids := dict(zip(now.text, now.post_id, strict=True))).items()


def test_ties_are_not_doubled_and_later_labels_and_names_win():
    mentions = pd.DataFrame({"source": "ann", "target": ["bob", "bob"], "kind": "mention"})
    labels = pd.DataFrame({"id": ["ann", "bob"], "label": [1, 1]})
    first = Corpus(posts(("1", "ann", 0, "x"), ("2", "bob", 1, "x")), ties=mentions, advocates=labels)
    later = [
        {"ties": first.ties},
        {"people": pd.DataFrame({"person_id": ["bob"], "name": ["Robert"]})},
        {"advocates": pd.DataFrame({"id": ["@robert"], "label": [False]})},
    ]
    corpus = Corpus.joined([first.tables, *later])
    assert len(corpus.ties) == 2 and corpus.advocates.set_index("id").label.to_dict() == {"ann": True, "bob": False}


def test_a_part_from_an_older_version_keeps_its_digest(forum):
    older = forum.tables | {"posts": forum.posts.drop(columns=["thread_id", "other_ids"])}
    assert Corpus.joined([older]).digest == forum.digest


def test_a_failed_save_leaves_nothing_in_the_way(forum, tmp_path, monkeypatch):
    write = pd.DataFrame.to_parquet

    def fill_the_disk(rows, path, **options):
        write(rows, path, **options)
        if path.stem == "ties":
            raise OSError("No space left")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(pd.DataFrame, "to_parquet", fill_the_disk)
        forum.save(tmp_path)
    assert not list(tmp_path.iterdir())
    assert len(forum.save(tmp_path)) == 2
