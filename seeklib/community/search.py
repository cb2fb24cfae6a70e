"""Finding posts, and the threads that they belong to."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from seeklib.base.errors import SeeklibError
from seeklib.community.inbox import question_states
from seeklib.community.matching import WordIndex, phrases
from seeklib.community.period import ALL_TIME, Period
from seeklib.community.trends import Activity, first_waits
from seeklib.corpus import Corpus
from seeklib.corpus.markup import reposted_handles
from seeklib.corpus.patterns import having
from seeklib.corpus.posts import positions
from seeklib.history.history import History
from seeklib.numerics.arrays import MINUTE, Array, Matrix

_UNANSWERED_STATES = ("open", "closed", "self-solved")
KINDS = ("post", "reply", "repost", "question", "answered", "unanswered", *_UNANSWERED_STATES, "answer", "first")
FILTERS = ("query", "author", "contact", "tag", "site", "kind", "wait")
PERIOD_SETTINGS = ("since", "until", "days", "channel")


@dataclass(frozen=True)
class Search:
    """A set of posts, by what they must all have in common.

    query: whole words in any case and order; "two words" is a phrase, and vot* any word that starts so.
    author: an id or a name.
    contact: with `author`, the posts in which either of the two replies to, reposts or mentions the other.
    tag: a tag or hashtag.
    site: the host of a link.
    kind: post, reply or repost; question, answered or unanswered (that is open, closed or self-solved); answer
        (someone's first reply to a question of someone else); or first (a person's first post).
    wait: questions by the minutes until their first reply, such as "5-15": from 5 to under 15.
    ids: only the posts with these ids.
    """

    query: str = ""
    author: str = ""
    contact: str = ""
    tag: str = ""
    site: str = ""
    kind: str = ""
    wait: str = ""
    period: Period = ALL_TIME
    ids: tuple[str, ...] = ()

    @classmethod
    def of(cls, settings: Mapping[str, str]) -> "Search":
        """From `settings()`. Other keys are ignored."""
        period = Period.of(**{name: settings[name] for name in PERIOD_SETTINGS if settings.get(name)})  # type: ignore[arg-type]
        filters = {name: settings.get(name, "") for name in FILTERS}
        return cls(**filters, period=period, ids=tuple(settings.get("ids", "").splitlines()))

    def settings(self) -> dict[str, str]:
        """As text, for an address or for storage."""
        texts = {name: getattr(self, name) for name in FILTERS} | {"ids": "\n".join(self.ids)}
        return {name: text for name, text in texts.items() if text} | self.period.settings()


def search(corpus: Corpus, query: str = "", period: Period = ALL_TIME, **filters: str) -> pd.DataFrame:
    """Every post that matches, oldest first, as `post_table` gives them. `Search` describes the query and filters.

    >>> texts = ["Voter fraud!", "A fraud, says one voter", "Voters"]
    >>> corpus = Corpus(pd.DataFrame({"author_id": ["ann", "bob", "bob"], "created_at": "2024-01-01", "text": texts}))
    >>> len(search(corpus, "voter fraud")), len(search(corpus, '"voter fraud"'))
    (2, 1)
    >>> sorted(search(corpus, "vot*", author="bob").text)
    ['A fraud, says one voter', 'Voters']
    """
    return post_table(corpus, matching_rows(corpus, Search(query, period=period, ids=(), **filters)))


def matching_rows(corpus: Corpus, wanted: Search) -> Array:
    """The rows of `corpus.posts` that match, in time order."""
    history = corpus.derived(History)
    among = wanted.period.holds(corpus)
    chosen = []
    if wanted.contact and wanted.author:
        ties = history.ties.of(person_number(corpus, wanted.author), np.inf, len(history.people))
        chosen.append(history.ties.post[ties[history.ties.other[ties] == person_number(corpus, wanted.contact)]])
    elif wanted.author:
        among &= (corpus.posts.author_id == history.people.ids[person_number(corpus, wanted.author)]).to_numpy()
    if wanted.tag:
        chosen.append(_filed_under(*tags(corpus), wanted.tag.lower().lstrip("#")))
    if wanted.site:
        chosen.append(_filed_under(*corpus.derived(sites), wanted.site.lower()))
    if wanted.kind:
        chosen.append(_of_kind(corpus, wanted.kind, wanted.period.channel))
    if wanted.wait:
        chosen.append(_having_waited(corpus, wanted.wait))
    if wanted.ids:
        chosen.append(positions(pd.Series(wanted.ids), corpus.posts.post_id))
    for rows in chosen:
        allowed = np.zeros(len(among), bool)
        allowed[rows[rows >= 0]] = True
        among &= allowed
    return corpus.derived(WordIndex).matching(wanted.query, among) if phrases(wanted.query) else np.flatnonzero(among)


def person_number(corpus: Corpus, who: str) -> int:
    """The number in `History.people` of the person with this id or name."""
    number = number_or_nobody(corpus, who)
    if number < 0:
        raise SeeklibError(f"No author has the id '{who}', and no single one has that name.")
    return number


def number_or_nobody(corpus: Corpus, who: str) -> int:
    """As `person_number`, but -1 where there is none."""
    people = corpus.derived(History).people
    number = people.numbers(pd.Series([who]))[0]
    return int(number if number >= 0 else people.by_handle(pd.Series([who]))[0])


def tags(corpus: Corpus) -> tuple[Matrix, pd.Index]:
    """Posts by their tags and hashtags, and the names of these."""
    found = corpus.derived(History).tags
    return found.by_post, found.names


def sites(corpus: Corpus) -> tuple[Matrix, pd.Index]:
    """Posts by the sites that they link to, and the names of these."""
    words = corpus.derived(History).words
    terms = pd.Series(list(words.ids), dtype="str")
    hosts = terms[having(terms, r"^[^@#].*\.")]
    return words.counts[:, hosts.index].sign(), pd.Index(hosts)


def _filed_under(by_post: Matrix, names: pd.Index, name: str) -> Array:
    return by_post[:, np.flatnonzero(names == name)].nonzero()[0]


def _of_kind(corpus: Corpus, kind: str, channel: str) -> Array:
    if kind not in KINDS:
        raise SeeklibError(f"'{kind}' is not one of {', '.join(KINDS)}.")
    if kind == "question":
        return np.flatnonzero(corpus.posts.is_question)
    if kind in ("answered", "unanswered"):
        waits = corpus.derived(first_waits)
        return waits.index[waits.notna() == (kind == "answered")].to_numpy()
    if kind in _UNANSWERED_STATES:
        states = corpus.derived(question_states)
        return states.index[states == kind].to_numpy()
    if kind == "answer":
        return corpus.derived(History).answers.post.to_numpy()
    if kind == "first":
        activity = corpus.derived(Activity, channel)
        return activity.rows[activity.previous < 0]
    return np.flatnonzero(corpus.posts.kind == kind)


def _having_waited(corpus: Corpus, minutes: str) -> Array:
    if not (limits := re.fullmatch(r"([0-9]+)-([0-9]+|inf)", minutes)):
        raise SeeklibError(f"'{minutes}' is not a range of minutes, such as 5-15.")
    waits = corpus.derived(first_waits) / MINUTE
    return waits.index[waits.between(float(limits[1]), float(limits[2]), "left")].to_numpy()


def post_table(corpus: Corpus, rows: Array) -> pd.DataFrame:
    """The posts in `rows`, in full, with the author's `name` and, for a repost, whose words it carries if known."""
    posts = corpus.posts.iloc[rows]
    reposts = posts[posts.kind == "repost"]
    originals = corpus.posts.author_id.reindex(positions(reposts.repost_of, corpus.posts.post_id))
    carried = originals.set_axis(reposts.index).fillna(reposts.target_id).fillna(reposted_handles(reposts.text))
    posts = posts.assign(name=corpus.names(posts.author_id), reposted_author=carried.reindex(posts.index).astype("str"))
    columns = ["post_id", "created_at", "author_id", "name", "kind", "text", "is_question", "reply_to", "repost_of"]
    return posts[[*columns, "reply_inferred", "reposted_author", "channel", "tags", "url"]]


def thread_starts(corpus: Corpus) -> Array:
    """For each post, the row at the top of its reply tree."""
    starts = np.where(corpus.parents < 0, np.arange(len(corpus.parents)), corpus.parents)
    while (starts != (higher := starts[starts])).any():
        starts = higher
    return starts


def thread(corpus: Corpus, row: int) -> Array:
    """The rows of the whole reply tree that the post in `row` belongs to: its top, then the rest in time order."""
    starts = corpus.derived(thread_starts)
    rows = np.flatnonzero(starts == starts[row])
    return np.append(starts[row], rows[rows != starts[row]])
