from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seeklib import SeeklibError
from seeklib.history.history import History
from seeklib.numerics import ragged
from seeklib.numerics.arrays import Matrix, best
from seeklib.numerics.neighbours import jaccard_neighbours
from seeklib.numerics.timeline import Ledger, Timeline
from seeklib.routing.blend.affinity import Affinity, Subjects
from seeklib.routing.blend.signal import Cases, Pairs
from seeklib.text import terms as text
from seeklib.text.lexicons import WordLists
from seeklib.text.ngrams import character_ngrams, spaced, word_ngrams
from seeklib.text.search import TextIndex
from seeklib.text.topics import Topics, expected_counts


def terms_of(*texts):
    found = text.count_terms(pd.Series(texts))
    names = np.array(list(found.ids))
    return [
        Counter(dict(zip(names[row.indices], row.data, strict=True)))
        for row in (found.counts[[n]] for n in range(len(texts)))
    ]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Running, runs; RUN!", {"run": 3}),
        ("#Flooding @Ann_B. flooding", {"#flooding": 1, "@ann_b": 1, "flood": 1}),
        ("w/@ann medium.com/@bob", {"w": 1, "@ann": 1, "medium": 1, "com": 1, "bob": 1}),
        ("`#include @x` #c", {"includ": 1, "x": 1, "#c": 1}),
        ("Straße CAFÉ cafe\u0301", {"strass": 1, "café": 2}),
        ("東京の天気", {"東京": 1, "京の": 1, "の天": 1, "天気": 1}),
        ("हिन्दी", {"हिन्दी": 1}),
        ("see https://www.example.org/a#b &amp; c++", {"see": 1, "example.org": 1, "c++": 1}),
        ("", {}),
    ],
)
def test_tokens(written, expected):
    assert terms_of(written) == [expected]


@given(st.lists(st.text("ab #@.é語\n`", max_size=12), min_size=1, max_size=7))
def test_the_batched_pipeline_equals_one_text_at_a_time(monkeypatch, texts):
    monkeypatch.setattr(text, "_BATCH", 3)
    stem = text.stemmer()
    assert terms_of(*texts) == [
        Counter(stem(token) for chunk in text.without_code_marks(one).split() for token in text.tokens(chunk))
        for one in texts
    ]


@given(st.lists(st.tuples(st.integers(-1, 2), st.integers(0, 9), st.integers(-3, 3))), st.integers(0, 10))
def test_a_ledger_sums_exactly_what_came_before(events, at):
    events.sort(key=lambda event: event[1])
    keys, times, values = np.array(events, float).reshape(-1, 3).T
    ledger = Ledger(Timeline(keys, times, 3), np.column_stack([values, values]), [2.0, np.inf])
    for key in range(3):
        earlier = [(time, value) for who, time, value in events if who == key and time < at]
        expected = sum(value * 0.5 ** ((at - time) / 2) for time, value in earlier), sum(value for _, value in earlier)
        assert ledger.read(np.array([key]), float(at))[0] == pytest.approx(expected, abs=1e-5)
        assert ledger.timeline.idle(np.array([key]), float(at))[0] == (at - earlier[-1][0] if earlier else np.inf)


@given(st.lists(st.integers(0, 4)), st.integers(0, 9))
def test_best_is_a_stable_sort(scores, count):
    assert list(best(np.array(scores), count)) == sorted(range(len(scores)), key=lambda place: -scores[place])[:count]


def test_search_gives_cosines_with_the_weights_of_each_text_s_own_day():
    counts = np.random.default_rng(0).poisson(0.5, (30, 12)).astype(np.float32)
    index = TextIndex(Matrix(counts), np.arange(30.0), np.ones(12, bool))

    def vector(row, earlier):
        weights = np.where(row > 0, 1 + np.log(np.maximum(row, 1)), 0) * np.log(
            (earlier + 2) / ((counts[:earlier] > 0).sum(axis=0) + 1)
        )
        return weights / np.linalg.norm(weights)

    rows, cosines = index.similar(np.flatnonzero(counts[25]), counts[25][counts[25] > 0], 20.0)
    assert set(rows) == set(np.flatnonzero(counts[:20] @ counts[25]))
    assert cosines == pytest.approx([vector(counts[row], row) @ vector(counts[25], 20) for row in rows], abs=1e-5)


def test_jaccard_neighbours_are_the_strongest_of_the_dense_matrix():
    sets = np.random.default_rng(0).random((25, 40)) < 0.3
    dense = (sets[:, None] & sets).sum(axis=2) / (sets[:, None] | sets).sum(axis=2) * (1 - np.eye(25))
    graph = jaccard_neighbours(Matrix(sets.astype(np.float32)), 3).toarray()
    assert graph[graph > 0] == pytest.approx(dense[graph > 0])
    assert np.sort(graph)[:, -3:] == pytest.approx(np.sort(dense)[:, -3:])
    assert (graph == graph.T).all() and (graph > 0).sum() <= 2 * 3 * 25


def test_the_em_step_is_the_literal_one():
    rng = np.random.default_rng(0)
    counts, mixes, words = rng.poisson(1, (6, 9)), rng.dirichlet(np.ones(3), 6), rng.dirichlet(np.ones(9), 3).T.copy()
    phi = mixes[:, None, :] * words
    shares = counts[:, :, None] * phi / phi.sum(axis=2, keepdims=True)
    by_text, by_word = expected_counts(Matrix(counts.astype(float)), mixes, words, np.zeros(3), rounds=0)
    assert by_text == pytest.approx(shares.sum(axis=1)) and by_word == pytest.approx(shares.sum(axis=0))


def test_lda_recovers_planted_topics():
    rng, subjects = np.random.default_rng(0), np.arange(300) % 5
    counts = Matrix(rng.poisson(np.where(np.arange(50) // 10 == subjects[:, None], 0.8, 0.02)).astype(np.float32))
    found = pd.crosstab(subjects, Topics(5).fit(counts).transform(counts).argmax(axis=1))
    assert found.max(axis=1).sum() > 290 and found.idxmax(axis=1).nunique() == 5


def test_hashed_ngrams_count_the_distinct_runs():
    texts = spaced(pd.Series(["Why, why?", ""]))
    assert texts[0] == "^ why , why ? $ "
    assert word_ngrams(texts, 2)[[0]].nnz == 5 + 5
    assert character_ngrams(texts, 2, 3)[[0]].nnz == len(
        {texts[0][at : at + n] for n in (2, 3) for at in range(len(texts[0]) - n + 1)}
    )


def test_own_word_lists_replace_the_built_in_ones():
    words = text.count_terms(pd.Series(["because weil darum deshalb wonderful awful"]))

    def members(lists, category):
        return list(words.spellings[lists.members(category, words)])

    assert [members(WordLists(), name) for name in ("reason", "positive", "negative")] == [
        ["because"],
        ["wonderful"],
        ["awful"],
    ]
    assert members(WordLists.parse("%\n1\tcause\n2\tother\n%\nweil\t1\ndar*\t1\t2\ndeshalb\t2\n"), "reason") == [
        "weil",
        "darum",
    ]
    assert members(WordLists.parse("word,category\ndeshalb,reason"), "reason") == ["deshalb"]
    with pytest.raises(SeeklibError, match="names none"):
        WordLists.parse("just\nwords")


@given(st.from_regex(text._PLAIN, fullmatch=True))
def test_the_quick_path_gives_the_tokens_of_the_full_one(chunk):
    assert text.tokens(chunk) == text.tokens(chunk + " ")


def test_affinity_and_subjects_point_to_who_answers_that_kind_of_question(forum):
    history = forum.derived(History)
    experts = history.people.numbers(pd.Series(["bikes_expert", "garden_expert"]))
    question = history.new_question("Is compost good for a tomato seedling?")
    pairs = Pairs(Cases(history, [question]), experts[None])
    (odds,) = Affinity(history, history.words.counts).columns(*pairs.cases.terms[:2], pairs)["odds"]
    (nearness,) = Subjects(history, history.now, 0).columns(pairs)["nearness"]
    assert odds[0] < 0 < odds[1] and nearness[0] < 0 < nearness[1]


@given(st.lists(st.lists(st.integers(-1, 6), max_size=9), min_size=1, max_size=5), st.integers(1, 5))
def test_steps_on_ragged_rows_agree_with_plain_lists(rows, count):
    starts, values = ragged.joined([np.array(row, int) for row in rows])
    table = np.array([row + [-1] * (9 - len(row)) for row in rows])
    leading = ragged.leading(starts, values, count)
    distinct = ragged.first_distinct(table, count, 7)
    found = ragged.find(starts, values.clip(0), np.tile([-1, 3], (len(rows), 1)), 7)
    for place, row in enumerate(rows):
        highest = sorted((entry for entry, value in enumerate(row) if value > 0), key=lambda entry: -row[entry])
        assert [entry - starts[place] for entry in leading[place] if entry >= 0] == highest[:count]
        assert [key for key in distinct[place] if key >= 0] == [key for key in dict.fromkeys(row) if key >= 0][:count]
        assert list(ragged.picked(values, found[place], -1)) == [-1, 3 if 3 in row else -1]
