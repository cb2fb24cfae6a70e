"""The views that the campaign briefing needs beyond those of the pages, by name."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from seeklib.advocacy.discovery.found import Found
from seeklib.analysis import Analysis
from seeklib.base.errors import SeeklibError
from seeklib.base.phrases import counted, day, listed, percent
from seeklib.community.people import fewest_for_half
from seeklib.numerics.arrays import DAY
from seeklib.views import BLUE, View, rows_chart, safe
from seeklib.views.discovery import cards
from seeklib.views.display import Display
from seeklib.views.traced import Traced, these

Settings = Mapping[str, str]
ON_TIMELINE = 30
ACCOUNTS_LISTED = 10
MEANING = (
    "A campaign here is a hashtag, link or phrase that many accounts used. They are ranked by size and suddenness, "
    "which does not show that anyone organised them: news and word games appear too."
)


def leading(analysis: Analysis) -> list[Found]:
    """The first campaigns of the Campaigns page."""
    if not (found := analysis.discoveries().all("campaign")):
        raise SeeklibError("No campaign was found.")
    return found[:ON_TIMELINE]


def _name(display: Display, found: Found) -> str:
    """Its leading hashtag, unless the analyst has called it something else."""
    lead = found.terms[0]
    is_tag = lead.startswith("#") and lead in found.name.split(", ")
    return (is_tag and cards.terms(display, lead)) or cards.terms(display, found.name)


def _title(display: Display, found: Found) -> str:
    return f"{found.number}. {_name(display, found) or '(name hidden)'}"


def timeline(analysis: Analysis, display: Display, settings: Settings) -> View:
    """A row for each leading campaign, and a dot for each day on which it had posts."""
    campaigns = leading(analysis)
    times = display.history.times
    step = DAY * np.ceil((times[-1] - times[0] + 1) / DAY / 1_000)
    daily = [pd.Series(times[found.activity.rows] // step).value_counts() for found in campaigns]
    counts = pd.concat(own.to_frame("posts").assign(place=place) for place, own in enumerate(daily))
    days = pd.to_datetime(counts.index * step, unit="s")
    unit = "day" if step == DAY else counted(step / DAY, "day")
    hover = [f"{counted(posts, 'post')}, {day(time)}" for posts, time in zip(counts.posts, days, strict=True)]
    marker = {"color": BLUE, "opacity": 0.6, "size": 3 + 17 * np.sqrt(counts.posts / counts.posts.max())}
    # Collections can be months apart, and an axis of dates would squeeze each into one column.
    covered = np.unique(times // step)
    dots = go.Scatter(x=covered.searchsorted(counts.index), y=counts.place, mode="markers", marker=marker)
    dots.update(hovertext=safe(hover), hoverinfo="text")
    ticks = np.unique(np.linspace(0, len(covered) - 1, 4).astype(int))
    axis = {"tickvals": ticks, "ticktext": [day(time) for time in pd.to_datetime(covered[ticks] * step, unit="s")]}
    margin = 0.5 + len(covered) / 10
    axis |= {"zeroline": False, "range": [-margin, len(covered) - 1 + margin]}
    labels = [_title(display, found) for found in campaigns]
    figure = rows_chart([dots], labels, "", height=70 + 19 * len(labels), xaxis=axis)
    figure.update_yaxes(showgrid=True, tickfont_size=11)
    gaps = np.flatnonzero(np.diff(covered) * step > 30 * DAY)
    for gap in gaps[:20]:
        figure.add_vline(gap + 0.5, line={"dash": "dot", "width": 1})
    rows = cards.rows_in(campaigns)
    finding = (
        f"{percent(len(rows) / len(times))} of all posts belong to "
        f"{'one of the ' if len(campaigns) > 1 else 'the '}{counted(len(campaigns), 'leading campaign')}."
    )
    reading = f"{MEANING} A dot is the posts of one {unit}, larger with more."
    if len(covered) <= covered[-1] - covered[0]:
        reading += " Days with no data are left out" + ("; a dotted line marks a long gap." if len(gaps) else ".")
    return Traced(finding, figure, reading=reading, behind=these(analysis.corpus, rows))


def in_full(analysis: Analysis, display: Display, settings: Settings) -> View:
    """One campaign's card, for `settings_of` it, with who started and pushed it and what they copied."""
    found = analysis.discoveries().find("campaign", json.loads(settings["marks"])[0])
    card = cards.card(display, found)
    facts = {"Hashtags": cards.terms(display, ", ".join(term for term in found.terms if term.startswith("#")))}
    with suppress(SeeklibError):
        facts["Start"] = cards.starters(display, found).finding
        top = cards.pushers(display, found).table
        assert top is not None
        facts["Posted most"] = listed([f"{row.Who} ({counted(row.Posts, 'post')})" for row in top.head(3).itertuples()])
        facts["Copying"] = cards.copied(display, found).finding
    if not display.hidden:
        post = analysis.corpus.posts.iloc[found.typical_row]
        facts["A typical repost" if post.kind == "repost" else "A typical post"] = display.quote(post.text, 280)
    table = pd.DataFrame([fact for fact in facts.items() if fact[1]], columns=["About", "Found"])
    name = _name(display, found)
    subject = f"Campaign {found.number}, “{name}”," if name else f"Campaign {found.number}"
    return replace(card, finding=f"{subject} had {card.finding}", table=table)


def pushers(analysis: Analysis, display: Display, settings: Settings) -> View:
    """The accounts with the most posts in the leading campaigns."""
    campaigns = leading(analysis)
    rows = cards.rows_in(campaigns)
    authors = analysis.corpus.posts.author_id
    counts = authors.take(rows).value_counts()
    if counts.empty:
        raise SeeklibError("None of these posts has a known author.")
    top = counts.head(ACCOUNTS_LISTED)
    own = pd.DataFrame([authors.take(found.activity.rows).value_counts().reindex(top.index) for found in campaigns])
    columns = {
        "Account": display.names(top.index),
        "Posts": top.to_numpy(),
        "Campaigns joined": own.count().to_numpy(),
        "Posted most in": [_title(display, campaigns[place]) for place in own.fillna(0).to_numpy().argmax(axis=0)],
    }
    finding = (
        f"At least half of the {counts.sum():,} posts in the leading campaigns came from {fewest_for_half(counts):,} "
        f"of the {counted(len(counts), 'account')} that took part."
    )
    reading = "Using a campaign’s hashtag, link or phrase does not show support for it."
    return Traced(finding, None, pd.DataFrame(columns), reading, these(analysis.corpus, rows))


def limits(analysis: Analysis, display: Display, settings: Settings) -> View:
    """How firm each kind of statement in the briefing is."""
    is_tested = bool(analysis.discoveries().all("group"))
    facts = {
        "Posts, accounts and dates": "Counted exactly, but only within this data. A campaign may have begun elsewhere.",
        "Campaigns": "A ranking, not a test. Someone must read the posts to tell a campaign from news or a game.",
        "Acting together": "Tested against chance. Shared tools or a common source can cause it, as can a common owner."
        if is_tested
        else "Tested against chance, and none was found. Slower or subtler coordination would be missed.",
        "Who is behind it, and why": "Not known from this data. Nor is whether the posts were true, or who saw them.",
    }
    finding = "The counts show what was posted and when"
    finding += ", and which accounts acted together" if is_tested else ""
    table = pd.DataFrame(facts.items(), columns=["About", "How sure"])
    return View(f"{finding}, but not who is behind the accounts or what they intended.", table=table)


VIEWS: dict[str, Callable[[Analysis, Display, Settings], View]] = {
    "timeline of campaigns": timeline,
    "campaign in full": in_full,
    "pushers of campaigns": pushers,
    "limits of the briefing": limits,
}
