"""Tables and files that are easily read wrongly, and what the user is told of them."""

# ruff: noqa: F811
import gzip
import io
import json

import pandas as pd
import pytest

import seeklib
from seeklib import Corpus, SeeklibError
from seeklib.readers import (
    AmbiguousDatesError,
    EncodingError,
    MissingColumnsError,
    Options,
    archives,
    load_table,
    read,
    read_table,
    records,
)
from seeklib.readers.errors import zstd
from tests.planted import posts
from tests.test_tables import CSV, JSONL, excel, load, zipped  # noqa: F401


def losses(corpus):
    return " ".join(note.what for note in corpus.notes.values() if note.is_loss)


def unfinished_zstd(content):
    compressor = zstd.ZstdCompressor()
    return compressor.compress(content, compressor.FLUSH_BLOCK)


@pytest.mark.parametrize(
    ("content", "count"),
    [(unfinished_zstd(JSONL.encode()), 3), (gzip.compress(CSV.encode(), 0)[:-12], 2)],
    ids=["between records", "inside the last cell"],
)
def test_a_cut_stream_is_a_loss(load, content, count):
    corpus = load(content)
    assert len(corpus.posts) == count and "cut off" in losses(corpus)


def test_an_encoding_other_than_utf8_is_named(load):
    content = CSV.encode().replace(b"Line", b"L\xefne")
    assert "Windows-1252" in losses(load(content)) and not losses(load(CSV))
    assert list(load(content, encoding="utf-8").posts.text.str[:4]) == ["Où e", "L\ufffdne", "Très"]
    with pytest.raises(EncodingError) as error:
        load(b"user,date,text\nann,2024-01-01,\x81\x8d\x90 ok\n")
    assert "--" not in error.value.cause


def test_a_post_from_the_future_does_not_move_now():
    table = posts(("1", "a", 0, "x"), ("2", "a", 1, "x"), ("3", "a", 60 * 24 * 365 * 150, "x"))
    corpus = Corpus(table)
    assert corpus.now == table.created_at[1] and "future" in losses(corpus)


@pytest.mark.parametrize(
    "written", ["06:30:00 EDT", "12:30 CEST", "11:30:00 BST", "12:30:00 +0200 CEST", "3:30 AM PDT"]
)
def test_zone_names(load, written):
    assert load(f"user,date,text\nann,2024-07-01 {written},x\n").now == pd.Timestamp("2024-07-01 10:30Z")


def with_column(name, *values):
    rows = [f"{101 + row},u{row},2024-01-0{row + 1},Why?,{value}" for row, value in enumerate(values)]
    return "\n".join([f"id,user,date,text,{name}", *rows, ""])


@pytest.mark.parametrize(
    ("table", "kinds", "parents"),
    [
        (with_column("ref", "", 101, 102), "post reply reply", [-1, 0, 1]),
        (with_column("ref", 101, 101, 103), "post reply post", [-1, 0, -1]),
        (with_column("stars", "", 101, 101), "post post post", [-1, -1, -1]),
        (with_column("x", "", 3, 1), "post post post", [-1, -1, -1]),
        (with_column("quoted_id", "", 101, ""), "post post post", [-1, -1, -1]),
        (with_column("Retweet", "False", "True", "False"), "post repost post", [-1, -1, -1]),
        (with_column("retweets", 0, 1, 0), "post post post", [-1, -1, -1]),
        (with_column("type", "tweet", "retweet", "reply"), "post repost reply", [-1, -1, -1]),
        (with_column("reply_to", "[]", "[{'id': 7}]", "[]"), "post post post", [-1, -1, -1]),
        (with_column("reply_to", "", "1.01e+17", ""), "post reply post", [-1, -1, -1]),
        (with_column("thread_id", 101, 101, 102), "post reply post", [-1, 0, -1]),
    ],
)
def test_columns_are_told_by_their_values(load, table, kinds, parents):
    corpus = load(table)
    assert " ".join(corpus.posts.kind) == kinds and list(corpus.parents) == parents


def test_unused_columns_are_named_and_a_choice_is_respected(load):
    corpus = load(with_column("ref", "", 101, 102), columns={"reply_to": ""})
    assert "Columns not used: ref" in corpus.notes and list(corpus.parents) == [-1, -1, -1]


def test_tweets_get_their_links_and_ampersands_but_code_keeps_its_entities(load):
    cell = "\"['https://example.org/a?b=1']\""
    corpus = load(f"user,date,text,urls\nann,2024-01-01,Q&amp;A https://t.co/a https://t.co/photo,{cell}\n")
    assert corpus.posts.text[0] == "Q&A https://example.org/a?b=1 https://t.co/photo"
    assert load("user,date,text\nann,2024-01-01,Write &amp; in XML\n").posts.text[0] == "Write &amp; in XML"


def test_parents_given_as_links_and_titles_that_repeat_the_text(load):
    rows = ["https://x.example/1,ann,2024-01-01,Which…,Which hops?,", "u,bob,2024-01-02,Re,So.,https://x.example/1"]
    corpus = load("\n".join(["url,author,date,title,text,parent", *rows]))
    assert list(corpus.parents) == [-1, 0] and list(corpus.posts.text) == ["Which hops?", "Re\nSo."]


def test_structs_in_parquet_and_quotes_in_plain_tsv(load):
    table = pd.DataFrame({"author": [{"id": "5", "username": "ann"}], "date": "2024-01-01", "text": "x"})
    assert load(table.to_parquet()).people[["person_id", "name"]].to_numpy().tolist() == [["5", "ann"]]
    assert load('user\tdate\ttext\nann\t2024-01-01\t"Raku" is new\n').posts.text[0] == '"Raku" is new'


@pytest.mark.parametrize(("scores", "values"), [(("1.200", "3"), [1200, 3]), (("1.200", "0.5"), [1.2, 0.5])])
def test_points_in_counts(load, scores, values):
    assert list(load(with_column("score", *scores)).posts.score) == values


def test_a_table_with_no_authors_is_a_loss(load):
    assert "author" in losses(load("user,date,text\n,2024-01-01,Why?\n"))


def test_the_header_row_can_be_chosen(tmp_path):
    (path := tmp_path / "a.csv").write_text("date,name,text\n\nwer,wann,was\nann,2024-01-01,Why?\n")
    columns = {"author_id": "wer", "created_at": "wann", "text": "was"}
    loaded = read(path, Options(columns, header_row=3))
    assert list(loaded.corpus.posts.text) == ["Why?"] and loaded.sources == [path]
    assert loaded.previews[0].header_row == 3 and loaded.previews[0].first_rows[0] == ["date", "name", "text"]
    (path := tmp_path / "a.xlsx").write_bytes(excel(startrow=3))
    assert read(path, Options()).previews[0].header_row == 4 and len(seeklib.load(path, header_row=4).posts) == 3


@pytest.mark.parametrize(
    ("rows", "options", "kind"),
    [
        ("ann,01/02/2024,x,", {}, AmbiguousDatesError),
        ("ann,2024-01-01,x,", {"header_row": 2}, MissingColumnsError),
        ("ann,2024-01-01,x,", {"header_row": 9}, SeeklibError),
        ("ann,2024-01-01,x,", {"columns": {"text": "absent"}}, SeeklibError),
        ("ann,2024-01-01,x,", {"columns": {"created_at": "user"}}, SeeklibError),
        ("ann,2024-01-01,x,perhaps", {}, SeeklibError),
        ('ann,2024-01-01,"x" y,', {}, SeeklibError),
    ],
)
def test_errors_carry_a_preview_and_keep_flags_out_of_their_cause(load, rows, options, kind):
    with pytest.raises(kind) as error:
        load(f"user,date,text,is_question\n{rows}\n", **options)
    assert error.value.preview.first_rows[1][0] == "ann" and "--" not in error.value.cause


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (b"%PDF-1.7", "PDF"),
        ("03/03/2025, 11:00 - Ann: Which hops?\n", "WhatsApp"),
        ("<!DOCTYPE html><html>", "web page"),
        ('{"settings": {"theme": [1, 2]}}', "single record"),
        ("Dear diary\nit rained\n", "without columns"),
    ],
)
def test_a_format_that_is_not_read_is_named_without_advice_on_columns(load, content, named):
    with pytest.raises(SeeklibError, match=named) as error:
        load(content)
    assert "--map" not in str(error.value)


def test_the_expansion_limit_holds_for_all_members_together(load, monkeypatch):
    monkeypatch.setattr(archives, "ALWAYS_ALLOWED", 10**6)
    member = gzip.compress((CSV + "\n" * 600_000).encode())
    assert len(load(zipped({"a.csv.gz": member})).posts) == 3
    with pytest.raises(SeeklibError, match="times its size"):
        load(zipped({"a.csv.gz": member, "b.csv.gz": member}))


def test_too_large_a_json_document_is_refused_unread(load, monkeypatch):
    class Watched(io.TextIOWrapper):
        def read(self, size):
            assert size < 4000
            return super().read(size)

    monkeypatch.setattr(records, "MOST_IN_ONE_PIECE", 5000)
    assert len(load(JSONL * 20).posts) == 3
    monkeypatch.setattr(io, "TextIOWrapper", Watched)
    with pytest.raises(SeeklibError, match="over 1 GB"):
        load(json.dumps([{"text": "x"}] * 1000, indent=1))


@pytest.fixture
def check(tmp_path):
    people = pd.DataFrame({"person_id": ["1", "2"], "name": ["ann", "bob"]})
    corpus = Corpus(posts(("a", "1", 0, "x"), ("b", "2", 1, "x"), ("c", "3", 2, "x")), people)

    def checked(content):
        (tmp_path / "labels.csv").write_text(content)
        return corpus.check("advocates", read_table(tmp_path / "labels.csv", "advocates"))

    return checked


@pytest.mark.parametrize(
    "content",
    [
        "ann\nbob",
        "@Ann\n@bob\n",
        "1\n2\n",
        "Handles\n@ann\n2\n",
        "@ann, @bob",
        "ann,yes\nbob,1\n",
        "id,name,label,note,campaign\n1,ann,1,,#vote\n2,bob,1,,#vote\n",
    ],
)
def test_labels_in_any_layout(check, content):
    checked = check(content)
    assert list(checked.rows.id) == ["1", "2"] and checked.rows.label.all() and checked.rows.note.isna().all()
    assert checked.unmatched == [] and checked.skipped.empty


def test_no_label_vanishes_unsaid(check):
    checked = check("id,label\n@Ann,1\n1,0\nbob,maybe\n3,\n@Zed,1\n,1\n3,no\n")
    assert checked.rows[["id", "label"]].to_numpy().tolist() == [["3", False]] and checked.unmatched == ["@Zed"]
    assert list(checked.skipped.id) == ["@Ann", "1", "bob", "3", "row 6"]
    assert list(checked.skipped.reason[1:3]) == ["conflicting labels", "no yes-or-no label"]


def test_added_tables_take_the_same_options_as_posts(tmp_path):
    (path := tmp_path / "ties.csv").write_bytes("Follows\nkdo,koho,date\nžofie,ann,01/02/2024\n".encode("cp1250"))
    with pytest.raises(MissingColumnsError) as error:
        read_table(path, "ties")
    assert error.value.preview.table == "ties"
    loaded = load_table(path, "ties", Options({"source": "kdo", "target": "koho"}, "cp1250", "day-first", header_row=2))
    assert loaded.rows.source[0] == "žofie" and loaded.rows.created_at[0].month == 2 and loaded.preview.header_row == 2
