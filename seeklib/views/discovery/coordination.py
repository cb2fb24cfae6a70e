"""Groups that act together beyond chance, and bursts."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from seeklib.advocacy.discovery.coordination import Coordination
from seeklib.advocacy.discovery.found import Found
from seeklib.advocacy.discovery.matches import BURST_ACCOUNTS
from seeklib.base.durations import on_day_and_time
from seeklib.base.errors import SeeklibError
from seeklib.base.phrases import counted, percent
from seeklib.community.search import Search
from seeklib.history.history import History
from seeklib.numerics.arrays import DAY, HOUR, MINUTE
from seeklib.views import BLUE, rows_chart, safe
from seeklib.views.discovery.cards import behind, rows_in, title, when
from seeklib.views.display import Display
from seeklib.views.exports import to_gexf
from seeklib.views.network import Network, spring_places
from seeklib.views.traced import Traced, these

CAUTION = "Coordination is not wrongdoing: a newspaper's regional editions do it."
NO_BURST = (
    f"There is no burst, in which {BURST_ACCOUNTS} accounts or more share one thing at once or paste the same texts."
)
MOST_ROWS = 25
MOST_DOTS = 3_000
MATCHES_LISTED = 8


def length(seconds: float) -> str:
    """A window or a gap, never rounded down."""
    seconds = np.ceil(seconds)
    if seconds < MINUTE or seconds % MINUTE:
        return counted(seconds, "second")
    return counted(seconds / MINUTE, "minute")


def within(history: History, seconds: float) -> str:
    """How close two posts are at most, said no more exactly than the data's times allow."""
    for size, words in ((DAY, "on the same day"), (HOUR, "in the same hour"), (MINUTE, "in the same minute")):
        if history.resolution >= size > seconds:
            return words
    return f"within {length(seconds)}" if seconds else "in the same second"


def by_chance(expected: float) -> str:
    """A number of meetings to expect."""
    return "under 0.1" if expected < 0.1 else f"about {expected:,.{1 if expected < 10 else 0}f}"


def no_group(model: Coordination) -> str:
    """What to say where nobody is linked."""
    close = within(model.history, model.matches.window)
    return f"No two accounts posted the same things {close} more often than chance explains."


def groups(display: Display, *found: Found) -> Traced:
    """All the groups."""
    if not found:
        raise SeeklibError("No accounts act together more often than chance explains.")
    model = found[0].model
    table = model.groups
    columns = {
        "Group": [title(display, group) for group in found],
        "Accounts": table.accounts,
        "Linked pairs": table.links,
        "Times together": table.meetings,
        "By chance": table.expected.map(by_chance),
    }
    finding = (
        f"{len(model.accounts):,} accounts, in {counted(len(found), 'group')}, posted the same link, repost or wording "
        f"as another {within(display.history, model.matches.window)} more often than chance explains."
    )
    reading = (
        "Two accounts that did so are a linked pair, and a group is named by words from its matching posts. "
        "Chance allows for how active both accounts were at the time, and how popular the thing was. Up to "
        f"{percent(model.false_discovery_rate)} of the linked pairs are expected to be chance even so. {CAUTION}"
    )
    return Traced(finding, None, pd.DataFrame(columns), reading, these(display.corpus, rows_in(found)))


def members(group: Found) -> pd.DataFrame:
    """Its rows of `Coordination.accounts`."""
    return group.model.accounts.query(f"group == {group.number}")


def links_of(group: Found) -> pd.DataFrame:
    """The rows of `Coordination.links` that its members have, also to other groups, the most meetings first."""
    links = group.model.links
    ids = members(group).id
    return links[links.source.isin(ids) | links.target.isin(ids)].sort_values(
        "meetings", ascending=False, kind="stable"
    )


def network(display: Display, group: Found) -> Traced:
    """Who is linked to whom. A dot's `customdata` is its number in `history.people`."""
    model = group.model
    accounts = members(group)
    ties = model.network(accounts.id)
    nodes = spring_places(ties).assign(name=display.names(accounts.id), weight=accounts.meetings.array)
    nodes["note"] = [counted(links, "link") for links in accounts.links]
    total = model.groups.loc[group.number]
    finding = (
        f"In group {group.number} ({len(accounts):,} accounts), {counted(total.links, 'pair')} posted the same thing "
        f"{within(display.history, model.matches.window)} on {total.meetings:,} occasions in all, where "
        f"chance would give {by_chance(total.expected)}."
    )
    picture = Network(
        nodes.set_axis(display.history.people.numbers(accounts.id)),
        ties,
        most_names=12 if len(nodes) < 40 else 6,
        width=380,
        height=400,
    )
    reading = "A dot is an account. A line joins a pair that did so beyond chance, and only such pairs are counted."
    view = picture.view(finding, reading)
    return Traced(view.finding, view.figure, reading=view.reading, behind=behind(display, group))


def synchrony(display: Display, group: Found) -> Traced:
    """A row for each account and a dot for each matched post, joined to the posts that it matched."""
    history = display.history
    accounts = members(group)
    people = pd.Index(history.people.numbers(accounts.id.head(MOST_ROWS)))
    pairs = group.model.evidence(*links_of(group).query(f"group == {group.number}").index)
    drawn = pairs[np.isin(history.authors[pairs.row], people) & np.isin(history.authors[pairs.other_row], people)]
    ends = drawn[["row", "other_row"]].to_numpy()[-MOST_DOTS:]
    rows = np.unique(ends)
    times = history.posts.created_at.dt.tz_localize(None).to_numpy()
    lanes = np.column_stack([people.get_indexer(history.authors[end]) for end in ends.T] + [np.full(len(ends), np.nan)])
    line = {"color": "rgba(140,148,160,0.45)", "width": 1}
    joins = go.Scatter(x=times[ends[:, [0, 1, 1]]].ravel(), y=lanes.ravel(), mode="lines", line=line, hoverinfo="skip")
    dots = go.Scatter(x=times[rows], y=people.get_indexer(history.authors[rows]), mode="markers", hoverinfo="text")
    hover = safe(on_day_and_time(time, history.resolution) for time in history.times[rows])
    dots.update(marker={"color": BLUE, "size": 7}, customdata=list(range(len(rows))), hovertext=hover)
    figure = rows_chart([joins, dots], [name[:18] for name in display.of(people)], "", height=400, showlegend=False)
    gap = pairs.seconds.quantile(0.5, interpolation="higher")
    finding = (
        f"Group {group.number} posted the same things {when(display, group)}, "
        f"at least half of the time {within(history, gap)}."
    )
    reading = "Each dot is a post that matched another, and posts made together stand in a column."
    if len(accounts) > len(people):
        reading += f" Only the {len(people)} accounts with the most matches are drawn, which may span less time."
    if len(drawn) > len(ends):
        reading += f" The last {len(ends):,} matches are drawn."
    ids = history.posts.post_id.take(rows)
    bars = [Search(ids=(post,)) for post in ids]
    return Traced(finding, figure, reading=reading, behind=these(display.corpus, rows), bars=bars)


def link_titles(display: Display, group: Found) -> dict[int, str]:
    """For each of `links_of` a group, its accounts and its meetings."""
    links = links_of(group)
    pairs = zip(links.itertuples(), display.names(links.source), display.names(links.target), strict=True)
    return {
        row.Index: f"{one} and {other}{'' if row.group else ' (in different groups)'}: {row.meetings:,} times"
        for row, one, other in pairs
    }


def likeness(history: History, what: str, seconds: float) -> str:
    """How two posts match, from a row of `Coordination.evidence`."""
    return f"{'Nearly the same words' if what == 'near copy' else f'The same {what}'}, {within(history, seconds)}"


def link(display: Display, group: Found, source: str, target: str) -> Traced:
    """The link between the accounts with these ids, and its first matches."""
    model = group.model
    history = display.history
    links = model.links[model.links.source.isin([source, target]) & model.links.target.isin([source, target])]
    if links.empty:
        raise SeeklibError("Those two accounts are no longer linked.")
    matches = model.evidence(links.index[0])
    first = matches.head(MATCHES_LISTED)
    columns = {
        "When": [on_day_and_time(time, history.resolution) for time in history.times[first.row]],
        "Match": [likeness(history, match.what, match.seconds) for match in first.itertuples()],
        "Post": [display.quote(text, 160) for text in history.posts.text.take(first.row)],
    }
    finding = (
        f"{' and '.join(display.names([source, target]))} posted the same thing "
        f"{within(history, model.matches.window)} on {links.meetings.iloc[0]:,} occasions, where "
        f"chance would give {by_chance(links.expected.iloc[0])}."
    )
    reading = f"The first {len(first)} matches are listed. " if len(first) < len(matches) else ""
    counted_posts = these(display.corpus, np.union1d(matches.row, matches.other_row))
    return Traced(finding, None, pd.DataFrame(columns), reading + CAUTION, counted_posts)


def bursts(display: Display, *found: Found) -> Traced:
    """All the bursts."""
    if not found:
        raise SeeklibError(NO_BURST)
    columns = {
        "Burst": [title(display, burst) for burst in found],
        "Accounts": [len(burst.accounts) for burst in found],
        "Posts": [len(burst.activity.rows) for burst in found],
        "When": [when(display, burst) for burst in found],
    }
    finding = (
        f"In {counted(len(found), 'burst')}, many accounts shared one thing at once or pasted the same texts. "
        f"{'The largest' if len(found) > 1 else 'It'} had {len(found[0].accounts):,} accounts."
    )
    reading = "A burst is not tested against chance, and being in one puts no account in a group. News causes them too."
    return Traced(finding, None, pd.DataFrame(columns), reading, these(display.corpus, rows_in(found)))


def gexf(display: Display, model: Coordination, accounts: pd.DataFrame) -> bytes:
    """Some rows of `Coordination.accounts`, and their links, for Gephi."""
    nodes = display.table(accounts, ["id"], []).assign(name=display.names(accounts.id))
    return to_gexf(nodes.rename(columns={"name": "label", "id": "account"}), model.network(accounts.id))
