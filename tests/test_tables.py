"""Tables as people really save them, and archives."""

import gzip
import io
import json
import zipfile
from contextlib import suppress

import pandas as pd
import py7zr
import pytest
from hypothesis import given
from hypothesis import strategies as st

import seeklib
from seeklib import SeeklibError
from seeklib.readers import archives
from seeklib.readers.errors import zstd
from seeklib.readers.selection import would_read

TABLE = pd.DataFrame(
    {
        "post_id": ["1201505319257403393", "2", "3"],
        "author_id": ["NA", "007", "zoé"],
        "created_at": ["2024-03-15 10:30:00", "2024-03-15 10:45:00", "2024-03-16 08:00:00"],
        "reply_to": [None, "1201505319257403393", None],
        "text": ['Où est le "café"; près d’ici?', "Line one\nline two, and more", "Très bien"],
    }
)
CSV = TABLE.to_csv(index=False, lineterminator="\n")
JSONL = TABLE.to_json(orient="records", lines=True, force_ascii=False)


def excel(**options):
    TABLE.to_excel(stream := io.BytesIO(), index=False, **options)
    return stream.getvalue()


def zipped(members):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def seven_zipped(members):
    with py7zr.SevenZipFile(stream := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(content, name)
    return stream.getvalue()


@pytest.fixture
def load(tmp_path):
    def written(content, name="export.dat", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return seeklib.load(tmp_path / name, **options)

    return written


SAVED = {
    "plain": CSV,
    "semicolons": TABLE.to_csv(index=False, sep=";"),
    "tabs in UTF-16": TABLE.to_csv(index=False, sep="\t").encode("utf-16"),
    "Windows": CSV.replace("\n", "\r\n").encode("cp1252"),
    "byte order mark": CSV.encode("utf-8-sig"),
    "index column": TABLE.to_csv(),
    "title and blank rows": "Export of our forum\n\n" + CSV + ",,,,\n\n",
    "joined twice": CSV + CSV,
    "no last newline": CSV.rstrip(),
    "two columns of one name": TABLE[[*TABLE, "text"]].to_csv(index=False),
    "other names": TABLE.set_axis(["Tweet ID", "User ID", "Timestamp", "Parent ID", "Body"], axis=1).to_csv(
        index=False
    ),
    "NA for empty": TABLE.to_csv(index=False, na_rep="NA"),
    "Excel": excel(),
    "Excel below a gap": excel(startrow=3, startcol=1),
    "Parquet": TABLE.to_parquet(),
    "JSON Lines": JSONL,
    "JSON with long integers": JSONL.replace('"1201505319257403393"', "1201505319257403393"),
    "wrapped JSON": json.dumps({"rows": json.loads(TABLE.to_json(orient="records"))}, indent=2),
    "gzip": gzip.compress(CSV.encode()),
    "zstandard": zstd.compress(JSONL.encode()),
    "zip": zipped({"data/posts.csv": CSV, "data/notes.txt": "hello", "__MACOSX/._posts.csv": "junk"}),
    "7z of two formats": seven_zipped({"a.csv": CSV, "b.jsonl": JSONL}),
}


@pytest.mark.parametrize("form", SAVED)
def test_every_form_gives_the_same_posts(load, form):
    pd.testing.assert_frame_equal(load(SAVED[form]).posts, seeklib.Corpus(TABLE).posts)


@pytest.mark.parametrize(
    "cut",
    [
        CSV[: CSV.index("zoé") + 3].encode()[:-1],
        CSV[: CSV.index("two")],
        JSONL[:-20],
        gzip.compress(JSONL.encode() * 2, 0)[:-40],
    ],
)
def test_a_cut_file_loads_up_to_the_cut_and_says_so(load, cut):
    corpus = load(cut)
    assert any("cut off" in what for what in corpus.notes)
    assert set(corpus.posts.text) <= set(TABLE.text) and TABLE.text[0] in set(corpus.posts.text)


def test_a_stray_quote_is_an_error_and_not_a_swallowed_row(load):
    with pytest.raises(SeeklibError, match="line 2 has a quotation mark"):
        load('author,date,text\nann,2024-01-01,"Hello\nbob,2024-01-02,He said "hi"\ncy,2024-01-03,x\n')


def test_a_table_without_ids_loads_and_keeps_its_made_ids_in_a_longer_export(load):
    rows = "user,date,time,message\nann,2024-01-01,10:00,How?\nann,2024-01-01,10:00,How?\n"
    ids = list(load(rows).posts.post_id)
    later = load(rows + "bob,2024-01-02,09:30,So.\n").posts
    assert len(set(ids)) == 2 and list(later.post_id[:2]) == ids and later.created_at[2].minute == 30


def test_columns_can_be_mapped_and_other_encodings_named(load):
    content = "wer,wann,was\nann,2024-01-01,Žluťoučký?\n".encode("cp1250")
    with pytest.raises(SeeklibError, match="--map author_id=COLUMN"):
        load(content, encoding="cp1250")
    assert (
        load(content, encoding="cp1250", columns={"author_id": "wer", "created_at": "wann", "text": "was"}).posts.text[
            0
        ]
        == "Žluťoučký?"
    )


def test_other_files_beside_the_tables_are_listed_as_unread(tmp_path):
    for name, content in {
        "posts.csv": CSV,
        "people.csv": "person_id,name\n007,Bond\n",
        "old.csv": CSV.replace("zoé", "x"),
    }.items():
        (tmp_path / name).write_text(content, "utf-8")
    corpus = seeklib.load(tmp_path)
    assert corpus.notes["Other files: left unread"].examples == ("old.csv",)
    assert list(corpus.names(corpus.posts.author_id)) == ["NA", "Bond", "zoé"]


def test_archives_write_nothing_outside(load, tmp_path):
    assert len(load(zipped({"../../escaped.csv": CSV})).posts) == 3
    assert not list(tmp_path.parent.parent.rglob("escaped.csv"))


@pytest.mark.parametrize(
    "pack", [lambda data: zipped({"a.csv": data}), gzip.compress, lambda data: seven_zipped({"a.csv": data})]
)
def test_what_unpacks_too_far_is_refused(load, monkeypatch, pack):
    monkeypatch.setattr(archives, "ALWAYS_ALLOWED", 10**5)
    with pytest.raises(SeeklibError, match="times its size"):
        load(pack(b"a" * 10**7))


def test_deep_nesting_is_refused(load):
    nested = CSV.encode()
    for _ in range(4):
        nested = zipped({"inner.zip": nested})
    with pytest.raises(SeeklibError, match="nested more than 3"):
        load(nested)
    with pytest.raises(SeeklibError, match="nested many hundred"):
        load('{"a":' * 100_000)


@given(st.sampled_from(list(SAVED)), st.floats(0, 1), st.integers(0, 400), st.binary(max_size=6))
def test_damage_gives_posts_or_a_clear_error(load, form, place, removed, inserted):
    content = SAVED[form].encode() if isinstance(SAVED[form], str) else SAVED[form]
    start = int(place * len(content))
    with suppress(SeeklibError):
        assert load(content[:start] + inserted + content[start + removed :]).summary()["posts"] > 0


@pytest.mark.parametrize(("top", "parent"), [("-1", "abc"), ("", "t3_abc"), ("0", "abc")])
def test_parents_as_forums_write_them(load, top, parent):
    corpus = load(
        f"id,parent_id,user,date,text\nabc,{top},ann,2024-01-01,Why?\nd,{parent},bob,2024-01-02,So.\n".encode()
    )
    assert list(corpus.parents) == [-1, 0] and list(corpus.posts.is_question) == [True, False]


def test_a_minor_column_that_means_something_else_is_noted(load):
    corpus = load(b"user,date,text,score\nann,2024-01-01,Why?,high\n")
    assert len(corpus.posts) == 1 and "score: values that are not a number, left empty" in corpus.notes


def test_a_mapping_leaves_the_other_tables_alone(tmp_path):
    (tmp_path / "export.csv").write_text("who,date,text\nann,2024-01-01,Why?\n")
    (tmp_path / "follows.csv").write_text("source,target\nann,bob\n")
    corpus = seeklib.load(tmp_path, columns={"author_id": "who"})
    assert list(corpus.posts.author_id) == ["ann"] and list(corpus.ties.target) == ["bob"]


def test_spaces_after_separators_wide_digits_and_a_stray_nul(load):
    posts = load(
        'user, date, text, score\nann, 2024-01-01, "Yes, so\0", ２\nbob, 2024-01-02, RT @ann: Yes, 3\n'.encode()
    ).posts
    assert list(posts.text) == ["Yes, so\0", "RT @ann: Yes"] and list(posts.score) == [2, 3]


@pytest.mark.parametrize(
    ("present", "written", "is_read"),
    [
        ("posts.csv", "people.csv", True),
        ("posts.csv", "ranking.csv", False),
        ("posts.csv", "results/people.csv", False),
        ("day1.csv", "day1.csv", True),
        ("day1.csv", "advocates.csv", True),
        ("day1.csv", "ranking.csv", False),
        ("day1.csv", "../day1.csv", False),
    ],
)
def test_the_reader_says_which_outputs_it_would_take_for_data(tmp_path, present, written, is_read):
    (tmp_path / present).write_text("author,date,text\nann,2024-01-01,Hello\n")
    assert would_read(tmp_path / written, tmp_path) == is_read
