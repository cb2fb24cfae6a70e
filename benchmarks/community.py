"""A seeded synthetic community of any size, written in pieces so that making it takes little memory."""

from collections.abc import Iterator
from pathlib import Path
from xml.sax.saxutils import quoteattr

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from benchmarks.synthetic import topical_words, zipf
from seeklib.numerics.arrays import Array

PEOPLE = 43_000
TOPICS = 200
WORDS = 500_000
HASHTAGS = 50_000
PIECE = 250_000
_COMMON = "the to a and of i in is you for it that my we this with have because great thanks what how bad"
_SECONDS_APART = 3


def _vocabulary() -> pa.Array:
    """Common English words, then made-up ones that grow longer as they grow rarer, then hashtags and mentions."""
    rng = np.random.default_rng(0)
    syllables = [a + b for a in "bcdfghklmnprstvw" for b in "aeiou"]
    words = _COMMON.split()
    for number in range(len(words), WORDS):
        parts = rng.integers(len(syllables), size=2 + (number > 2_000) + (number > 50_000))
        words.append("".join(syllables[part] for part in parts) + ("", "", "s", "ing", "ed", ",", ".")[number % 7])
    marked = [*(f"#{word.strip(',.')}" for word in words[100 : 100 + HASHTAGS]), *(f"@user{n}" for n in range(PEOPLE))]
    return pa.array([*words, *marked], pa.large_string())


def _texts(rng: np.random.Generator, vocabulary: pa.Array, topics: Array, length: int) -> pa.Array:
    lengths = 3 + rng.poisson(length - 3, len(topics))
    each = np.repeat(topics, lengths)
    chance = rng.random(len(each))
    words = topical_words(rng, each, WORDS)
    words = np.where(chance < 0.3, zipf(rng, len(_COMMON.split()), len(each)), words)
    words = np.where(chance > 0.97, WORDS + topical_words(rng, each, HASHTAGS), words)
    words = np.where(chance > 0.99, WORDS + HASHTAGS + zipf(rng, PEOPLE, len(each), 30), words)
    lists = pa.LargeListArray.from_arrays(np.cumsum([0, *lengths]), vocabulary.take(words))
    return pc.binary_join(lists, pa.scalar(" ", pa.large_string()))


def pieces(count: int, length: int = 12) -> Iterator[pd.DataFrame]:
    """Tweets in time order: about 4% ask something, 20% are replies and 15% reposts. People keep to a main topic."""
    vocabulary = _vocabulary()
    for start in range(0, count, PIECE):
        rng = np.random.default_rng(start)
        size = min(PIECE, count - start)
        rows = np.arange(size)
        chance = rng.random(size)
        authors = zipf(rng, PEOPLE, size, 300)
        is_reply = (rows > 0) & (chance < 0.2)
        is_repost = (rows > 0) & (chance > 0.85)
        is_question = (chance >= 0.2) & (chance < 0.24)
        earlier = (rows - 1 - rng.exponential(300, size).astype(int)).clip(0)
        questions = np.append(0, rows[is_question])
        earlier = np.where(chance < 0.05, questions[questions.searchsorted(earlier, "right") - 1], earlier)
        topics = np.where(rng.random(size) < 0.7, authors % TOPICS, rng.integers(TOPICS, size=size))
        topics[is_reply] = topics[earlier[is_reply]]
        authors[is_reply] = (zipf(rng, PEOPLE // TOPICS, size, 2) * TOPICS + topics)[is_reply]
        ids = pd.Series(7 * 10**17 + (start + rows) * 4_099).astype("str")
        texts = pd.Series(_texts(rng, vocabulary, topics, length), dtype="str")
        addressed = ids[earlier].set_axis(rows)
        columns = {
            "post_id": ids,
            "author_id": "user" + pd.Series(authors).astype("str"),
            "created_at": pd.to_datetime(1_450_000_000 + (start + rows) * _SECONDS_APART, unit="s", utc=True),
            "text": texts.mask(is_question, texts + "?"),
            "reply_to": addressed.where(is_reply),
            "repost_of": addressed.where(is_repost),
        }
        yield pd.DataFrame(columns)


def write_posts(count: int, path: Path) -> None:
    schema = pa.Schema.from_pandas(next(pieces(10)))
    with pyarrow.parquet.ParquetWriter(path, schema) as writer:
        for piece in pieces(count):
            writer.write_table(pa.Table.from_pandas(piece, schema))


def write_dump(size: int, path: Path) -> None:
    """A Stack Exchange Posts.xml of about `size` bytes, with a question for every two answers."""
    with path.open("w", encoding="utf-8") as stream:
        stream.write('<?xml version="1.0" encoding="utf-8"?>\n<posts>\n')
        for number, post in enumerate(post for piece in pieces(size // 900, 120) for post in piece.itertuples()):
            text = post.text
            when = f"{post.created_at:%Y-%m-%dT%H:%M:%S}.120"
            body = f"<p>{text[:300]}</p>\n<pre><code>x &lt; 2</code></pre>\n<p><em>So</em> {text[300:]}</p>\n"
            asking = f'PostTypeId="1" Title="{text[:60]}" Tags="|tag{number % 500}|" ViewCount="9" AnswerCount="2"'
            kind = f'PostTypeId="2" ParentId="{number - number % 3}"' if number % 3 else asking
            stream.write(
                f'  <row Id="{number}" {kind} CreationDate="{when}" Score="{number % 7}" Body={quoteattr(body)} '
                f'OwnerUserId="{post.author_id[4:]}" LastActivityDate="{when}" CommentCount="0" />\n'
            )
            if stream.tell() > size:
                break
        stream.write("</posts>\n")
