import numpy as np
import pandas as pd
import pytest

from seeklib import Corpus
from seeklib.history.chat import infer_replies, is_chat, with_replies
from seeklib.history.chat.messages import Latest, Messages
from seeklib.history.chat.network import Inputs, layers, shipped_weights
from seeklib.history.chat.signals import Turns
from seeklib.history.history import History
from tests.planted import posts
from tools import fit_chat_links

TALK = [
    ("wifi", "U1", 0, "does anyone know why my wifi drops after suspend?"),
    ("printer", "U2", 1, "how do I add a network printer?"),
    ("driver", "U3", 3, "@Ann Lee which wifi driver do you use?", "wifi"),
    ("settings", "U4", 4, "open the printer settings and add the network printer by its address", "printer"),
    ("intel", "U1", 4.5, "@cy the intel one", "driver"),
    ("thanks", "U2", 7, "thanks @Di, that worked", "settings"),
    ("backup", "U5", 15, "hi, can someone recommend a backup tool for photos?"),
]
LINKS = {row[0]: row[4] for row in TALK if len(row) == 5}
PEOPLE = pd.DataFrame(
    {"person_id": ["U1", "U2", "U3", "U4", "U5"], "name": ["Ann Lee", "Ann Roe", "cy", "Di Fox", "ed"]}
)


def talk(pace=1, start=0, prefix="", channel="help"):
    return posts(*[(prefix + row[0], row[1], start + pace * row[2], row[3]) for row in TALK], channel=channel)


def inferred(table):
    return infer_replies(Corpus(table, PEOPLE)).set_index("post_id").reply_to.to_dict()


@pytest.mark.parametrize("pace", [1, 15])
def test_interleaved_conversations_are_told_apart(pace):
    assert inferred(talk(pace)) == LINKS


def test_links_stay_within_their_channel():
    both = pd.concat([talk(), talk(start=0.2, prefix="b-", channel="other")])
    assert inferred(both) == LINKS | {f"b-{post}": f"b-{parent}" for post, parent in LINKS.items()}


def test_later_messages_change_no_earlier_link():
    days = pd.concat([talk(start=1_440 * day, prefix=str(day)) for day in range(4)], ignore_index=True)
    days.loc[len(days) - 1, "author_id"] = "wifi"  # from now on a name
    whole = infer_replies(Corpus(days, PEOPLE))
    for end in (3, 7, 16):
        earlier = infer_replies(Corpus(days[:end], PEOPLE))
        pd.testing.assert_frame_equal(earlier, whole[whole.post_id.isin(days.post_id[:end])], atol=1e-5)


def test_the_exports_links_win_and_linked_questions_stay_questions():
    table = talk()
    table.loc[table.post_id == "thanks", "reply_to"] = "wifi"
    table.loc[table.post_id == "settings", "reply_to"] = "not in the export"
    corpus = Corpus(table, PEOPLE)
    links = infer_replies(corpus)
    assert not {"thanks", "settings"} & set(links.post_id)
    linked = with_replies(corpus, links)
    found = linked.posts.set_index("post_id")
    assert list(found.reply_to[["driver", "thanks"]]) == ["wifi", "wifi"]
    assert found.is_question["driver"]
    history = linked.derived(History)
    assert set(history.people.ids[history.answerers_of(history.row_of("wifi"))]) == {"U2", "U3"}
    assert corpus.posts.reply_to.count() == linked.summary()["replies"] == 2


def test_a_doubtful_reply_leaves_a_question_open(monkeypatch):
    table = talk()[:3]
    confidence = infer_replies(Corpus(table, PEOPLE)).confidence.item()
    monkeypatch.setattr("seeklib.history.chat.SURE_ENOUGH", confidence + 1e-4)
    assert inferred(table) == {}


@pytest.mark.parametrize(
    "changes", [{"author_id": None}, {"text": ""}, {"created_at": None}, {"channel": None}, {"text": " @ 猫 "}]
)
def test_missing_values_give_only_links_to_earlier_messages(changes):
    corpus = Corpus(talk().assign(**changes))
    linked = with_replies(corpus, infer_replies(corpus))
    assert (linked.parents < np.arange(len(TALK))).all()


def test_what_is_a_chat():
    table = talk()
    assert is_chat(Corpus(table))
    assert not is_chat(Corpus(table.assign(channel=None)))
    assert not is_chat(Corpus(table.assign(reply_to=table.post_id.map(LINKS))))
    assert not is_chat(Corpus(table.assign(text=table.text + " https://t.co/x")))
    assert not is_chat(Corpus(table.assign(author_id=table.post_id)))
    assert not is_chat(Corpus(talk(pace=1_000)))
    assert not is_chat(Corpus(table.assign(created_at=pd.date_range("2024", periods=len(table), freq="5s"))))
    for formats, expected in ((["Slack"], True), (["Telegram", "table"], True), (["Mastodon"], False)):
        corpus = Corpus(talk(pace=1_000 if expected else 1))
        corpus.formats = formats
        assert is_chat(corpus) == expected


def test_latest_agrees_with_a_plain_search():
    keys, wanted = np.random.default_rng(0).integers(-1, 6, (2, 80))
    expected = [max((j for j in range(i) if keys[j] == wanted[i] >= 0), default=-1) for i in range(80)]
    assert list(Latest(keys, np.arange(80)).before(wanted, np.arange(80))) == expected


def test_the_fitting_script_follows_the_slope_of_its_loss():
    turns = Turns(Messages(Corpus(talk(), PEOPLE)))
    pairs = turns.pairs(np.arange(len(TALK)))
    inputs = Inputs(turns, pairs)
    target = pairs.parent == 0
    weights = {name: values.astype(float) for name, values in shipped_weights().items()}
    for name, gradient in fit_chat_links.gradients(weights, inputs, [target], 1).items():
        step = 1e-7 * np.random.default_rng(0).normal(size=gradient.shape)
        before, after = (
            -np.log(layers(weights | {name: weights[name] + change}, inputs)[-1][target]).sum() for change in (0, step)
        )
        assert after - before == pytest.approx((gradient * step).sum(), rel=0.01)
