import pandas as pd

from seeklib import Corpus
from seeklib.community.merging import merged, suggested_merges
from seeklib.history.history import History
from tests import planted


def two_accounts():
    posts = planted.posts(
        ("q", "1", 0, "Which chain?"),
        ("own", "2", 1, "It is for a tandem.", "q"),
        ("m", "3", 2, "Ask @annie"),
        ("n", "3", 3, "or @ann_lee"),
        ("o", "3", 4, "or @2"),
    )
    people = pd.DataFrame({"person_id": ["1", "2", "3"], "name": ["ann_lee", "annie", "cy"], "followers": [None, 7, 1]})
    ties = pd.DataFrame({"source": ["1", "2", "2"], "target": ["3", "3", "1"]})
    return Corpus(posts, people, ties, pd.DataFrame({"id": ["1", "2"], "label": [True, False]}))


def test_everything_follows_a_merge():
    corpus = two_accounts()
    digest = corpus.digest
    one = merged(corpus, {"1": "2"})
    history = one.derived(History)
    assert history.people.names.tolist() == ["annie", "cy"]
    assert len(corpus.derived(History).answers) == 1 and history.answers.empty
    assert history.mentions.toarray()[2:, 0].tolist() == [1, 1, 1]
    assert one.ties[["source", "target"]].to_numpy().tolist() == [["2", "3"]]
    assert one.advocates[["id", "label"]].to_numpy().tolist() == [["2", False]]
    assert one.posts.text.equals(corpus.posts.text)
    assert one.digest != digest and corpus.posts.author_id[0] == "1"


def test_accounts_without_profiles_merge_in_a_chain():
    corpus = Corpus(planted.posts(("1", "a", 0, "Hi"), ("2", "b", 1, "Hi"), ("3", "c", 2, "Hi"), ("4", "d", 3, "@a")))
    history = merged(corpus, {"a": "b", "b": "c"}).derived(History)
    assert history.people.names.tolist() == ["c", "d"]
    assert history.mentions.toarray()[3].tolist() == [1, 0]


def test_a_shared_name_is_suggested_and_then_reaches_the_merged_person():
    names = ["Xiang Ye", "YE, Xiang", "Jo", "Jo", "user1", "user2", *["David"] * 5]
    ids = [f"id{number}" for number in range(len(names))]
    posts = planted.posts(*((f"p{n}", author, n, "Hi") for n, author in enumerate(["id1", *ids])))
    corpus = Corpus(posts, pd.DataFrame({"person_id": ids, "name": names}))
    assert suggested_merges(corpus).to_numpy().tolist() == [["id0", "id1", 1, 2]]
    one = merged(corpus, {"id0": "id1", "id2": "id3"})
    assert suggested_merges(one).empty
    people = one.derived(History).people
    assert people.ids[people.find("Jo")] == "id3"
