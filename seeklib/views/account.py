"""The evidence on one account."""

import html
import re
from functools import cached_property

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from seeklib.advocacy.blend import DRIVER_LABELS
from seeklib.advocacy.finder import AdvocateFinder
from seeklib.advocacy.profile import AccountProfile
from seeklib.advocacy.strategies import LABELS
from seeklib.base.errors import SeeklibError
from seeklib.base.phrases import counted, day, percent
from seeklib.community.search import Search
from seeklib.text.lexicons import CATEGORIES
from seeklib.text.terms import stemmer, tokens
from seeklib.views import BLUE, GREEN, GREY, ORANGE, PINK, SKY, YELLOW, View, bars, chart
from seeklib.views.discovery.coordination import within
from seeklib.views.display import Display
from seeklib.views.reading import Href, posts_html
from seeklib.views.traced import Traced, these

_MARKS = dict(zip((*CATEGORIES, "targeting"), (SKY, ORANGE, GREEN, PINK, YELLOW), strict=True))
_LEAST_SHARE = 0.01
_STANDS_OUT = 0.75


def _mark(text: str, category: str) -> str:
    return (
        f'<mark title="{LABELS[category]}" '
        f'style="background:{_MARKS[category]}55;border-bottom:2px solid '
        f'{_MARKS[category]}">{text}</mark>'
    )


class Profile:
    """Views of the id `account` in a fitted `finder`."""

    def __init__(self, finder: AdvocateFinder, account: str, display: Display) -> None:
        self.finder = finder
        self.account = account
        self.display = display
        self.accounts = finder.accounts
        self.history = finder.accounts.history
        self.name = display.names([account])[0]
        self._facts = AccountProfile(finder.accounts, account)
        self.posts = self._facts.posts

    def drivers(self) -> View:
        """What spoke for and against it, as shares of the evidence, since log-odds mean nothing to a reader."""
        added = self.finder.explain(self.account).rename(DRIVER_LABELS)
        shares = added / (added.abs().sum() or 1)
        shares = shares[shares.abs().nlargest(8).index]
        shares = shares[shares.abs() >= _LEAST_SHARE].sort_values(ascending=False)
        score = f"The score is {self.finder.scores[self.account]:.2f}"
        if self.finder.method != "blend":
            finding = f"{score}. This method cannot say why, so these are the habits in which the account stands out."
        elif shares.empty:
            return View(f"{score}, with no evidence either way.")
        else:
            heaviest = shares.abs().idxmax()
            side = "for" if shares[heaviest] > 0 else "against"
            finding = f"{score}. What speaks most {side} advocacy: {heaviest.lower()}."
        colours = np.where(shares > 0, ORANGE, BLUE).tolist()
        figure = bars(shares, "Share of the evidence", colours, "+.0%", xaxis={"tickformat": ".0%"})
        return View(finding, figure, reading="Orange is like advocates, and blue unlike them.")

    def strategies(self) -> View:
        """Its place among the other accounts on each strategy."""
        standing = self._facts.standing().rename(LABELS)
        if standing.empty:
            raise SeeklibError("No strategy could be measured for this account.")
        places = (standing.below - standing.above) / 2
        name = places.abs().idxmax()
        is_high = places[name] > 0
        beyond = standing.below[name] if is_high else standing.above[name]
        share = percent(beyond) if beyond < 1 else "all"
        finding = f"{name}: {'higher' if is_high else 'lower'} than for {share} of the other accounts measured."
        if beyond < _STANDS_OUT:
            finding = "The account stands out in no habit that could be measured."
        figure = bars(places, "Place among all accounts", np.where(places > 0, ORANGE, BLUE).tolist(), "+.0%")
        figure.update_xaxes(range=[-0.52, 0.52], tickvals=[-0.5, 0, 0.5], ticktext=["lowest", "typical", "highest"])
        figure.update_xaxes(ticklabeloverflow="allow").update_layout(margin_r=30)
        return View(finding, figure)

    def marked_posts(self, count: int = 8, strategy: str = "", href: Href = lambda target: "") -> str:
        """HTML: the posts that best show a `strategy`, or all four word lists, with the telling words marked."""
        stem = stemmer()
        telling = self._facts.telling_terms(strategy)

        def marked(match: re.Match[str]) -> str:
            piece = match[0]
            word = html.unescape(piece)
            if strategy == "targeting":  # known by its sign, since a pseudonym is no term of the data
                return _mark(piece, strategy) if word.startswith("@") else piece
            terms = [self.history.words.ids.get(stem(token)) for token in tokens(word)]
            for category, members in telling.items():
                if len(terms) == 1 and terms[0] is not None and members[terms[0]]:
                    return _mark(piece, category)
            return piece

        def with_marks(words: re.Match[str]) -> str:
            return words[1] + re.sub(r"&(?!#x27;)\w+;|(?:[\w’#@:/]|&#x27;)+", marked, words[2])

        key = " ".join(_mark(LABELS[category].lower(), category) for category in telling)
        posts = posts_html(self.display, self._facts.telling_posts(count, strategy), href)
        return f"<p>{key}</p>" + re.sub(r'(<div class="words">)([^<]*)', with_marks, posts)

    def timeline(self) -> View:
        """When it posted."""
        times = self.history.posts.created_at.iloc[self.posts]
        on_topic = self.accounts.on_topic[self.posts]
        sides = (
            ("On the campaign" if self.accounts.campaign.terms else "Posts", on_topic, ORANGE),
            ("Other posts", ~on_topic, GREY),
        )
        traces = [
            go.Histogram(x=times[chosen], name=name, marker_color=colour, nbinsx=40, bingroup="time")
            for name, chosen, colour in sides
            if chosen.any()
        ]
        finding = f"{counted(len(times), 'post')} from {day(times.iloc[0])} to {day(times.iloc[-1])}"
        finding += f", {on_topic.sum():,} of them on the campaign." if self.accounts.campaign.terms else "."
        return View(finding, chart(traces, y="Posts", height=220, barmode="stack", bargap=0.05))

    def ties(self) -> View:
        """The accounts that it has most to do with."""
        closest = self._facts.closest_ties(8)
        covered = self.accounts.covered[self._facts.row]
        reading = "" if covered else "The ties table does not cover this account, so its follows are unknown."
        if closest.empty:
            return View("No tie to another account here is known.", reading=reading)
        names = self.display.names(closest.index)
        table = pd.DataFrame({"Account": names, "Replies, mentions, reposts": closest.interactions.astype(int).array})
        if covered and self.accounts.slices["follows"].nnz:
            table["Follow"] = closest.follows.map({0: "", 1: "one way", 2: "both ways"}).array
        table["Their score"] = self.finder.scores[closest.index].map("{:.2f}".format).array
        exchanges = [Search(author=self.account, contact=other) for other in closest.index]
        links = {"Account": list(closest.index), "Replies, mentions, reposts": exchanges}
        return Traced(f"No tie is closer than that with {names[0]}.", table=table, reading=reading, links=links)

    def sites(self) -> View:
        """The sites that it links to."""
        sites = self._facts.sites()
        if sites.empty or self.display.hidden:
            return View("Sites are hidden under pseudonyms." if len(sites) else "The account links to no site.")
        finding = (
            f"{percent(sites.iloc[0] / sites.sum())} of the account's "
            f"{counted(sites.sum(), 'link')} go to {sites.index[0]}."
        )
        reading = "t.co is X's link shortener, which hides the real site." if "t.co" in sites.index else ""
        table = sites.head(8).rename_axis("Site").reset_index(name="Links")
        links = {"Site": [Search(author=self.account, site=site) for site in table.Site]}
        return Traced(finding, table=table, reading=reading, links=links)

    def echoes(self) -> View:
        """The accounts that matched its posts close in time."""
        pairs = self.matches
        close = within(self.history, self.accounts.matches.window)
        if pairs.empty:
            return View(f"No other account posted the same link, repost or wording as this one {close}.")
        top = pairs.drop_duplicates("other").head(5)
        table = pd.DataFrame({"Other account": self.display.of(top.other), "Posts matched": top.times.array})
        links = {
            "Other account": self.history.people.ids[top.other].tolist(),
            "Posts matched": [
                these(self.display.corpus, pairs.row[pairs.other == other].unique()) for other in top.other
            ],
        }
        finding = (
            f"{counted(pairs.other.nunique(), 'other account')} posted the same link, repost or wording as this one "
            f"{close}, matching {pairs.row.nunique():,} of its posts."
        )
        reading = "These are not tested against chance, and news gives such matches too. Campaigns has the test."
        return Traced(finding, table=table, reading=reading, links=links)

    @cached_property
    def matches(self) -> pd.DataFrame:
        """The pairs of posts behind `echoes`."""
        return self._facts.echoes()
