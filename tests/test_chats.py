"""Slack, Discord and Telegram exports, from invented messages."""

# ruff: noqa: F811
import json

import pytest

import seeklib
from seeklib.readers import Options, read
from tests.test_platforms import load, rows  # noqa: F401
from tests.test_tables import zipped


def slack(second, **more):
    return {"type": "message", "user": "U1", "ts": f"174100000{second}.000100", "text": f"Text {second}"} | more


@pytest.fixture
def workspace(tmp_path):
    first = slack(0)["ts"]
    files = {
        "channels.json": [{"id": "C1", "name": "kilns"}],
        "dms.json": [{"id": "D1"}],
        "canvases.json": [{"id": "F1", "created": 1731000000, "title": "Rota", "user": "U1"}],
        "kilns/2025-03-03.json": [
            slack(0),
            slack(1, user="U2", thread_ts=first, user_profile={"name": "bo", "real_name": "Bo Berg"}),
            slack(2, subtype="message_changed", original_ts=first, text="Edited?"),
            slack(3),
            slack(4, subtype="message_deleted", deleted_ts=slack(3)["ts"]),
            slack(5, subtype="reminder_add"),
        ],
        "D1/2025-03-03.json": [slack(6)],
        "FC:F1:Rota/2025-03-03.json": [slack(7)],
        "__uploads/F2/posts.json": [{"user": "x", "date": "2024-01-01", "text": "An attachment"}],
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(json.dumps(content))
    (tmp_path / "kilns/broken.zip").write_bytes(b"PK\x03\x04 not a zip")
    return tmp_path


def test_slack_reads_messages_and_nothing_else(workspace):
    loaded = read(workspace, Options())
    assert rows(loaded.corpus, "text", "kind") == [("Edited?", "post"), ("Text 1", "reply")]
    assert loaded.corpus.posts.url[1].endswith("/archives/C1/p1741000001000100?thread_ts=1741000000.000100&cid=C1")
    assert loaded.corpus.people[["name", "full_name"]].to_numpy().tolist() == [["bo", "Bo Berg"]]
    assert sorted(path.name for path in loaded.sources) == ["2025-03-03.json", "channels.json", "dms.json"]


def test_direct_messages_stay_out_unless_asked_for(workspace):
    assert seeklib.load(workspace).notes["Direct messages: left out"].count == 1
    assert "Text 6" in set(seeklib.load(workspace, private=True).posts.text)


def test_utf8_names_in_a_zip_that_does_not_say_so(load):
    archive = zipped({"XXX/2025-03-03.json": json.dumps([slack(0)])}).replace(b"XXX", "陶".encode())
    assert load(archive).posts.channel[0] == "陶"


def test_discord_replies_threads_and_mentions(load):
    ann = {"id": "7", "name": "ann", "nickname": "Ann L."}

    def message(number, kind="Default", **more):
        time = f"2025-03-03T12:0{number}:00+01:00"
        return {"id": str(number), "type": kind, "timestamp": time, "content": "Why?", "author": ann} | more

    chat = [
        message(1),
        message(2, content="Ask @Ann L. now", mentions=[ann]),
        message(3, "Reply", reference={"messageId": "1"}),
        message(4, "ChannelPinnedMessage", reference={"messageId": "1"}),
    ]
    thread = {"id": "5", "type": "GuildPublicThread", "category": "help", "name": "Cracks"}
    corpus = load(
        [{"guild": {"id": "9"}, "channel": {"id": "8", "type": "GuildTextChat", "name": "kilns"}, "messages": chat}],
        [{"guild": {"id": "9"}, "channel": thread, "messages": [message(5), message(6)]}],
    )
    assert corpus.formats == ["Discord"] and rows(corpus, "post_id", "reply_to", "channel", "text") == [
        ("1", None, "kilns", "Why?"),
        ("2", None, "kilns", "Ask @ann now"),
        ("3", "1", "kilns", "Why?"),
        ("5", None, "help", "Cracks\nWhy?"),
        ("6", "5", "help", "Why?"),
    ]


def test_telegram_topics_entities_and_private_chats(load):
    def message(number, **more):
        return {"id": number, "type": "message", "date_unixtime": str(1741000000 + number), "from_id": "user1"} | more

    messages = [
        message(1, type="service", action="topic_created", title="Glazes"),
        message(2, reply_to_message_id=1, text="Which?"),
        message(3, reply_to_message_id=2, text=["Use ", {"type": "code", "text": "#4"}]),
        message(4, forwarded_from="News", text="Sale"),
    ]
    chats = [
        {"id": 5, "name": "Clay", "type": "private_supergroup", "messages": messages},
        {"id": 6, "type": "personal_chat", "messages": [message(2, text="Secret")]},
    ]
    corpus = load([{"chats": {"list": chats}}])
    assert corpus.formats == ["Telegram"] and rows(corpus, "kind", "reply_to", "channel", "text") == [
        ("post", None, "Glazes", "Which?"),
        ("reply", "5/2", "Glazes", "Use `#4`"),
        ("repost", None, "Clay", "Sale"),
    ]
