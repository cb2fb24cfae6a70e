import os
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from seeklib import Corpus, SeeklibError
from seeklib.community.similar import SimilarQuestions
from seeklib.text import meaning
from seeklib.text.meaning import SentenceModel, VectorIndex, download_size
from tests.planted import START, forum, posts
from tests.workspaces import store

ROWS = [
    ("tyre", "ann", 0, "How do I mend a flat bicycle tyre?"),
    ("guess", "bob", 1, "No idea.", "tyre"),
    ("patch", "cy", 2, "Use a patch.", "tyre"),
    ("thanks", "ann", 3, "Thanks!", "patch"),
    ("bread", "bob", 4, "Why is my sourdough bread so dense?"),
    ("proof", "di", 5, "Proof it longer.", "bread"),
    ("slugs", "cy", 6, "What keeps slugs off lettuce?"),
    ("tyre again", "di", 7, "Best way to mend a flat tyre on a bicycle?"),
]


@pytest.fixture(scope="module")
def model():
    try:
        return SentenceModel(fetch=True)
    except SeeklibError:
        pytest.skip("the sentence model cannot be fetched")


def test_only_close_earlier_answered_questions_are_offered():
    similar = SimilarQuestions(Corpus(posts(*ROWS)))
    assert list(similar.answered_before(post_id="tyre again").earlier_id) == ["tyre"]
    assert list(similar.answered_before("dense sourdough bread").answer) == ["Proof it longer."]
    assert similar.answered_before(post_id="tyre").empty
    for text in ("What keeps slugs off lettuce?", "Why?", "Does dense sourdough bread attract wasps, mice or foxes?"):
        assert similar.answered_before(text).empty


@pytest.mark.parametrize(
    ("columns", "answer"),
    [
        ({}, "patch"),
        ({"score": [0, 3, 1, 9, 0, 0, 0, 0]}, "guess"),
        ({"score": [0, 3, 1, 9, 0, 0, 0, 0], "accepted": [row[0] == "patch" for row in ROWS]}, "patch"),
    ],
)
def test_the_best_answer_is_accepted_else_best_voted_else_thanked(columns, answer):
    similar = SimilarQuestions(Corpus(posts(*ROWS, **columns)))
    assert list(similar.answered_before(post_id="tyre again").answer_id) == [answer]


def test_ten_earlier_questions_are_listed_and_later_posts_change_nothing(forum):
    start = START + pd.Timedelta(days=10)
    whole = SimilarQuestions(forum.as_of(START + pd.Timedelta(days=20))).since(start)
    assert (whole.groupby("question_id").earlier_id.nunique() == 10).all()
    times = forum.posts.set_index("post_id").created_at
    assert (whole.earlier_id.map(times) < whole.question_id.map(times)).all()
    earlier = SimilarQuestions(forum.as_of(START + pd.Timedelta(days=14))).since(start)
    pd.testing.assert_frame_equal(earlier, whole[: len(earlier)], atol=1e-5)


def test_the_command_lists_even_questions_that_share_no_word(command, tmp_path):
    posts(*ROWS).to_csv(tmp_path / "posts.csv", index=False)
    assert (
        command("similar", tmp_path / "posts.csv", "--since", "2024-01-01 00:07", "--out", tmp_path / "o.csv")[0] == 0
    )
    table = pd.read_csv(tmp_path / "o.csv")
    assert list(table.earlier_id) == ["tyre", "slugs", "bread"]
    assert list(table["rank"]) == [1, 2, 3]


def test_the_index_finds_what_an_exact_search_finds():
    random = np.random.default_rng(0)
    vectors = np.tile(random.normal(size=(500, 100)), (8, 1)) + random.normal(1, 0.5, (4_000, 100))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    index = VectorIndex(vectors.astype(np.float16))
    for vector in vectors[-10:]:
        assert set(index.nearest(vector, 3_000, 6)[0]) == set(np.argsort(-vectors[:3_000] @ vector)[:6])


def test_meaning_finds_a_question_in_other_words(model):
    corpus = Corpus(posts(*ROWS))
    text = "My sourdough loaf comes out heavy, why?"
    assert SimilarQuestions(corpus).answered_before(text).empty
    assert list(SimilarQuestions(corpus, model).answered_before(text).earlier_id) == ["bread"]
    assert SimilarQuestions(corpus, model).answered_before("Which paint suits a bicycle shed?").empty


def test_each_text_is_embedded_once(model, tmp_path, monkeypatch):
    first = model.embed(pd.Series(["flat tyre", "dense bread"]), tmp_path)
    embedded = []
    read = model._read
    monkeypatch.setattr(model, "_read", lambda texts, progress: embedded.extend(texts) or read(texts, progress))
    second = model.embed(pd.Series(["slugs", "dense bread", "slugs", "flat tyre"]), tmp_path)
    assert embedded == ["slugs"]
    assert (second[[3, 1]] == first).all()
    assert (second[2] == model.embed(pd.Series(["slugs"]))).all()


def test_a_model_loads_from_a_folder(model, tmp_path):
    with pytest.raises(SeeklibError, match="holds no sentence model"):
        SentenceModel(tmp_path)
    network, tokenizer = meaning._local_files(model.name)
    (tmp_path / "tokenizer.json").symlink_to(tokenizer)
    (tmp_path / "model.onnx").write_text("damaged")
    with pytest.raises(SeeklibError, match="cannot be read"):
        SentenceModel(tmp_path).embed(pd.Series(["tyre"]))
    (tmp_path / "model.onnx").unlink()
    (tmp_path / "model.onnx").symlink_to(network)
    assert (SentenceModel(tmp_path).embed(pd.Series(["tyre"])) == model.embed(pd.Series(["tyre"]))).all()
    assert download_size(str(tmp_path)) == 0
    size = os.path.getsize(network) + os.path.getsize(tokenizer)
    assert size == pytest.approx(meaning.DEFAULT_MODEL_BYTES, rel=0.05)


def test_nothing_is_contacted_unasked_or_once_the_model_is_here(model, tmp_path, monkeypatch):
    monkeypatch.setattr("socket.getaddrinfo", lambda *address, **options: pytest.fail("went online"))
    assert SentenceModel(fetch=True).embed(pd.Series(["tyre"])).shape == (1, 384)
    assert os.environ["ORT_DISABLE_TELEMETRY"] == os.environ["HF_HUB_DISABLE_TELEMETRY"] == "1"
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    assert download_size() == meaning.DEFAULT_MODEL_BYTES
    with pytest.raises(SeeklibError, match="not on this machine"):
        SentenceModel()


def test_words_alone_import_no_runtime():
    code = (
        "import sys, seeklib.community.similar; sys.exit(bool({'onnxruntime', 'huggingface_hub'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_in_a_chat_a_name_and_a_word_are_no_subject():
    texts = ["bob: how do I check that?", "bob: how do I check the wifi driver?"]
    rows = [(f"q{n}", "ann", 10 * n, text) for n, text in enumerate(texts)]
    corpus = Corpus(posts(*rows, *[(f"a{n}", "bob", 10 * n + 1, "With dmesg.", f"q{n}") for n in (0, 1)]))
    corpus.formats = ["Slack"]
    assert [list(SimilarQuestions(corpus).answered_before(text).earlier_id) for text in texts] == [[], ["q1"]]


def test_a_stored_community_remembers_matching_by_meaning(model, command):
    store(Corpus(posts(*ROWS)))

    def finds(*options):
        question = "How do I repair a flat bike tyre?"
        return "Use a patch." in command("ask", "club", question, "--method", "random", *options)[1]

    assert [finds(), finds("--meaning"), finds(), finds("--no-meaning"), finds()] == [False, True, True, False, False]


def test_the_router_reads_for_meaning_once_that_is_switched_on(model, command):
    store(Corpus(**forum(60)))
    assert "rests on meaning" in "".join(command("ask", "club", "Velocipede?", "--meaning")[1:])
    assert "rests on meaning" not in "".join(command("ask", "club", "Velocipede?", "--no-meaning")[1:])


def test_vectors_are_not_stored_once_their_folder_was_deleted(model, tmp_path):
    folder = tmp_path / "cache"
    texts = pd.Series(["Slugs?"])
    vectors = model.embed(texts, folder / "vectors", lambda done, step: shutil.rmtree(folder, ignore_errors=True))
    assert vectors.any() and not folder.exists()
