"""A set of posts: when they were written, by whom, and with which tags and links."""

from dataclasses import replace

import numpy as np
import pandas as pd

from seeklib.base.errors import SeeklibError
from seeklib.base.phrases import counted, day, listed, percent
from seeklib.community import search
from seeklib.community.people import count_by_person, most_used
from seeklib.community.period import ONE_DAY, has_dates_only
from seeklib.community.search import Search, matching_rows
from seeklib.community.trends import calendar, fitting_unit
from seeklib.corpus import Corpus
from seeklib.history.history import History
from seeklib.numerics.arrays import DAY, Array, best
from seeklib.views import BLUE, GREY, ORANGE, chart
from seeklib.views.display import Display
from seeklib.views.traced import CLICK_A_BAR, Traced, by_step, during, step_bars, step_name

LISTED = 8
KINDS = {
    "post": "Opening posts",
    "reply": "Replies",
    "repost": "Reposts",
    "question": "Questions",
    "answered": "Answered questions",
    "unanswered": "Questions with no reply",
    "open": "Open questions",
    "closed": "Closed with no reply",
    "self-solved": "Solved by the asker",
    "answer": "Answers",
    "first": "First posts",
}
_SHORTEST_SILENCE = 31 * DAY
_MOST_SILENCES = 3
_CUT = {"color": GREY, "dash": "dot", "width": 1}
_SHORTENERS = ["t.co", "bit.ly", "ow.ly", "goo.gl", "buff.ly", "dlvr.it", "ift.tt", "tinyurl.com", "fb.me", "lnkd.in"]


def rows_of(display: Display, wanted: Search) -> Array:
    """As `matching_rows`, found once for all the views of a page."""
    return display.corpus.derived(matching_rows, wanted)


def _by_author(display: Display, wanted: Search) -> Array:
    history = display.history
    rows = rows_of(display, wanted)
    return count_by_person(history.authors[rows[rows < len(history.authors)]], len(history.people))


def summary(display: Display, wanted: Search) -> str:
    """How many posts there are, by how many people, and how many are reposts."""
    rows = rows_of(display, wanted)
    if not len(rows):
        return f"No post matches{during(display, wanted.period)}."
    sentence = counted(len(rows), "post")
    if authors := int(np.count_nonzero(_by_author(display, wanted))):
        sentence += f" by {counted(authors, 'person', 'people')}"
    sentence += during(display, wanted.period)
    if reposts := np.count_nonzero(display.corpus.posts.kind.array[rows] == "repost"):
        sentence += f"; {reposts:,} {'is a repost' if reposts == 1 else 'are reposts'}"
    return f"{sentence}."


def narrowings(display: Display, wanted: Search) -> dict[str, str]:
    """By name, the filters in use that only a link can set."""
    labels = {
        "contact": f"To or from {display.names([wanted.contact])[0]}",
        "site": f"Linking to {display.words(wanted.site)}",
        "wait": f"First reply after {wanted.wait.replace('-inf', ' or more').replace('-', ' to ')} minutes",
    }
    return {name: label for name, label in labels.items() if getattr(wanted, name)}


def _silences(corpus: Corpus) -> list[tuple[pd.Timestamp, pd.Timestamp]]:
    """The start and the end of each month or more of whole days with no post at all."""
    history = corpus.derived(History)
    times = history.posts.created_at
    last_before = np.flatnonzero(np.diff(history.times) > _SHORTEST_SILENCE)
    return [(times.iloc[row].normalize() + ONE_DAY, times.iloc[row + 1].normalize()) for row in last_before]


def _cut_out(corpus: Corpus, start: pd.Timestamp, end: pd.Timestamp) -> list[tuple[pd.Timestamp, pd.Timestamp]]:
    """The silences between a few short collections, which would squeeze each into a bar or two."""
    silences = [(since, until) for since, until in corpus.derived(_silences) if start < since and until < end]
    silent = sum((until - since for since, until in silences), pd.Timedelta(0))
    is_short = fitting_unit(start, end - silent) in ("minute", "hour", "day")
    return silences if len(silences) <= _MOST_SILENCES and is_short and silent > (end - start) / 2 else []


def timeline(display: Display, wanted: Search) -> Traced:
    """Posts in each step of the period, or of their own span. The typical step is the median, empty ones included."""
    corpus = display.corpus
    history = display.history
    rows = rows_of(display, wanted)
    rows = rows[rows < len(history.times)]
    if not len(rows):
        raise SeeklibError("There is no dated post to draw.")
    start, end = wanted.period.bounds(corpus)
    if wanted.period.is_all_time:
        first, last = history.posts.created_at.iloc[rows[[0, -1]]].dt.floor("s")
        start = first
        if not wanted.author:  # a person's silence since their last post is worth seeing
            end = last + pd.Timedelta(seconds=1)
    unit = fitting_unit(start, max(end, start + 7 * ONE_DAY) if corpus.derived(has_dates_only) else end)
    silences = _cut_out(corpus, start, end)
    if silences:
        unit = "day"
    steps = calendar(start, end, unit)
    for since, until in silences:
        steps = steps[(steps.since < since) | (steps.since >= until)]
    edges = history.times.searchsorted([time.timestamp() for time in [*steps.since, end]])
    is_repost = history.posts.kind.array[rows] == "repost"
    is_question = history.posts.is_question.to_numpy()[rows] & ~is_repost
    is_other = ~is_question & ~is_repost
    parts = {"Questions": (is_question, ORANGE), "Other posts": (is_other, BLUE), "Reposts": (is_repost, GREY)}
    totals = np.diff(rows.searchsorted(edges))
    names = [step_name(since, unit) for since in steps.since]
    texts = [f"{counted(total, 'post')}, {name}" for total, name in zip(totals, names, strict=True)]
    traces = [
        step_bars(steps, np.diff(rows[chosen].searchsorted(edges)), texts, name=name, marker_color=colour)
        for name, (chosen, colour) in parts.items()
        if chosen.any()
    ]
    finding = f"The busiest {unit} was {names[totals.argmax()]}, with {counted(totals.max(), 'post')}"
    typical = np.median(totals[steps.complete] if steps.complete.any() else totals)
    if typical >= 1:
        finding += f" against {typical:,.0f} in a typical {unit}."
    else:
        finding += f"; half or more of the {unit}s had none."
    if np.count_nonzero(totals) == 1:
        finding = f"Only one {unit} has any of these posts: {names[totals.argmax()]}."
    figure = chart(traces, y=f"Posts each {unit}", height=270, barmode="stack")
    reading = CLICK_A_BAR
    if silences:
        breaks = [[time.tz_localize(None) for time in silence] for silence in silences]
        ticks = steps.since.dt.tz_localize(None).iloc[:: -(-len(steps) // 4)] + ONE_DAY / 2
        figure.update_xaxes(
            rangebreaks=[{"bounds": bounds} for bounds in breaks], tickvals=ticks, tickformat="%-d %b<br>%Y"
        )
        for _, until in breaks:
            figure.add_shape(type="line", x0=until, x1=until, y0=0, y1=1, yref="paper", line=_CUT)
        spans = listed([f"from {day(since)} to {day(until - ONE_DAY)}" for since, until in silences])
        reading += f" The data has no post {spans}, which is cut out at the dotted line."
    return Traced(finding, figure, reading=reading, behind=wanted, bars=by_step(wanted, steps))


def writers(display: Display, wanted: Search) -> Traced:
    """Who wrote the most of the posts."""
    counts = _by_author(display, wanted)
    top = best(counts, min(LISTED, int(np.count_nonzero(counts))))
    if not len(top):
        raise SeeklibError("None of these posts has a known author.")
    ids = display.history.people.ids[top].tolist()
    share = percent(counts[top].sum() / len(rows_of(display, wanted)))
    finding = f"{f'These {len(top)} people' if len(top) > 1 else 'One person'} posted {share} of the posts"
    table = pd.DataFrame({"Who": display.of(top), "Posts": counts[top]})
    links = {"Who": ids, "Posts": [replace(wanted, author=person, contact="") for person in ids]}
    if wanted.contact:  # no search holds one side of an exchange
        del links["Posts"]
    return Traced(f"{finding}{during(display, wanted.period)}.", table=table, behind=wanted, links=links)


def tags(display: Display, wanted: Search) -> Traced:
    """The tags and hashtags on the most posts."""
    counts = most_used(*search.tags(display.corpus), rows_of(display, wanted))
    return _commonest(display, wanted, counts, "tag", "")


def sites(display: Display, wanted: Search) -> Traced:
    """The sites that the most posts link to."""
    counts = most_used(*display.corpus.derived(search.sites), rows_of(display, wanted))
    shortened = counts[counts.index.isin(_SHORTENERS)]
    reading = ""
    if len(shortened):
        reading = f"Short links hide their site, and {shortened.index[0]} is in {counted(shortened.iloc[0], 'post')}."
    return _commonest(display, wanted, counts.drop(shortened.index), "site", reading)


def _commonest(display: Display, wanted: Search, counts: pd.Series, what: str, reading: str) -> Traced:
    top = counts[counts > 1].head(LISTED)
    if top.empty:
        raise SeeklibError(reading or f"No two of these posts share a {what}.")
    names = [display.words(name) for name in top.index]
    noun = what
    if what == "tag" and not display.corpus.posts.tags.count():
        noun = "hashtag"
        names = [f"#{name}" for name in names]
    table = pd.DataFrame({noun.capitalize(): names, "Posts": top.to_numpy()})
    finding = f"The commonest {noun} is “{names[0]}”, in {counted(top.iloc[0], 'post')}"
    links = {"Posts": [replace(wanted, **{what: name}) for name in top.index]}
    return Traced(f"{finding}{during(display, wanted.period)}.", None, table, reading, wanted, links)


def download(display: Display, rows: Array) -> pd.DataFrame:
    """The posts in full. Under pseudonyms their ids go too, since some platforms put the author in them."""
    table = search.post_table(display.corpus, rows)
    if display.hidden:
        table["channel"] = table.channel.map({name: display.words(name) for name in table.channel.dropna().unique()})
    dropped = ["post_id", "name", "reply_to", "repost_of", "tags", "url"]
    return display.table(table, ["author_id", "reposted_author"], dropped, ["text"])
