"""What a campaign's labelled advocates do differently."""

from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from seeklib.advocacy.finder import AdvocateFinder
from seeklib.base.errors import SeeklibError
from seeklib.base.phrases import chance_of, counted, listed, percent
from seeklib.community.search import Search
from seeklib.evaluation import bands
from seeklib.evaluation.contrasts import groups, strategy_table, telling_words
from seeklib.evaluation.statistics import LEVEL
from seeklib.views import BLUE, GREY, ORANGE, View, chart, intervals, rows_chart
from seeklib.views.campaign.wording import SIDES, habit, part_of, verdict
from seeklib.views.display import Display
from seeklib.views.traced import Traced, these


class Contrast:
    """Views of a fitted `finder`'s labelled advocates against all its other accounts."""

    def __init__(self, finder: AdvocateFinder) -> None:
        self.accounts = finder.accounts
        self.advocates, self.others = groups(finder.accounts, *finder.known)
        self.table = strategy_table(self.accounts, self.advocates, self.others).set_index("strategy")
        self._rows = {"advocates": self.advocates, "others": self.others}
        self._who = "The other accounts are all those not labelled as advocates, so some may be advocates too."
        if len(self.advocates) + len(self.others) < len(self.accounts):
            self._who += f" Of a group above {max(map(len, self._rows.values())):,}, that many are drawn at random."

    @cached_property
    def behind(self) -> Search | None:
        """The labelled advocates' posts on the campaign."""
        history = self.accounts.history
        scope = self.accounts.campaign
        theirs = np.isin(history.authors, self.accounts.people[self.advocates]) & scope.matches(history)
        period = scope.period(history)
        return these(history.corpus, period.start + np.flatnonzero(theirs[period]))

    def effects(self) -> View:
        """Each strategy's and tie's effect size."""
        table = self.table.dropna(subset="effect")
        is_clear = table.p_corrected < LEVEL
        largest = table.effect[is_clear].abs().sort_values(ascending=False).index
        if "following" in largest:  # being followed by each other is then the same finding
            largest = largest.drop("followers", errors="ignore")
        habits = listed([habit(name, table.effect[name]) for name in largest[:3]])
        finding = (
            f"Compared with {counted(len(self.others), 'other account')}, the {len(self.advocates):,} labelled "
            f"advocates {habits or 'show no difference beyond what chance could give'}."
        )
        reading = (
            "Right of zero, advocates do it more; 0.8 is a large difference. Lines are 95% intervals, and grey dots "
            f"could be chance among this many tests. {self._who} Advocates found by this ranking were picked partly "
            "for these very habits."
        )
        if (measured := self.table.n_advocates["reason"]) < len(self.advocates):
            reading += f" Only {measured:,} of the advocates wrote enough of their own for their words to be measured."
        if not self.accounts.covered.all():
            ties = self.table.loc["following"]
            reading += (
                f" Tests on ties use only the {counted(self.accounts.covered[self.advocates].sum(), 'advocate')} and "
                f"{ties.n_others:,} others that the ties table covers."
            )
        colours = np.select([~is_clear, table.effect > 0], [GREY, ORANGE], BLUE).tolist()
        figure = intervals(table, "effect", "Difference, in standard deviations", colours)
        figure.add_vline(0, line={"color": GREY, "width": 1})
        return Traced(finding, figure, reading=reading, behind=self.behind)

    def words(self, display: Display) -> View:
        """The ten most telling words that `display` may show."""
        table = telling_words(self.accounts, self.advocates, self.others)
        table = table[table.word.map(display.words) == table.word].head(10)
        if table.empty:
            raise SeeklibError("No word is clearly more common among the labelled advocates. More labels may show one.")
        traces = [
            go.Bar(x=table[side], orientation="h", name=name, marker_color=colour, hovertemplate="%{x:.0%}")
            for side, (name, colour) in SIDES.items()
        ]
        first = table.iloc[0]
        finding = (
            f"{part_of(first.n_advocates, len(self.advocates), 'labelled advocates')} used “{first.word}” in some "
            f"form, against {part_of(first.n_others, len(self.others), 'other accounts')}."
        )
        reading = (
            "Only words whose gap is beyond chance, allowing for all the words tried. They describe the labelled "
            "accounts, and need not hold for advocates yet to be found."
        )
        figure = rows_chart(traces, table.word, "Accounts that used the word", height=400, xaxis={"tickformat": ".0%"})
        return Traced(finding, figure, reading=reading, behind=self.behind)

    def tests(self) -> View:
        """Table 8 of the paper."""
        table = self.table[self.table.p.notna()]
        sizes = [f"{row.effect:.2f} ({row.low:.2f} to {row.high:.2f})" for row in table.itertuples()]
        statistics = table.test.map({"logistic": "coefficient ", "paired": "paired t "})
        columns = {
            "Strategy": table.label,
            "Advocates": table.advocates.map("{:.3g}".format),
            "Others": table.others.map("{:.3g}".format),
            "Statistic": (statistics + table.statistic.map("{:.2f}".format).astype("str")).where(
                table.statistic.notna()
            ),
            "Effect (95% interval)": pd.Series(sizes, table.index).where(table.effect.notna()),
            "Corrected p": table.p_corrected.map(chance_of),
            "Accounts": [f"{row.n_advocates:,} and {row.n_others:,}" for row in table.itertuples()],
        }
        clear = (table.p_corrected < LEVEL).sum()
        finding = f"{clear} of {counted(len(table), 'test')} found a difference that is unlikely to be chance."
        reading = (
            "Table 8 of the paper, with its statistics. For ties, the two means are an advocate's ties per possible "
            "tie with advocates and with others. P-values come from shuffling the labels, and are corrected for the "
            "number of tests (Holm)."
        )
        return View(finding, table=pd.DataFrame(columns), reading=reading)

    def targeting(self) -> View:
        """How popular the accounts are that each group names."""
        found = bands.targeting(self.accounts, self.advocates, self.others)
        finding = (
            f"Accounts with a popularity of {found.cut:,.0f} or more get {percent(found.upper.advocates)} of the "
            f"average labelled advocate's mentions, and {percent(found.upper.others)} of the average other "
            f"account's. {verdict(found.p_corrected)}"
        )
        reading = (
            f"After Figure 9 of the paper, on the {found.sizes.advocates:,} advocates and {found.sizes.others:,} other "
            "accounts that name anyone. Popularity is followers or, where unknown, how many accounts here name it."
        )
        figure = _band_chart(found, _ranges(found), "Popularity of the named account", "Share of an account's mentions")
        return View(finding, figure, reading=reading)

    def reposting(self) -> View:
        """How much of what each group posts is reposts."""
        found = bands.reposting(self.accounts, self.advocates, self.others)
        advocates, others = _upper_counts(found)
        finding = f"Reposts are {found.cut:.0%} or more of the posts of {advocates}, and of {others}."
        labels = ["under 5%", "5–15%", "15–30%", "30–50%", "50% or more"]
        figure = _band_chart(found, labels, "Reposts among the account's posts", "Share of the group")
        return View(f"{finding} {verdict(found.p_corrected)}", figure, reading="Figure 10 of Ranganath (2017).")

    def reposted(self) -> View:
        """How often each group is reposted."""
        found = bands.reposted(self.accounts, self.advocates, self.others)
        advocates, others = _upper_counts(found)
        often = "once" if found.cut == 1 else f"{found.cut} times"
        finding = f"Accounts here reposted {advocates} at least {often}, against {others}. {verdict(found.p_corrected)}"
        figure = _band_chart(found, _ranges(found), "Times reposted", "Share of the group")
        return View(finding, figure, reading="Figure 10 of the paper. Accounts whose ties are unknown are left out.")


def _upper_counts(found: bands.Bands) -> list[str]:
    counts = found.upper * found.sizes
    return [part_of(counts[side], found.sizes[side], name.lower()) for side, (name, _) in SIDES.items()]


def _ranges(found: bands.Bands) -> list[str]:
    edges = found.shares.index.astype(int)
    closed = [f"{low:,}" if high == low + 1 else f"{low:,}–{high - 1:,}" for low, high in pairwise(edges)]
    return [*closed, f"{edges[-1]:,} or more"]


def _band_chart(found: bands.Bands, labels: list[str], x: str, y: str) -> go.Figure:
    traces = [
        go.Bar(x=labels, y=found.shares[side], name=name, marker_color=colour, hovertemplate="%{y:.0%}")
        for side, (name, colour) in SIDES.items()
    ]
    return chart(traces, x, y, xaxis={"type": "category"}, yaxis={"tickformat": ".0%"})
