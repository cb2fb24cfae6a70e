"""The camps, on a map and in a list."""

from dataclasses import replace

import pandas as pd

from seeklib.advocacy.discovery.found import Found
from seeklib.base.errors import SeeklibError
from seeklib.base.phrases import counted
from seeklib.community.search import Search
from seeklib.views.discovery.cards import behind, title
from seeklib.views.display import Display
from seeklib.views.network import Network
from seeklib.views.traced import Traced, these

MOST_DOTS = 4_000
MEMBERS_LISTED = 15
_LONGEST_LABEL = 20


def _summary(camps: tuple[Found, ...]) -> str:
    if not camps:
        raise SeeklibError("No two accounts share a word, a link or a repost, so there are no camps to find.")
    placed = counted(sum(len(camp.accounts) for camp in camps), "account")
    if len(camps) == 1:
        return f"No separate camps were found among {placed}."
    return f"{placed} fall into {len(camps)} camps, by what they post and share."


def _label(name: str) -> str:
    """As many of its terms as fit, and the first at least."""
    first = name.partition(", ")[0]
    return max(first, f"{name}, "[: _LONGEST_LABEL + 2].rpartition(", ")[0], key=len)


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
    # Whole names would cover the dots.
    groups = {camp.number: _label(title(display, camp)) for camp in camps}
    picture = Network(nodes, groups=groups, lie_apart=True, most_names=0, width=720, height=560)
    view = picture.view(finding, reading, dragmode="lasso")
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


def members(display: Display, camp: Found) -> Traced:
    """A camp's most active accounts."""
    accounts = camp.accounts.sort_values("posts", ascending=False, kind="stable")
    view = accounts_in(display, accounts, "in this camp", slice(MEMBERS_LISTED))
    reading = f"The first {MEMBERS_LISTED} are listed. " if len(accounts) > MEMBERS_LISTED else ""
    return replace(view, reading=f"{reading}Being in a camp is no proof of advocacy.", behind=behind(display, camp))


def accounts_in(display: Display, accounts: pd.DataFrame, where: str, part: slice) -> Traced:
    """A `part` of these `accounts`, which have `id` and `posts` and are sorted by the latter."""
    shown = accounts.iloc[part]
    table = pd.DataFrame({"Who": display.names(shown.id), "Posts": shown.posts})
    links = {"Who": shown.id.tolist(), "Posts": [Search(author=person) for person in shown.id]}
    return Traced(f"{counted(len(accounts), 'account')} {where}, the most active first.", table=table, links=links)
