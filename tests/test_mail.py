"""Mailing lists, from invented messages."""

import gzip
from email.message import EmailMessage

import pytest

import seeklib
from seeklib.readers.platforms.mail_text import own_words

PIPERMAIL = """From ann at clay.example  Mon Mar  3 11:00:00 2025
From: ann at clay.example (Ann Lee)
Date: Mon, 3 Mar 2025 12:00:00 +0100
Subject: [Kilns] =?utf-8?q?Which_gla=C3=A7ure?=
 survives?
Message-ID: <q@clay.example>

It cracks.
From the top down.
> fire(cone=10)

From bob at sand.example  Mon Mar  3 11:05:00 2025
From: bob at sand.example (=?utf-8?q?B=C3=B6b?=)
Date: nonsense
Subject: [Kilns] Which glaze survives?
In-Reply-To: <q@clay.example> (Ann's message of Monday)
Message-ID: <a@sand.example>

On Mon, 3 Mar 2025, Ann Lee <ann at clay.example>
wrote:
> It cracks.

Try shino.

--
Bob, potter
_______________________________________________
Kilns mailing list

From x  Mon Mar  3 11:09:00 2025
From: "Lee, Ann" <Ann+lists@Clay.example>
References: <q@clay.example>
 <off-list@sand.example>
Message-ID: <t@clay.example>

Thanks!

-----Original Message-----
From: Bob
"""


@pytest.mark.parametrize("pack", [str.encode, lambda text: gzip.compress(text.replace("\n", "\r\n").encode())])
def test_a_pipermail_month(tmp_path, pack):
    (tmp_path / "2025-March.txt").write_bytes(pack(PIPERMAIL))
    corpus = seeklib.load(tmp_path)
    posts = corpus.posts
    assert list(posts.text) == [
        "Which glaçure survives?\nIt cracks.\nFrom the top down.\n> fire(cone=10)",
        "Try shino.",
        "Thanks!",
    ]
    assert list(posts.author_id) == ["ann@clay.example", "bob@sand.example", "ann@clay.example"]
    assert list(posts.created_at.dt.strftime("%H:%M")) == ["11:00", "11:05", "11:09"]
    assert list(corpus.parents) == [-1, 0, 0] and posts.channel[0] == "Kilns"
    assert corpus.formats == ["Mailing list"] and corpus.people.name[1] == "Böb"


def test_mime_parts_and_senders_that_the_list_rewrote(tmp_path):
    mbox = b""
    for number, name in enumerate(["ann", "bob"]):
        message = EmailMessage()
        message["From"] = f"{name} via Kilns <kilns@lists.example>"
        message["Reply-To"] = f"{name}@clay.example"
        message["Message-ID"] = f"<{number}@clay.example>"
        message.set_content("<style>p {}</style><p>Très bien</p>", subtype="html", charset="latin-1", cte="base64")
        message.add_attachment("A firing log")
        mbox += b"From - Mon Mar 03 11:00:00 +0000 2025\n" + message.as_bytes() + b"\n"
    (tmp_path / "list.mbox").write_bytes(mbox)
    posts = seeklib.load(tmp_path / "list.mbox").posts
    assert list(posts.author_id) == ["ann@clay.example", "bob@clay.example"] and set(posts.text) == {"Très bien"}


def test_one_person_however_the_archive_blots_the_address(tmp_path):
    senders = ["lisa.fan at sand.org", "||@@@|@n @end|ng |rom @@nd@org", "iis@@i@@ m@iii@g oii s@@d@org", "bo at x.org"]
    messages = [f"From x  Mon Mar  3 11:00:00 2025\nFrom: {sender} (A)\n\n{sender}\n" for sender in senders]
    (tmp_path / "month.txt").write_text("\n".join(messages))
    assert sorted(seeklib.load(tmp_path).posts.author_id.value_counts()) == [1, 3]


@pytest.mark.parametrize(
    "body",
    [
        "--\nBob, potter\n\nOn 3 May 2024, Ann wrote:\n> Which?\n\nShino.",
        "Shino.\n\nAm 03.05.2024 um 10:00 schrieb Ann:\n> Which?",
        "Shino.\n\n________________\nFrom: Ann <a at b.example>\nSent: Friday\n\nWhich?",
        "Shino.\n\nOn 3 May 2024, Ann wrote:\nWhich?",
        "On 3 May 2024, Ann wrote:\n\nShino.\n\n\t[[alternative HTML version deleted]]",
        "Shino.\n-------------- next part --------------\nAn attachment was scrubbed...",
    ],
)
def test_only_the_senders_own_words_stay(body):
    assert own_words(body, is_reply=True) == "Shino."
