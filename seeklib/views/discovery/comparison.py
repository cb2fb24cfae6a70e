"""Two campaigns, or two camps, side by side."""

from dataclasses import replace

import numpy as np
import pandas as pd

from seeklib.advocacy.accounts import Accounts
from seeklib.advocacy.campaign import Campaign
from seeklib.advocacy.discovery.activity import Comparison, compare
from seeklib.advocacy.discovery.found import Found
from seeklib.advocacy.strategies import LABELS
from seeklib.base.errors import SeeklibError
from seeklib.base.phrases import counted, listed, percent
from seeklib.community import search
from seeklib.community.people import most_used
from seeklib.evaluation.contrasts import MOST_COMPARED, strategy_table
from seeklib.evaluation.statistics import LEVEL
from seeklib.text.lexicons import WordLists
from seeklib.views import BLUE, ORANGE
from seeklib.views.campaign.wording import habit
from seeklib.views.discovery.cards import behind, terms, title
from seeklib.views.display import Display
from seeklib.views.posts import LISTED
from seeklib.views.strategies import Side, dots
from seeklib.views.traced import Traced, these


def _compared(display: Display, one: Found, other: Found) -> Comparison:
    return display.corpus.cached(compare, (one, other), lambda: compare(one.activity, other.activity))


def _short(found: Found) -> str:
    return f"{found.kind} {found.number}"


def accounts(display: Display, one: Found, other: Found) -> Traced:
    """The accounts that took part in both."""
    both = _compared(display, one, other).accounts
    if both.empty:
        return Traced("No account is in both.")
    shares = [f"{percent(len(both) / len(side.accounts))} of {_short(side)}" for side in (one, other)]
    top = both.loc[both[["posts_one", "posts_other"]].min(axis=1).nlargest(LISTED).index]
    table = pd.DataFrame({"Who": display.names(top.id)})
    links: dict[str, list] = {"Who": top.id.tolist()}
    for side, counts in ((one, top.posts_one), (other, top.posts_other)):
        table[f"Posts in {_short(side)}"] = counts.array
        links[f"Posts in {_short(side)}"] = [replace(behind(display, side), author=who) for who in top.id]
    return Traced(f"In both: {counted(len(both), 'account')}, which is {listed(shares)}.", table=table, links=links)


def words(display: Display, one: Found, other: Found) -> Traced:
    """What each says that the other does not."""
    found = _compared(display, one, other).words
    if not found.name.any():
        raise SeeklibError("These posts have no words to compare.")
    columns = {
        one.kind.capitalize(): [title(display, side) for side in (one, other)],
        "Its words": [terms(display, name) for name in found.name],
        "A typical post": [display.quote(display.corpus.posts.text.array[row], 200) for row in found.row],
    }
    links = {"A typical post": [these(display.corpus, [row]) for row in found.row]}
    return Traced("The words that most set each apart from the other.", table=pd.DataFrame(columns), links=links)


def sites(display: Display, one: Found, other: Found) -> Traced:
    """The sites that either links to."""
    if display.hidden:
        raise SeeklibError("Sites are hidden under pseudonyms.")
    sides = {f"Posts in {_short(side)}": side for side in (one, other)}
    linked = display.corpus.derived(search.sites)
    counts = pd.DataFrame({name: most_used(*linked, side.activity.rows) for name, side in sides.items()})
    counts = counts.fillna(0).astype(int)
    counts = counts[counts.any(axis=1)]
    if counts.empty:
        raise SeeklibError("Neither links to any site.")
    top = counts.loc[(counts / counts.sum().clip(lower=1)).sum(axis=1).nlargest(LISTED).index]
    links = {name: [replace(behind(display, side), site=site) for site in top.index] for name, side in sides.items()}
    finding = f"They link to {counted(len(counts), 'site')}, and both to {counts.all(axis=1).sum():,}."
    reading = "A short link, such as t.co, hides its real site."
    return Traced(finding, table=top.reset_index(names="Site"), reading=reading, links=links)


def strategies(display: Display, one: Found, other: Found, word_lists: WordLists | None = None) -> Traced:
    """The eight strategies of the accounts that are in only one of the two."""
    everyone = display.corpus.derived(Accounts, Campaign(), word_lists or WordLists())
    first, second = (everyone.ids.get_indexer(side.accounts.id) for side in (one, other))
    rng = np.random.default_rng(0)
    only = [np.setdiff1d(*pair) for pair in ((first, second), (second, first))]
    rows = [np.sort(rng.permutation(own)[:MOST_COMPARED]) for own in only]
    if min(map(len, rows)) < 2:
        raise SeeklibError("To compare their strategies, each needs two accounts that are not in the other.")
    table = strategy_table(everyone, *rows).set_index("strategy").loc[list(LABELS)]
    clear = table.effect[table.p_corrected < LEVEL].sort_values(key=abs, ascending=False).head(3)
    habits = listed([habit(name, gap) for name, gap in clear.items()]) or "show no difference beyond chance"
    these_accounts, those = (
        f"{len(own):,} accounts of {_short(side)}" for own, side in zip(rows, (one, other), strict=True)
    )
    finding = f"Compared with {those}, {these_accounts} {habits}."
    reading = "Each dot is an account, measured on all its posts, and a bar is a mean."
    if one.kind == "camp":
        reading += " Camps are drawn by their words and reposts, so some such difference is built in."
    else:
        reading += " Accounts that are in both are left out."
    if max(map(len, only)) > MOST_COMPARED:
        reading += f" Of a group above {MOST_COMPARED:,}, that many are drawn at random."
    sides = [
        Side(title(display, side), colour, everyone, own)
        for side, colour, own in zip((one, other), (BLUE, ORANGE), rows, strict=True)
    ]
    return Traced(finding, dots(display, sides), reading=reading)
