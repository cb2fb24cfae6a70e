import numpy as np
import pandas as pd
import pytest

from seeklib.text.naming import Namer
from seeklib.text.terms import count_terms

OTHERS = [f"Question {n} is on {subject}.\nSent from the forum" for n, subject in enumerate(["kegs", "yeast"] * 20)]


@pytest.mark.parametrize(
    "noise",
    [
        "[li]item[/li] <ul> [color=#ff8000]",
        "zuc03 SetPosition node_list",
        "`inline words`",
        "float speed = limit;",
        "#include",
        "Dear everyone, a lot",
        "https://shop.example/offer @somebody",
        "> quoted from earlier",
        "Sent from the forum",
    ],
)
def test_names_hold_prose_alone(noise):
    texts = pd.Series([f"Question {n} is on dry hops.\n{noise}" for n in range(10)] + OTHERS)
    assert Namer(texts, np.arange(50)).names([np.arange(10)]).name[0] == "dry hops, question"


def test_one_authors_habit_names_nothing_and_the_typical_post_has_the_words():
    texts = pd.Series(["recieve cheerio"] * 20 + ["stout", "porter", "stout, porter"] * 3 + OTHERS)
    authors = np.concatenate([np.zeros(20, int), np.arange(1, 50)])
    named = Namer(texts, authors).names([np.arange(29), np.arange(0)])
    assert named.name.tolist() == ["porter, stout", ""]
    assert texts[named.row[0]] == "stout, porter" and named.row[1] == -1


def test_topics_are_named_from_their_own_posts():
    texts = pd.Series(OTHERS)
    terms = count_terms(texts)
    words = np.ones((len(terms.ids), 2))
    words[terms.ids["yeast"], 0] = words[terms.ids["keg"], 1] = 50
    named = Namer(texts, np.arange(40)).topic_names(words, terms.counts, np.arange(40), count=1)
    assert named.name.tolist() == ["yeast", "kegs"] and "yeast" in texts[named.row[0]]
