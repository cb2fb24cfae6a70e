import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import seeklib
from seeklib import Corpus, SeeklibError
from seeklib.corpus.times import AmbiguousDatesError, to_utc
from seeklib.history.history import History
from tests.planted import START, posts


def noted(corpus, words):
    return sum(note.count for note in corpus.notes.values() if words in note.what)


def responders(corpus):
    history = corpus.derived(History)
    pairs = zip(
        history.posts.post_id[history.answers.question], history.people.ids[history.answers.person], strict=True
    )
    return sorted(pairs)


@pytest.mark.parametrize(
    ("text", "is_question"),
    [
        ("Is it open?", True),
        ("这个怎么用？", True),
        ("does anyone know a plumber", True),
        ("Lovely day.", False),
        ("See https://example.org/?page=2", False),
        ("Use `a ? b : c` there.", False),
        ("> Is it open?\nNo.", False),
        ("RT @ann: Is it open?", False),
    ],
)
def test_questions_are_found(text, is_question):
    assert Corpus(posts(("1", "a", 0, text))).posts.is_question[0] == is_question


def test_a_given_is_question_column_decides():
    corpus = Corpus(posts(("1", "a", 0, "Really?"), ("2", "a", 1, "Broken boiler"), is_question=[None, "yes"]))
    assert list(corpus.posts.is_question) == [False, True]


def test_responders_are_the_others_anywhere_below_the_question():
    rows = [
        ("q", "ann", 0, "How?"),
        ("a", "bob", 1, "So.", "q"),
        ("b", "ann", 2, "And this?", "a"),
        ("c", "cy", 3, "Thus.", "b"),
        ("d", None, 4, "Hm.", "q"),
    ]
    assert responders(Corpus(posts(*rows))) == [("q", "bob"), ("q", "cy")]
    nested = Corpus(posts(*rows, is_question=[True, False, True, False, False]))
    assert responders(nested) == [("b", "cy"), ("q", "bob"), ("q", "cy")]


def test_impossible_replies_are_kept_noted_and_not_counted():
    corpus = Corpus(
        posts(
            ("q", "ann", 5, "How?"),
            ("early", "bob", 1, "x", "q"),
            ("self", "cy", 6, "x", "self"),
            ("lost", "di", 7, "x", "gone"),
            ("c1", "ed", 8, "x", "c2"),
            ("c2", "flo", 8, "x", "c1"),
            ("at once", "gus", 5, "x", "q"),
        )
    )
    assert len(corpus.posts) == 7
    assert responders(corpus) == [("q", "gus")]
    assert [noted(corpus, words) for words in ("before their parent", "circle", "not in the data")] == [1, 2, 1]
    assert corpus.posts.set_index("post_id").kind["self"] == "post"


def test_ids_stay_exact_and_ruined_ones_are_never_joined():
    rows = [("1201505319257403393", "NA", 0, "Why?"), ("12.0", "007", 1, "How?"), ("3", "7", 2, "x", "12")]
    corpus = Corpus(posts(*rows, ("9.06e+17", "a", 3, "What?"), ("9.06e+17", "9.06E+17", 4, "x", "9.06e+17")))
    assert list(corpus.posts.post_id[:3]) == ["1201505319257403393", "12", "3"]
    assert list(corpus.posts.author_id.dropna()) == ["NA", "007", "7", "a"]
    assert len(corpus.posts) == 5 and responders(corpus) == [("12", "7")]
    assert noted(corpus, "rounded") == 4


def test_unknown_authors_and_bots_are_nobody_to_ask():
    table = posts(
        ("q", None, 0, "How?"),
        ("a", "[deleted]", 1, "x", "q"),
        ("b", "", 2, "x", "q"),
        ("c", "helper", 3, "x", "q"),
        ("d", "bob", 4, "x", "q"),
    )
    corpus = Corpus(table, people=pd.DataFrame({"person_id": ["helper"], "bot": ["yes"]}))
    assert corpus.summary()["authors"] == 2
    assert responders(corpus) == [("q", "bob")]
    assert list(seeklib.Router().fit(corpus).rank("How?").person_id) == ["bob"]


def test_a_repost_takes_the_original_text():
    corpus = Corpus(
        posts(("1", "ann", 0, "All of it #here"), ("2", "bob", 1, "RT @ann: All of…"), repost_of=[None, "1"])
    )
    assert list(corpus.posts.text) == ["All of it #here"] * 2


def test_ties_come_from_replies_mentions_and_reposts():
    table = posts(
        ("1", "1", 0, "hi"),
        ("2", "2", 1, "@Ann yes `@cy`", "1"),
        ("3", "3", 2, "ask @bob"),
        ("4", "3", 3, "RT @ann: hi @bob"),
    )
    history = Corpus(table, people=pd.DataFrame({"person_id": ["1", "2", "3"], "name": ["ann", "bob", "cy"]})).derived(
        History
    )
    names, events = history.people.names, history.tie_events()
    assert [(names[tie.source], tie.kind, names[tie.target]) for tie in events.itertuples()] == [
        ("bob", 3, "ann"),
        ("cy", 1, "bob"),
        ("cy", 2, "ann"),
    ]


@pytest.mark.parametrize(
    "written",
    [
        "2024-03-15T10:30:00Z",
        "2024-03-15 12:30:00+02:00",
        "2024-03-15 10:30",
        "1710498600",
        "1710498600000",
        "1710498600.0",
        "15/03/2024 10:30",
        "3/15/24 10:30 AM",
        "15.03.2024 10:30:00",
        "Fri Mar 15 10:30:00 +0000 2024",
        "15 March 2024 10:30",
        "45366.4375",
        "2024-03-15 12:30 UTC+02:00",
        "2024-03-15 05:30 UTC-5",
        "Fri Mar 15 2024 12:30:00 GMT+0200 (Eastern European Standard Time)",
    ],
)
def test_times_in_any_spelling(written):
    assert to_utc(pd.Series([written]))[0] == pd.Timestamp("2024-03-15 10:30", tz="UTC")


def test_date_order_comes_from_the_whole_column_or_is_asked_for():
    assert to_utc(pd.Series(["01/02/2024", "13/02/2024"]))[0].month == 2
    assert to_utc(pd.Series(["01/02/2024", "02/13/2024"]))[0].month == 1
    assert to_utc(pd.Series(["01/02/2024"]), "day-first")[0].month == 2
    for unsettled in (["01/02/2024", "03/04/2024"], ["13/02/2024", "02/13/2024"]):
        with pytest.raises(AmbiguousDatesError, match="--date-order"):
            to_utc(pd.Series(unsettled))


def test_impossible_times_become_missing():
    assert (
        to_utc(pd.Series(["2024-02-30", "0000-01-01T00:00:00Z", "2024-13-01", "10:30", "soon", "9" * 30])).isna().all()
    )


def test_missing_columns_are_named():
    with pytest.raises(SeeklibError, match="no column created_at"):
        Corpus(pd.DataFrame({"author_id": ["a"], "text": ["x"]}))


def test_the_digest_follows_the_content_and_not_the_row_order(forum):
    assert Corpus(forum.posts.sample(frac=1, random_state=0), ties=forum.ties[::-1]).digest == forum.digest
    edited = forum.posts.assign(text=forum.posts.text.mask(forum.posts.index == 700, "x"))
    assert Corpus(edited, ties=forum.ties).digest != forum.digest
    assert forum.as_of("2024-02-01").digest != forum.digest


def test_added_labels_match_by_id_or_handle():
    corpus = Corpus(
        posts(("1", "10", 0, "x"), ("2", "20", 1, "x")), people=pd.DataFrame({"person_id": ["10"], "name": ["Ann"]})
    )
    labels = pd.DataFrame({"id": ["@ann", "20.0", "nobody"], "label": ["yes", "0", "TRUE"]})
    checked = corpus.check("advocates", labels)
    assert checked.rows[["id", "label"]].to_numpy().tolist() == [["10", True], ["20", False]]
    assert checked.unmatched == ["nobody"]


IDS = st.none() | st.sampled_from(
    ["1", "2", "007", "NA", "12.0", "9.06e+17", "1201505319257403393", "é", "a b", "=1", "'-1"]
)
ROWS = st.fixed_dictionaries(
    {
        "post_id": IDS,
        "author_id": IDS,
        "reply_to": IDS,
        "repost_of": IDS,
        "text": st.text(max_size=20),
        "created_at": st.none() | st.integers(0, 5).map(lambda minute: START + pd.Timedelta(minutes=minute)),
        "score": st.none() | st.integers(-3, 3),
        "tags": st.none() | st.sampled_from(["a b", "<a><b>"]),
    }
)


@given(st.lists(ROWS, min_size=1, max_size=8))
def test_any_corpus_survives_convert_and_reload(tmp_path_factory, rows):
    corpus, folder = Corpus(pd.DataFrame(rows)), tmp_path_factory.mktemp("tables")
    corpus.save(folder)
    again = seeklib.load(folder)
    pd.testing.assert_frame_equal(again.posts, corpus.posts)
    assert again.digest == corpus.digest
    climbed = np.arange(len(corpus.posts))
    for _ in rows:
        climbed = np.where(climbed >= 0, corpus.parents[climbed], -1)
    assert (climbed == -1).all(), "the replies form a forest"
