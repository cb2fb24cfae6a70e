"""The evidence on one account."""

import html
import re

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from seeklib.advocacy.blend import DRIVER_LABELS
from seeklib.advocacy.finder import AdvocateFinder
from seeklib.advocacy.profile import AccountProfile
from seeklib.advocacy.strategies import LABELS
from seeklib.base.errors import SeeklibError
from seeklib.base.phrases import counted, day, percent
from seeklib.text.lexicons import CATEGORIES
from seeklib.text.terms import stemmer, tokens
from seeklib.views import BLUE, GREEN, GREY, ORANGE, PINK, SKY, View, bars, chart, link_html, pushes
from seeklib.views.display import Display

_MARKS = dict(zip(CATEGORIES, (SKY, ORANGE, GREEN, PINK), strict=True))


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
        """What spoke for and against it."""
        added = self.finder.explain(self.account).rename(DRIVER_LABELS)
        added = added[added.abs().nlargest(8).index]
        score = f"The score is {self.finder.scores[self.account]:.2f}"
        if self.finder.method != "blend":
            finding = f"{score}. This method cannot say why, so these are the habits in which the account stands out."
            return View(finding, pushes(added, "← unlike advocates in the paper · like them →"))
        reason = f"what raised it most: {added.idxmax().lower()}"
        if added.max() <= 0.005:
            reason = "nothing speaks for advocacy"
        return View(f"{score}; {reason}.", pushes(added, "← lowers the score · raises it →"))

    def strategies(self) -> View:
        """Its place among the other accounts on each strategy."""
        standing = self._facts.standing().rename(LABELS)
        if standing.empty:
            raise SeeklibError("No strategy could be measured for this account.")
        places = (standing.below - standing.above) / 2
        name = places.abs().idxmax()
        if places[name] > 0:
            finding = f"{name}: higher than for {percent(standing.below[name])} of the other accounts measured."
        else:
            finding = f"{name}: lower than for {percent(standing.above[name])} of the other accounts measured."
        figure = bars(places, "Place among all accounts", np.where(places > 0, ORANGE, BLUE).tolist(), "+.0%")
        figure.update_xaxes(range=[-0.52, 0.52], tickvals=[-0.5, 0, 0.5], ticktext=["lowest", "typical", "highest"])
        return View(finding, figure)

    def marked_posts(self, count: int = 8) -> str:
        """HTML: the posts with the most listed words, those on the campaign first."""
        stem = stemmer()

        def marked(piece: str) -> str:
            terms = [self.history.words.ids.get(stem(token)) for token in tokens(piece)]
            for category, members in self.accounts.word_members.items():
                if len(terms) == 1 and terms[0] is not None and members[terms[0]]:
                    return _mark(html.escape(piece), category)
            return html.escape(piece)

        lines = [" ".join(_mark(LABELS[category].lower(), category) for category in CATEGORIES)]
        for post in self.history.posts.iloc[self._facts.telling_posts(count)].itertuples():
            kind = " · repost" if post.kind == "repost" else ""
            link = "" if self.display.hidden else link_html(post.url, " ")
            text = "".join(map(marked, re.split(r"([\w'’#@:/]+)", self.display.quote(post.text))))
            lines.append(f"<small>{day(post.created_at)}{kind}{link}</small><br>{text}")
        return "".join(f'<p style="overflow-wrap:anywhere">{line}</p>' for line in lines)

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
        table["Their score"] = self.finder.scores[closest.index].array
        return View(f"No tie is closer than that with {names[0]}.", table=table, reading=reading)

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
        return View(finding, table=sites.head(8).rename_axis("Site").reset_index(name="Links"), reading=reading)

    def echoes(self) -> View:
        """Its posts that another account matched within a minute."""
        pairs = self._facts.echoes()
        if pairs.empty:
            return View("No other account posted the same link, text or repost within a minute of this one.")
        shown = pairs.groupby("other").head(2).head(12)
        texts = self.history.posts.text
        columns = {
            "Other account": [
                f"{name} ({times}×)" for name, times in zip(self.display.of(shown.other), shown.times, strict=True)
            ],
            "Same": shown.what + ", " + shown.seconds.map("{:.0f} s apart".format),
            "This account's post": [self.display.quote(texts.array[row], 200) for row in shown.row],
            "Theirs": [self.display.quote(texts.array[row], 200) for row in shown.other_row],
        }
        finding = (
            f"{counted(pairs.row.nunique(), 'post')} of this account had the same link, text "
            "or repost as one from another account "
            f"within a minute, most often from {self.display.of(shown.other)[0]} "
            f"({counted(shown.times.iloc[0], 'time')})."
        )
        return View(
            finding,
            table=pd.DataFrame(columns),
            reading="Breaking news, or one person running two accounts, also gives such matches.",
        )
