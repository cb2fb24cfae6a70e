"""The evidence on one account."""

import html
import re

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from seeklib.advocacy.blend import DRIVER_LABELS
from seeklib.advocacy.coordination import links
from seeklib.advocacy.finder import AdvocateFinder
from seeklib.advocacy.strategies import LABELS
from seeklib.base.errors import SeeklibError
from seeklib.base.phrases import counted, day, percent
from seeklib.numerics.arrays import best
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
    def __init__(self, finder: AdvocateFinder, account: str, display: Display) -> None:
        self.finder, self.account, self.display, self.accounts = finder, account, display, finder.accounts
        self.row, self.history, self.name = (
            finder.accounts.ids.get_loc(account),
            finder.accounts.history,
            display.names([account])[0],
        )
        self.posts = self.accounts.rows[self.accounts.owners == self.row]

    def drivers(self) -> View:
        added = self.finder.explain(self.account).rename(DRIVER_LABELS)
        added = added[added.abs().nlargest(8).index]
        score = self.finder.scores[self.account]
        if added.max() <= 0.005:
            return View(f"The score is {score:.2f}; nothing speaks for advocacy.", pushes(added, "Added to the score"))
        return View(
            f"The score is {score:.2f}; what raised it most: {added.idxmax().lower()}.",
            pushes(added, "Added to the score"),
        )

    def strategies(self) -> View:
        values = self.accounts.strategies
        places = values.rank(pct=True).iloc[self.row].dropna().rename(LABELS)
        if places.empty:
            raise SeeklibError("No strategy could be measured for this account.")
        name = (places - 0.5).abs().idxmax()
        column = values.rename(columns=LABELS)[name].dropna()
        above = places[name] > 0.5
        share = ((column < column[self.account]) if above else (column > column[self.account])).mean()
        figure = bars(places - 0.5, "Place among all accounts", np.where(places > 0.5, ORANGE, BLUE).tolist(), "+.0%")
        figure.update_xaxes(range=[-0.52, 0.52], tickvals=[-0.5, 0, 0.5], ticktext=["lowest", "typical", "highest"])
        return View(f"{name}: {'higher' if above else 'lower'} than for {percent(share)} of accounts.", figure)

    def marked_posts(self, count: int = 8) -> str:
        """HTML: the posts with the most listed words, those on the campaign first."""
        words, stem = self.history.words, stemmer()
        members = self.accounts.word_members
        listed_words = words.counts[self.posts] @ np.any(list(members.values()), axis=0).astype(np.float32)
        own = ~self.accounts.is_repost[self.accounts.owners == self.row]
        rows = self.posts[best(listed_words * own + 100 * self.accounts.on_topic[self.posts], count)]

        def marked(piece: str) -> str:
            terms = [words.ids.get(stem(token), -1) for token in tokens(piece)]
            category = next(
                (name for name, member in members.items() if len(terms) == 1 and terms[0] >= 0 and member[terms[0]]),
                None,
            )
            return _mark(html.escape(piece), category) if category else html.escape(piece)

        lines = [" ".join(_mark(LABELS[category].lower(), category) for category in CATEGORIES)]
        for post in self.history.posts.iloc[rows].itertuples():
            link = "" if self.display.hidden else link_html(post.url, " ")
            text = "".join(map(marked, re.split(r"([\w'’#@:/]+)", self.display.quote(post.text))))
            lines.append(
                f"<small>{day(post.created_at)}{' · repost' * (post.kind == 'repost')}{link}</small><br>{text}"
            )
        return "".join(f'<p style="overflow-wrap:anywhere">{line}</p>' for line in lines)

    def timeline(self) -> View:
        times, on_topic = self.history.posts.created_at.iloc[self.posts], self.accounts.on_topic[self.posts]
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
        slices, unknown = self.accounts.slices, not self.accounts.covered[self.row]
        talks, follows = (
            (ties[[self.row]] + ties[:, [self.row]].T).toarray()[0]
            for ties in (slices["interactions"], slices["follows"])
        )
        closest = best(talks + follows, 8)
        closest = closest[(talks + follows)[closest] > 0]
        reading = "The ties table does not cover this account, so its follows are unknown." if unknown else ""
        if not len(closest):
            return View("No tie to another account here is known.", reading=reading)
        ids = self.accounts.ids[closest]
        columns = {
            "Account": self.display.names(ids),
            "Replies, mentions, reposts": talks[closest].astype(int),
            "Follow": None
            if unknown or not slices["follows"].nnz
            else [("", "one way", "both ways")[int(ways)] for ways in follows[closest]],
            "Their score": self.finder.scores[ids].to_numpy(),
        }
        return View(
            f"The closest tie is with {columns['Account'][0]}.",
            table=pd.DataFrame(columns).dropna(axis=1, how="all"),
            reading=reading,
        )

    def sites(self) -> View:
        sites = (
            links(self.history.posts.text.iloc[self.posts])
            .str.replace(r"[/?#].*", "", regex=True)
            .str.lower()
            .value_counts()
        )
        if sites.empty or self.display.hidden:
            return View("Sites are hidden under pseudonyms." if len(sites) else "The account links to no site.")
        finding = (
            f"{percent(sites.iloc[0] / sites.sum())} of the account's "
            f"{counted(sites.sum(), 'link')} go to {sites.index[0]}."
        )
        reading = "t.co is X's link shortener, which hides the real site." * ("t.co" in sites.index)
        return View(finding, table=sites.head(8).rename_axis("Site").reset_index(name="Links"), reading=reading)

    def echoes(self) -> View:
        pairs = self.accounts.echoes.of(self.accounts.people[self.row])
        if pairs.empty:
            return View("No other account posted the same link, text or repost within a minute of this one.")
        partners = pairs.groupby("other").row.nunique().sort_values(ascending=False, kind="stable")
        shown = (
            pairs.assign(times=pairs.other.map(partners))
            .sort_values(["times", "other", "seconds"], ascending=[False, True, True])
            .groupby("other")
            .head(2)
            .head(12)
        )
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
            f"within a minute, most often from {self.display.of(partners.index[:1])[0]} "
            f"({counted(partners.iloc[0], 'time')})."
        )
        return View(
            finding,
            table=pd.DataFrame(columns),
            reading="Breaking news, or one person running two accounts, also gives such matches.",
        )
