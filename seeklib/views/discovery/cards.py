"""One campaign, camp, group or burst: when it ran, who started and pushed it, and what they copied and linked to."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from seeklib.advocacy.campaign import REPOSTS_OF
from seeklib.advocacy.discovery.found import Found
from seeklib.base.durations import on_day, on_day_and_time, span
from seeklib.base.errors import SeeklibError
from seeklib.base.phrases import counted
from seeklib.community.search import Search
from seeklib.numerics.arrays import DAY, MINUTE, Array
from seeklib.views import BLUE, posts
from seeklib.views.display import HIDDEN, Display
from seeklib.views.traced import CLICK_A_BAR, Traced, these

LISTED = 5


def terms(display: Display, listing: str) -> str:
    """Terms or a name, less what pseudonyms must hide; empty if that is all of it."""
    parts = ["reposts of one post" if part.startswith(REPOSTS_OF) else part for part in listing.split(", ")]
    return display.words(", ".join(dict.fromkeys(parts))).strip(HIDDEN)


def title(display: Display, found: Found) -> str:
    """Its number and name. Names alone can be the same, or hidden."""
    name = terms(display, found.name)
    return f"{found.number}. {name}" if name else f"{found.kind.capitalize()} {found.number}"


def behind(display: Display, found: Found) -> Search:
    """All its posts."""
    return display.corpus.cached(behind, found.activity, lambda: these(display.corpus, found.activity.rows) or Search())


def rows_in(found: Sequence[Found]) -> Array:
    """The rows of the posts in any of them."""
    return np.unique(np.concatenate([each.activity.rows for each in found]))


def when(display: Display, found: Found) -> str:
    """From its first post to its last, as the end of a sentence."""
    history = display.history
    first, last = history.times[found.activity.rows[[0, -1]]]
    if last - first >= 2 * DAY:
        return f"from {on_day(first)} to {on_day(last)}"
    start = on_day_and_time(first, history.resolution)
    return f"on {start}" if first == last else f"in {span((last - first) / MINUTE, history.resolution)} from {start}"


def _size(display: Display, found: Found) -> str:
    size = f"{counted(len(found.activity.rows), 'post')} by {counted(len(found.accounts), 'account')}"
    return f"{size}, {when(display, found)}"


def card(display: Display, found: Found) -> Traced:
    """Its size and its timeline."""
    timeline = posts.timeline(display, behind(display, found))
    assert timeline.figure
    timeline.figure.update_layout(height=160, showlegend=False)
    timeline.figure.update_yaxes(title_font_size=12).update_traces(marker_color=BLUE)
    # Beside bars alone, Plotly puts its ticks at odd minutes.
    timeline.figure.add_scatter(x=timeline.figure.data[0].x[:1], y=[0], mode="lines", hoverinfo="skip")
    reading = f"{timeline.finding} {timeline.reading.replace(CLICK_A_BAR, '')}".strip()
    return replace(timeline, finding=f"{_size(display, found)}.", reading=reading)


def leading(display: Display, *campaigns: Found) -> Traced:
    """The first few campaigns."""
    if not campaigns:
        raise SeeklibError("No campaign was found.")
    first = campaigns[:LISTED]
    columns = {
        "Campaign": [title(display, found) for found in first],
        "Posts": [len(found.activity.rows) for found in first],
        "Accounts": [len(found.accounts) for found in first],
        "When": [when(display, found) for found in first],
    }
    name = terms(display, first[0].name)
    subject = f"The leading campaign, “{name}”," if name else "The leading campaign"
    reading = "Hashtags, links or phrases, ranked by size and suddenness. This is no test: news appears too."
    table = pd.DataFrame(columns)
    return Traced(f"{subject} had {_size(display, first[0])}.", None, table, reading, behind(display, first[0]))


def starters(display: Display, found: Found) -> Traced:
    """The first accounts to post."""
    first = found.accounts.head(LISTED)
    if first.empty:
        raise SeeklibError("None of these posts has a known author.")
    times = [on_day_and_time(time.timestamp(), display.history.resolution) for time in first["first"]]
    table = pd.DataFrame({"Who": display.names(first.id), "First post": times})
    tied = int((found.accounts["first"] == first["first"].iloc[0]).sum())
    finding = f"{table.Who[0]} posted first." if tied == 1 else f"{tied:,} accounts posted first, at the same time."
    links = {"Who": first.id.tolist(), "First post": [these(display.corpus, [row]) for row in first.row]}
    return Traced(finding, None, table, "It may have begun outside this data.", these(display.corpus, first.row), links)


def pushers(display: Display, found: Found) -> Traced:
    """The accounts with the most posts."""
    if not (found.accounts.posts > 1).any():
        raise SeeklibError("No account posted more than once.")
    return posts.writers(display, behind(display, found))


def copied(display: Display, found: Found) -> Traced:
    """The texts that the most accounts pasted or reposted."""
    top = found.activity.copied().head(LISTED)
    if top.empty:
        raise SeeklibError("No two accounts posted the same text here.")
    all_posts = display.corpus.posts
    reposts = [int((all_posts.kind.take(rows) == "repost").sum()) for rows in top.rows]
    texts = [display.quote(all_posts.text.array[rows[0]], 160) or "A post whose text is unknown" for rows in top.rows]
    table = pd.DataFrame({"Post": texts, "Accounts": top.accounts, "Posts": top.posts, "Marked as reposts": reposts})
    targets = [these(display.corpus, rows) for rows in top.rows]
    finding = f"The most copied post was pasted or reposted by {top.accounts[0]:,} accounts."
    return Traced(finding, None, table, "", behind(display, found), {"Post": targets, "Posts": targets})


def sites(display: Display, found: Found) -> Traced:
    """The sites that the most posts link to."""
    if display.hidden:
        raise SeeklibError("Sites are hidden under pseudonyms.")
    return posts.sites(display, behind(display, found))


def of_one_account(display: Display, campaigns: Sequence[Found], rows: Array) -> tuple[Traced, list[Found]]:
    """The campaigns that hold the most of an account's posts in `rows`, as a view and as themselves."""
    own = {found: np.intersect1d(found.activity.rows, rows, assume_unique=True) for found in campaigns}
    joined = sorted((found for found in own if len(own[found])), key=lambda found: -len(own[found]))
    listed = joined[:LISTED]
    if not listed:
        return Traced("None of these posts is in a campaign that was found."), []
    table = pd.DataFrame(
        {"Campaign": [title(display, found) for found in listed], "Their posts": [len(own[found]) for found in listed]}
    )
    return Traced(
        f"These posts fall in {len(joined):,} of the {counted(len(campaigns), 'candidate campaign')}.",
        table=table,
        reading="Using a campaign's hashtag, link or phrase does not show support for it.",
        links={"Their posts": [these(display.corpus, own[found]) for found in listed]},
    ), listed
