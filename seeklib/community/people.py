"""Who carries the load, who is fading and who is new; and what one person talks about, and with whom."""

import numpy as np
import pandas as pd
from scipy import special

from seeklib.community.period import ALL_TIME, ONE_DAY, Period
from seeklib.community.search import tags, thread_starts
from seeklib.community.trends import Activity, first_waits, judged_until, latest
from seeklib.corpus import Corpus
from seeklib.history.history import History
from seeklib.numerics.arrays import DAY, MINUTE, Array, Matrix

STANDINGS = ("active", "new", "fading", "inactive", "bot")
REGULAR_DAYS = 8
_YEAR = 366 * ONE_DAY


def recent(corpus: Corpus, period: Period = ALL_TIME) -> Period:
    """The time by which people are judged: `latest(period)`, but at most a year, or leavers would look current."""
    now = latest(corpus, period)
    start, end = now.bounds(corpus)
    return now if end - start <= _YEAR else latest(corpus, Period(until=end, channel=period.channel))


def people(corpus: Corpus, period: Period = ALL_TIME) -> pd.DataFrame:
    """A row for each person who had posted by the end of `period`, those with the most recent answers and posts first.

    `posts`, `questions`, `answers` and `median_reply_minutes` are for the period; `recent_posts`, `recent_answers`
    and `recent_days` (days with a post) for `recent(period)`; `earlier_days` for the equally long time before that.
    `unanswered_question` is the id of a new person's first question, if it has had time for a reply and got none.
    `standing` is one of:

    - new: their first post is recent.
    - fading: they posted on at most half as many recent days as earlier ones, which is beyond chance at a 5% false
      discovery rate among those with 8 such days in all; and they were seen within a year.
    - active, or else inactive: by whether they have a recent post.
    - bot: so marked in the data.

    >>> times = ["2020-01-01", "2020-01-01", "2024-03-01", "2024-03-02"]
    >>> posts = pd.DataFrame({"author_id": ["ann", "bob", "bob", "cy"], "created_at": times, "text": "Hello"})
    >>> people(Corpus(posts)).set_index("id").standing.to_dict()
    {'cy': 'new', 'bob': 'active', 'ann': 'inactive'}
    """
    history = corpus.derived(History)
    activity = corpus.derived(Activity, period.channel)
    start, end = period.bounds(corpus)
    since = recent(corpus, period).bounds(corpus)[0]
    whole, now, earlier = (
        activity.slices(edges)[0] for edges in ([start, end], [since, end], [since - (end - since), since])
    )
    size = len(history.people)
    inside = period.holds(corpus)
    answers = history.answers[inside[history.answers.post]].drop_duplicates("post", keep="last")
    questions = history.questions[inside[history.questions]]
    table = pd.DataFrame({"id": history.people.ids, "name": history.people.names}).assign(
        **_first_and_last(activity, whole.stop, size),
        standing="",
        recent_answers=count_by_person(answers.person[answers.time >= since.timestamp()].to_numpy(), size),
        recent_posts=count_by_person(activity.authors[now], size),
        recent_days=_days_active(activity, now, size),
        earlier_days=_days_active(activity, earlier, size),
        posts=count_by_person(activity.authors[whole], size),
        questions=count_by_person(history.authors[questions], size),
        answers=count_by_person(answers.person.to_numpy(), size),
        median_reply_minutes=answers.groupby("person").wait.median() / MINUTE,
    )
    table = table[table.first_seen.notna()]
    standings = {
        "bot": table.index.isin(history.people.bots),
        "new": table.first_seen >= since,
        "fading": _is_fading(table) & (table.last_seen >= end - _YEAR),
        "active": table.recent_posts > 0,
    }
    table["standing"] = np.select(list(standings.values()), list(standings), "inactive")
    table["unanswered_question"] = _unanswered_firsts(corpus, questions).reindex(table.index[table.standing == "new"])
    return table.sort_values(["recent_answers", "recent_posts", "last_seen"], ascending=False, ignore_index=True)


def count_by_person(authors: Array, size: int) -> Array:
    """How often each of `size` people occurs in `authors`, where -1 is nobody."""
    return np.bincount(authors + 1, minlength=size + 1)[1:]


def _first_and_last(activity: Activity, stop: int, size: int) -> dict[str, pd.Series]:
    previous = activity.previous[:stop]
    is_last = np.ones(stop + 1, bool)  # the spare place takes the -1 of first posts
    is_last[previous] = False
    seen = {}
    for name, chosen in (("first_seen", previous < 0), ("last_seen", is_last[:stop])):
        times = pd.Series(activity.times[:stop][chosen], activity.authors[:stop][chosen])
        seen[name] = pd.to_datetime(np.floor(times), unit="s", utc=True).reindex(range(size))
    return seen


def _days_active(activity: Activity, posts: slice, size: int) -> Array:
    days = (activity.times[posts] / DAY).astype(np.int32)
    previous = activity.previous[posts] - posts.start
    first_of_a_day = (previous < 0) | (days != days[previous.clip(0)])
    return count_by_person(activity.authors[posts][first_of_a_day], size)


def _is_fading(table: pd.DataFrame) -> pd.Series:
    # Chosen by both times together: those busy in the earlier one alone would seem to fade by chance.
    days = table.recent_days + table.earlier_days
    regulars = table[days >= REGULAR_DAYS]
    two_sided = 2 * special.bdtr(regulars.recent_days, days[regulars.index], 0.5)
    # Benjamini and Hochberg's rule, without the time that scipy.stats takes to import for the first screen.
    passing = two_sided[two_sided < 0.05 * two_sided.rank(method="max") / len(regulars)]
    beyond_chance = two_sided <= passing.max()
    fading = (2 * regulars.recent_days <= regulars.earlier_days) & beyond_chance
    return fading.reindex(table.index, fill_value=False)


def _unanswered_firsts(corpus: Corpus, questions: Array) -> pd.Series:
    """By person, the id of their first among `questions`, if it is overdue."""
    history = corpus.derived(History)
    rows = questions[np.unique(history.authors[questions], return_index=True)[1]]
    is_due = history.times[rows] <= judged_until(corpus)
    rows = rows[is_due & corpus.derived(first_waits)[rows].isna().to_numpy()]
    return history.posts.post_id.take(rows).set_axis(history.authors[rows])


def fewest_for_half(counts: pd.Series) -> int:
    """How few people account for half of all `counts`.

    >>> fewest_for_half(pd.Series([1, 4, 2, 3]))
    2
    """
    return int(counts.sort_values(ascending=False).cumsum().searchsorted(counts.sum() / 2)) + 1


def contacts(corpus: Corpus, person: int, period: Period = ALL_TIME) -> pd.DataFrame:
    """Whom a person replied to, reposted or mentioned, or the reverse: `id`, `posts`, `sent`, `received`, `last`."""
    history = corpus.derived(History)
    ties = history.ties.of(person, np.inf, len(history.people))
    links = pd.DataFrame({"other": history.ties.other[ties], "post": history.ties.post[ties]}).drop_duplicates()
    links = links[(links.post >= 0) & period.holds(corpus)[links.post]]
    links = links.assign(sent=history.authors[links.post] == person, time=history.posts.created_at.array[links.post])
    table = links.groupby("other").agg(posts=("post", "size"), sent=("sent", "sum"), last=("time", "max"))
    table = table.assign(id=history.people.ids, received=table.posts - table.sent)
    return table.dropna()[["id", "posts", "sent", "received", "last"]].sort_values(
        "posts", ascending=False, kind="stable"
    )


def most_used(by_post: Matrix, names: pd.Index, rows: Array) -> pd.Series:
    """How many of the posts in `rows` have each tag or site, most first."""
    counts = pd.Series(np.bincount(by_post[rows[rows < by_post.shape[0]]].indices, minlength=len(names)), names)
    return counts[counts > 0].sort_values(ascending=False, kind="stable")


def topics(corpus: Corpus, rows: Array, most: int = 10) -> list[str]:
    """What the threads of the posts in `rows` are about, by their opening posts.

    These are their commonest tags or, without tags, the words that are clearly commoner there than in all threads.
    """
    history = corpus.derived(History)
    starts = np.unique(corpus.derived(thread_starts)[rows])
    # What others asked shows a person's subjects, where their own posts would show their turns of phrase too.
    by_others = np.setdiff1d(starts, rows)
    rows = by_others if 2 * len(by_others) > len(starts) else starts
    if corpus.posts.tags.take(rows).count() > len(rows) / 2:
        return most_used(*tags(corpus), rows).index[:most].tolist()
    words = history.words
    own = most_used(words.counts, pd.RangeIndex(len(words.ids)), rows)
    own = own[(own >= 3) & words.is_content[own.index]]
    expected = len(rows) * corpus.derived(_shares_of_threads)[own.index]
    stands_out = (own >= 1.5 * expected) & (special.pdtrc(own - 1, expected) < 0.001)
    ranked = (own * np.log(own / expected))[stands_out].sort_values(ascending=False, kind="stable")
    return [word for word in words.spellings[ranked.index] if word.isalpha() and len(word) > 2][:most]


def _shares_of_threads(corpus: Corpus) -> Array:
    """For each term, the share of opening posts that use it."""
    history = corpus.derived(History)
    opens = (history.parents < 0).astype(np.float32)
    counts = history.words.counts
    return opens @ Matrix((np.ones_like(counts.data), counts.indices, counts.indptr), counts.shape) / opens.sum()
