import pandas as pd
import pytest

from seeklib import Corpus
from seeklib.community.verdicts import corrected_questions
from seeklib.corpus.questions import asks_something
from tests.planted import posts

QUESTIONS = [
    "Error in kiln_fire\nThe schedule stops at 600 degrees. Any help would be much appreciated.",
    "Problem with the glaze calculator\nI enter the recipe and the totals are off.",
    "Slip recipes\nI am looking for suggestions on books.\n\nJos? Mart?nez",
    "Kiln\nWe fired at 1200?1250 degrees. Why did the lid crack?\nThanks",
    "is there a way to export the list",
    "hi all, how are you? where is the key?",
    "Le four est libre ?",
    "tried twice.what now?Nothing happens",
    "Registration is open, it says. Where is the form?",
    "Version 3 has been released. Why does my build fail with it? The log is attached.",
    "Have you seen `fire()`?",
]
OTHERS = [
    "Want to throw better pots? Registration is now open for our online course.",
    "Glaze survey\nWe would like to invite you to take part. Any questions? Write to us. Thanks in advance.",
    "Need help with glazes? Join us on Friday.",
    "The ?claybody? package now reads O?Neill?s tables for 2020?2024.",
    "Meeting notes\n? kiln mended\n? shelves ordered",
    "Good morning everyone, how's it going?",
    "hello??",
    "???",
    "Our schools have failed.\nI will vote for the bill.",
]


@pytest.mark.parametrize("text", QUESTIONS + OTHERS)
def test_questions_and_pleas_count_but_not_adverts_greetings_or_lost_characters(text):
    assert asks_something(pd.Series([text], dtype="str"))[0] == (text in QUESTIONS)


@pytest.fixture
def board():
    texts = {
        "advert": "Fancy a week of pottery by the sea? Clay Holidays has rooms in May",
        "advert again": "Fancy a week of pottery by the sea? Clay Holidays has rooms in June",
        "question": "Which clay suits a beginner?",
        "fault": "the studio kiln stops heating after an hour",
        "fault again": "the small kiln stops heating after an hour too",
        "news": "the kiln is mended",
    }
    rows = [(name, "ann", minute, text) for minute, (name, text) in enumerate(texts.items())]
    return Corpus(posts(*rows, ("reply", "bob", 9, texts["fault"], "news")))


@pytest.mark.parametrize(
    ("verdicts", "questions"),
    [
        ({}, {"advert", "advert again", "question"}),
        ({"gone": True}, {"advert", "advert again", "question"}),
        ({"advert": False}, {"question"}),
        ({"advert": False, "advert again": True}, {"advert again", "question"}),
        ({"advert": True, "fault": False}, {"advert", "advert again", "question"}),
        ({"fault": True}, {"advert", "advert again", "question", "fault", "fault again"}),
    ],
)
def test_a_verdict_decides_its_post_and_turns_close_ones_its_own_way(board, verdicts, questions):
    assert set(board.posts.post_id[corrected_questions(board, verdicts)]) == questions
    assert board.posts.is_question.sum() == 3
