"""Posts in full, as HTML. All text from the data is escaped."""

import html
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from seeklib.base.phrases import counted, day
from seeklib.community.matching import marked
from seeklib.community.period import has_dates_only
from seeklib.community.search import Search, number_or_nobody, post_table, thread_starts
from seeklib.corpus import Corpus
from seeklib.numerics.arrays import Array
from seeklib.views import anchor, link_html
from seeklib.views.display import Display
from seeklib.views.traced import Target

Href = Callable[[Target], str]
"""The address of a target, or "" for no link."""
STYLE = """
.post { padding: .6em 0 .6em .8em; border-bottom: 1px solid #8883; border-left: 3px solid transparent }
.post.chosen { border-left-color: #E69F00 }
.post.repost .words { border-left: 2px solid #8886; padding-left: .7em }
.post .about, .post .above { font-size: .87em }
.post .above { white-space: nowrap; overflow: hidden; text-overflow: ellipsis }
.post .above, .post .about span { opacity: .75 }
.post .words { white-space: pre-wrap; overflow-wrap: anywhere; max-width: 62em; margin-top: .2em }
.post mark { background: #E69F0055 }
.post a, .rows a { color: light-dark(#0067A3, #6CB8EC); text-decoration: none }
.post a:hover, .rows a:hover { text-decoration: underline }
"""


def posts_html(display: Display, rows: Array, href: Href, query: str = "", opened: int | None = None) -> str:
    """The posts in `rows`, with the words of `query` marked. `opened` is the post whose thread they are, if any."""
    posts = post_table(display.corpus, rows)
    cards = []
    for row, post in zip(rows, posts.astype(object).where(posts.notna(), None).itertuples(), strict=True):
        about = _about(display, row, post, href)
        size = display.corpus.derived(_thread_sizes)[row]
        if opened is None and size > 1:
            about.append(anchor(f"Thread of {counted(size, 'post')}", href(Search(query, ids=(post.post_id,)))))
        if not display.hidden and (source := link_html(post.url)):
            about.append(source)
        pieces = [html.escape(piece) for piece in marked(display.disguised(post.text.strip()), query)]
        pieces[1::2] = [f"<mark>{piece}</mark>" for piece in pieces[1::2]]
        above = _replied_to(display, row, in_thread=opened is not None)
        cards.append(
            f'<div class="post {post.kind} {"chosen" if row == opened else ""}"><div class="about">{" · ".join(about)}'
            f'</div><div class="above">{html.escape(above)}</div><div class="words">{"".join(pieces)}</div></div>'
        )
    return "".join(cards)


def _about(display: Display, row: int, post: Any, href: Href) -> list[str]:
    name = display.names([post.author_id])[0]
    about = [f"<b>{anchor(name, href(post.author_id))}</b>"]
    if post.kind == "repost":
        about.append(f"reposted {_reposted(display, post.reposted_author, href)}")
    when = "no date"
    if post.created_at:
        clock = "" if display.corpus.derived(has_dates_only) else f", {post.created_at:%H:%M} UTC"
        when = day(post.created_at) + clock
    about.append(f"<span>{anchor(when, href(Search(ids=(post.post_id,))))}</span>")
    details = [display.words(post.channel)] if post.channel else []
    if post.is_question:
        details.append("question")
    if display.corpus.posts.accepted.iloc[row]:
        details.append("accepted answer")
    return about + [f"<span>{html.escape(detail)}</span>" for detail in details]


def _reposted(display: Display, who: str | None, href: Href) -> str:
    if who is None:
        return "an unknown account"
    number = number_or_nobody(display.corpus, who)
    if number < 0:
        return "someone else" if display.hidden else html.escape(display.corpus.names(pd.Series([who]))[0])
    return anchor(display.of([number])[0], href(display.history.people.ids[number]))


def _replied_to(display: Display, row: int, in_thread: bool) -> str:
    corpus = display.corpus
    parent = corpus.parents[row]
    if parent < 0:
        return "In reply to a post that is not in the data" if corpus.posts.kind.iloc[row] == "reply" else ""
    is_inferred = corpus.posts.reply_inferred.iloc[row]
    if in_thread and corpus.parents[parent] < 0 and not is_inferred:
        return ""
    name = display.names([corpus.posts.author_id.iloc[parent]])[0]
    relation = "Inferred to reply to" if is_inferred else "In reply to"
    return f"{relation} {name}: {display.quote(corpus.posts.text.iloc[parent], 160)}"


def _thread_sizes(corpus: Corpus) -> Array:
    starts = corpus.derived(thread_starts)
    return np.bincount(starts).astype(np.int32)[starts]
