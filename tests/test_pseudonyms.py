import pandas as pd
import pytest

from seeklib import Corpus
from seeklib.report.withholding import own_words
from seeklib.views.display import Display
from tests import planted
from tests.pages import opened, said
from tests.workspaces import store


@pytest.fixture(scope="module")
def display():
    """Thirty people, of whom ten chat in ordinary words and six talk of the busy NancyQuill."""
    names = ["NancyQuill", "RepBobGood", "beer", "Today Show", "Guinness Fan", "Will", *(f"zq{n}" for n in range(24))]
    people = pd.DataFrame({"person_id": [f"u{n}" for n in range(30)], "name": names})
    texts = [(n, "Good morning. Today the beer will be a Guinness from small breweries.") for n in range(6, 16)]
    texts += [(n, "I agree with Nancy and NancyQuill #NancyQuillCanBeTrusted") for n in range(16, 22)]
    texts += [(0, "Hello")] * 20 + [(n, "Hello") for n in range(30)]
    rows = [(f"p{number}", f"u{author}", number, text) for number, (author, text) in enumerate(texts)]
    return Display(Corpus(planted.posts(*rows), people), "secret")


def test_a_word_that_many_people_use_is_no_name(display):
    text = "Good morning. Today I won't drink beer, or a Guinness. Will you?"
    assert display.quote(text) == text
    assert display.words("beer, breweries, specialty-beers, laws") == "beer, breweries, specialty-beers, laws"
    assert display.words("beer") == "beer"


def test_names_are_hidden_wherever_they_stand(display):
    text = (
        "Nancy, aka nancyquill (@NancyQuill, nancy@quill.org): #NancyQuillCanBeTrusted #teamquill VoteNancy Bob #vote"
    )
    her = display.names(["u0"])[0]
    assert display.quote(text) == f"[name], aka {her} (@{her}, [address]): #[name] #[name] [name] [name] #vote"
    assert display.words("#nancyquillcanbetrusted, vote") == "vote"


def test_a_person_called_like_a_word_is_still_hidden_as_a_person(display):
    shown = display.names(["u2"])[0]
    assert display.quote("@beer beer") == f"@{shown} beer"
    assert display.sentence("Shares topics with “beer”") == f"Shares topics with “{shown}”"
    assert display.find(shown) == display.find("beer") >= 0


def test_a_place_and_a_plain_word_in_a_busy_handle_stay_but_the_surname_goes():
    people = pd.DataFrame({"person_id": ["u0"], "name": ["BlackTexas_nancyquill"]})
    texts = [(n, "Storms in Texas hit Black farms, says Quill") for n in range(1, 7)]
    texts += [(n, "A black cloud over Black Rock") for n in range(1, 5)]
    texts += [(0, "Hello")] * 20 + [(n, "Hello") for n in range(30)]
    rows = [(f"p{number}", f"u{author}", number, text) for number, (author, text) in enumerate(texts)]
    display = Display(Corpus(planted.posts(*rows), people), "secret")
    assert display.quote("So Texas and Black voters back Quill") == "So Texas and Black voters back [name]"
    assert display.quote("Ask Rep. Black, or Nancyquill Black") == "Ask Rep. [name], or [name] [name]"


def test_a_nickname_in_a_lower_case_chat_and_a_first_name_after_in_are_hidden():
    people = pd.DataFrame({"person_id": ["u0", "u1", "u2"], "name": ["zorblat", "Denny Conn", "Tobias"]})
    texts = [(n, text) for n in range(3, 9) for text in ("zorblat: it failed", "zorblat, why?", "thanks zorblat")]
    texts += [(n, "Do as in Denny Conn's answer, or in Tobias' book") for n in range(3, 9)]
    texts += [(n, "Hello") for n in [0, 1, 2] * 20 + list(range(30))]
    rows = [(f"p{number}", f"u{author}", number, text) for number, (author, text) in enumerate(texts)]
    display = Display(Corpus(planted.posts(*rows), people), "secret")
    zorblat, tobias = display.names(["u0", "u2"])
    assert display.quote("Ask zorblat, Denny or Tobias") == f"Ask {zorblat}, [name] or {tobias}"


def test_a_short_id_in_the_analyst_s_words_is_told_from_a_count():
    display = Display(Corpus(planted.posts(("a", "12", 0, "Hello"), ("b", "7", 1, "Hi"))), "secret")
    twelve, seven = display.names(["12", "7"])
    assert own_words(display, "User 7 wrote 12 posts") == f"User {seven} wrote 12 posts"
    about = f"{twelve} and {seven} wrote 7 posts."
    assert own_words(display, "12 wrote 7 posts, or 12% of 3,012", about) == f"{twelve} wrote 7 posts, or 12% of 3,012"


def test_the_address_keeps_no_name_that_was_searched_for(display):
    app = opened("Posts", store(display.corpus), address={"query": "Nancy"}, pseudonyms=False)
    app.sidebar.toggle[0].set_value(True).run()
    assert "Nancy" not in str(app.query_params) and "6 posts by 6 people" in said(app.run())
