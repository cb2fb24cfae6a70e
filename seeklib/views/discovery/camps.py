"""The camps, on a map and in a list."""

import pandas as pd

from seeklib.advocacy.discovery.found import Found
from seeklib.base.errors import SeeklibError
from seeklib.base.phrases import counted
from seeklib.community.search import Search
from seeklib.views.discovery.cards import title
from seeklib.views.display import Display
from seeklib.views.network import Network
from seeklib.views.traced import Traced, these

MOST_DOTS = 4_000


def _summary(camps: tuple[Found, ...]) -> str:
    if not camps:
        raise SeeklibError("No two accounts share a word, a link or a repost, so there are no camps to find.")
    placed = counted(sum(len(camp.accounts) for camp in camps), "account")
    if len(camps) == 1:
        return f"No separate camps were found among {placed}."
    return f"{placed} fall into {len(camps)} camps, by what they post and whom they repost."


def camp_map(display: Display, *camps: Found) -> Traced:
    """Every account that has a camp. A dot's `customdata` is its number in `history.people`."""
    finding = _summary(camps)
    model = camps[0].model
    shown = model.map.nlargest(MOST_DOTS, "posts")
    notes = [counted(posts, "post") for posts in shown.posts]
    nodes = shown[["x", "y"]].assign(name=display.of(shown.index), group=shown.camp, weight=shown.posts, note=notes)
    reading = "Each dot is an account, larger with more posts. Like accounts lie close, and the axes mean nothing."
    if len(shown) < len(model.map):
        reading += f" The {len(shown):,} most active are drawn."
    if unplaced := len(model.accounts) - len(model.map):
        reading += f" Left out for sharing too little with others: {counted(unplaced, 'account')}."
    groups = {camp.number: title(display, camp) for camp in camps}
    view = Network(nodes, groups=groups, most_names=0, width=900, height=560).view(finding, reading, dragmode="lasso")
    return Traced(view.finding, view.figure, reading=view.reading)


def listing(display: Display, *camps: Found) -> Traced:
    """Each camp's size and a typical post."""
    _summary(camps)
    columns = {
        "Camp": [title(display, camp) for camp in camps],
        "Accounts": [len(camp.accounts) for camp in camps],
        "Posts": [len(camp.activity.rows) for camp in camps],
        "A typical post": [display.quote(display.corpus.posts.text.array[camp.typical_row], 130) for camp in camps],
    }
    finding = f"The largest camp has {counted(len(camps[0].accounts), 'account')}."
    reading = (
        "Camps are named by what sets their posts apart. Accounts with very few posts can form one for that alone."
    )
    links = {"A typical post": [these(display.corpus, [camp.typical_row]) for camp in camps]}
    return Traced(finding, table=pd.DataFrame(columns), reading=reading, links=links)


def members(display: Display, accounts: pd.DataFrame, camps: list[Found]) -> Traced:
    """Some rows of `Camps.accounts`."""
    titles = {camp.number: title(display, camp) for camp in camps}
    columns = {"Who": display.names(accounts.id), "Posts": accounts.posts, "Camp": accounts.camp.map(titles)}
    links = {"Who": accounts.id.tolist(), "Posts": [Search(author=person) for person in accounts.id]}
    return Traced("", table=pd.DataFrame(columns), links=links)
