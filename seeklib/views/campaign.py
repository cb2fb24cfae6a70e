"""What a campaign's advocates do differently, each with a sentence that can be quoted."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from seeklib.advocacy.finder import AdvocateFinder
from seeklib.advocacy.strategies import LABELS, targets
from seeklib.base.errors import SeeklibError
from seeklib.base.phrases import chance_of, counted, listed, percent
from seeklib.evaluation.contrasts import groups, strategy_table, telling_words
from seeklib.evaluation.statistics import slope
from seeklib.numerics.arrays import Array, Matrix, best
from seeklib.views import BLUE, GREY, LOG, ORANGE, View, chart, intervals, network, rows_chart, safe
from seeklib.views.display import Display

CAUTION = "Advocacy is not wrongdoing, and a score is not proof: it says how much an account resembles known advocates."
LEAD_CAUTION = (
    "This is a lead, not a classification: it ranks accounts by habits that advocates "
    "often have. Advocacy is not wrongdoing."
)
UNITS = dict.fromkeys(("reason", "affinity", "positive", "negative"), "Words in every 100") | {
    "entropy": "Entropy over 20 topics (higher is broader)",
    "targeting": "Mentions weighted by popularity (log scale)",
    "hub": "Hub score (log scale)",
    "authority": "Authority score (log scale)",
}
_HABITS = {
    "reason": ("use more words of reasoning", "use fewer words of reasoning"),
    "affinity": ("use more words of belonging", "use fewer words of belonging"),
    "positive": ("use more positive words", "use fewer positive words"),
    "negative": ("use more negative words", "use fewer negative words"),
    "entropy": ("range over more topics", "keep to fewer topics"),
    "targeting": ("name popular accounts more", "name popular accounts less"),
    "hub": ("repost much-reposted accounts more", "repost much-reposted accounts less"),
    "authority": ("are reposted more", "are reposted less"),
    "hashtags": ("share more hashtags with each other", "share fewer hashtags with each other"),
    "following": ("follow each other more", "follow each other less"),
    "followers": ("are followed more by each other", "are followed less by each other"),
    "interactions": ("talk with each other more", "talk with each other less"),
    "multiple": ("are tied to each other in more ways", "are tied to each other in fewer ways"),
}


def ranking(finder: AdvocateFinder, display: Display, rows: pd.DataFrame) -> View:
    """`rows` are some of `finder.ranking()`."""
    labelled = finder.known[1]
    if finder.is_lead:
        finding = (
            f"No advocate is labelled yet among these {len(finder.scores):,} accounts. These are the first to look at."
        )
    else:
        likely = ((finder.scores >= 0.5) & ~finder.scores.index.isin(finder.labels.index)).sum()
        more = {0: "no unlabelled one resembles", 1: "1 more resembles"}.get(likely, f"{likely:,} more resemble")
        finding = (
            f"Of {len(finder.scores):,} accounts, {labelled.sum():,} {'is' if labelled.sum() == 1 else 'are'} "
            "labelled as advocates"
        )
        finding += f", and {more} them." if len(labelled) < len(finder.scores) else "."
    columns = {
        "Rank": rows.index + 1,
        "Account": display.names(rows.id),
        "Score": rows.score,
        "Label": rows.label.map({1: "Advocate", 0: "Not one"}).fillna(""),
        "Posts": rows.campaign_posts,
    }
    return View(finding, table=pd.DataFrame(columns), reading=LEAD_CAUTION if finder.is_lead else CAUTION)


class Contrast:
    def __init__(self, finder: AdvocateFinder) -> None:
        self.accounts = finder.accounts
        self.advocates, self.others = groups(finder.accounts, *finder.known)
        self.table = strategy_table(self.accounts, self.advocates, self.others).set_index("strategy")
        self._sides = (("Advocates", self.advocates, ORANGE), ("Other accounts", self.others, BLUE))

    def _habit(self, name: str) -> str:
        return _HABITS[name][int(self.table.effect[name] < 0)]

    def effects(self) -> View:
        table = self.table.dropna(subset="effect")
        # Following each other and being followed by each other are one finding.
        clear = table[table.p_corrected < 0.05].effect.drop("followers", errors="ignore").abs().nlargest(3).index
        compared = f"Compared with {len(self.others):,} other accounts, the {len(self.advocates):,} labelled advocates"
        finding = (
            f"{compared} {listed([self._habit(name) for name in clear])}."
            if len(clear)
            else f"{compared} show no difference beyond what chance could give."
        )
        colours = np.select([~(table.p_corrected < 0.05), table.effect > 0], [GREY, ORANGE], BLUE).tolist()
        reading = (
            "Right of zero, advocates do it more; 0.8 is a large difference. Lines are 95% "
            "intervals, and grey dots could be chance."
        )
        if not self.accounts.covered.all():
            covered = [self.accounts.covered[group].sum() for group in (self.advocates, self.others)]
            reading += (
                f" Tests on ties use only the {counted(covered[0], 'advocate')} and "
                f"{covered[1]:,} others that the ties table covers."
            )
        figure = intervals(table, "effect", "Difference, in standard deviations", colours)
        return View(finding, figure.add_vline(0, line={"color": GREY, "width": 1}), reading=reading)

    def words(self, display: Display) -> View:
        table = telling_words(self.accounts, self.advocates, self.others)
        table = table[table.word.map(display.words) == table.word].head(10)
        if table.empty:
            raise SeeklibError("No word is clearly more common among the labelled advocates. More labels may show one.")
        traces = [
            go.Bar(x=table[column], orientation="h", name=side, marker_color=colour, hovertemplate="%{x:.0%}")
            for column, (side, _, colour) in zip(("advocates", "others"), self._sides, strict=True)
        ]
        first = table.iloc[0]
        finding = (
            f"{percent(first.advocates)} of the labelled advocates wrote “{first.word}” in some form, against "
            f"{percent(first.others)} of the other accounts."
        )
        reading = (
            "The words that set the two groups apart most, picked from thousands. With few labels, some are chance."
        )
        figure = rows_chart(traces, table.word, "Accounts that used the word", height=400, xaxis={"tickformat": ".0%"})
        return View(finding, figure, reading=reading)

    def tests(self) -> View:
        table = self.table.dropna(subset="effect")
        columns = {
            "Strategy": table.label,
            "Advocates": table.advocates.map("{:.3g}".format),
            "Others": table.others.map("{:.3g}".format),
            "Test": table.test.map({"logistic": "coefficient ", "paired": "paired t "})
            + table.statistic.map("{:.2f}".format).replace("nan", "not defined"),
            "Effect (95% interval)": [
                f"{row.effect:.2f} ({row.low:.2f} to {row.high:.2f})" for row in table.itertuples()
            ],
            "Corrected p": table.p_corrected.map(chance_of, "ignore"),
            "Accounts": [f"{row.n_advocates:,} and {row.n_others:,}" for row in table.itertuples()],
        }
        finding = (
            f"{(table.p_corrected < 0.05).sum()} of {counted(len(table), 'test')} show a "
            "difference that is unlikely to be chance."
        )
        reading = (
            "Table 8 of the paper. Strategies are tested one at a time by logistic "
            "regression. For ties, the two means are an "
            "advocate's ties per possible tie with advocates and with others. P-values are "
            "corrected for the number of tests (Holm)."
        )
        return View(finding, table=pd.DataFrame(columns), reading=reading)

    def distribution(self, name: str) -> View:
        row, values = self.table.loc[name], self.accounts.strategies[name]
        if np.isnan(row.effect):
            raise SeeklibError(f"{LABELS[name]} could not be measured for these accounts.")
        traces = [
            go.Box(
                x=values.iloc[group[:3_000]].dropna(),
                name=side,
                marker_color=colour,
                boxpoints="all",
                jitter=0.6,
                pointpos=0,
                marker_size=4,
                marker_opacity=0.4,
                hoverinfo="x",
            )
            for side, group, colour in reversed(self._sides)
        ]
        means = f"{row.advocates:.2f} against {row.others:.2f} on average."
        finding = f"Labelled advocates {self._habit(name)} than other accounts: {means}"
        if not row.p_corrected < 0.05:
            finding = f"{LABELS[name]}: no clear difference between advocates and others, with {means}"
        reading = (
            f"The effect size is {row.effect:.2f} (95% interval {row.low:.2f} to "
            f"{row.high:.2f}). Each dot is an account."
        )
        return View(finding, chart(traces, UNITS[name], height=240, showlegend=False), reading=reading)

    def targeting(self) -> View:
        (named, popularity), traces, slopes = targets(self.accounts), [], []
        for side, group, colour in self._sides:
            mentions = named[group].sum(axis=0)
            seen = np.flatnonzero((mentions > 0) & (popularity > 0))
            slopes.append(slope(popularity[seen], mentions[seen]))
            if np.isnan(slopes[-1]):
                raise SeeklibError("Too few accounts are mentioned to compare whom the two groups name.")
            x, y, drawn = np.log(popularity[seen]), np.log(mentions[seen]), seen[:: 1 + len(seen) // 800]
            marker, ends = {"color": colour, "opacity": 0.35, "size": 5}, np.array([x.min(), x.max()])
            traces.append(
                go.Scatter(
                    x=popularity[drawn],
                    y=mentions[drawn],
                    mode="markers",
                    marker=marker,
                    showlegend=False,
                    hoverinfo="x+y",
                )
            )
            traces.append(
                go.Scatter(
                    x=np.exp(ends),
                    y=np.exp(y.mean() + slopes[-1] * (ends - x.mean())),
                    mode="lines",
                    line_color=colour,
                    name=side,
                )
            )
        times = [f"{10**value:.1f}" for value in slopes]
        finding = (
            f"An account ten times as popular is named {times[0]} times as often by advocates, "
            f"and {times[1]} times as often by others."
        )
        reading = (
            f"Figure 9 of the paper; the slopes are {slopes[0]:.2f} and {slopes[1]:.2f}. Popularity is "
            "followers or, where unknown, how many accounts name it."
        )
        return View(
            finding,
            chart(traces, "Popularity of the named account", "Times named", xaxis=LOG, yaxis=LOG),
            reading=reading,
        )

    def _histogram(self, values: Array, edges: list[float], labels: list[str], x: str) -> go.Figure:
        traces = [
            go.Bar(
                x=labels,
                y=np.histogram(values[group], edges)[0] / len(group),
                name=side,
                marker_color=colour,
                hovertemplate="%{y:.0%}",
            )
            for side, group, colour in self._sides
        ]
        return chart(traces, x, "Share of the group", xaxis={"type": "category"}, yaxis={"tickformat": ".0%"})

    def reposting(self) -> View:
        shares = self.accounts.activity.repost_share.to_numpy()
        if shares.mean() < 0.005:
            raise SeeklibError("The posts include next to no reposts. The column repost_of or kind would mark them.")
        finding = (
            f"Reposts are {percent(shares[self.advocates].mean())} of the average advocate's posts, and "
            f"{percent(shares[self.others].mean())} of other accounts'."
        )
        labels = ["under 5%", "5–15%", "15–30%", "30–50%", "50% or more"]
        return View(
            finding,
            self._histogram(shares, [0, 0.05, 0.15, 0.3, 0.5, 1], labels, "Reposts among the account's posts"),
            reading="Each pair of bars shows how many of each group repost that much (Figure 10 of Ranganath, 2017).",
        )

    def reposted(self) -> View:
        times = self.accounts.activity.times_reposted.to_numpy()
        if not times.any():
            raise SeeklibError("No account here was reposted by another. The column repost_of would show that.")
        times = np.where(self.accounts.strategies.authority.notna(), times, -1)
        shares = [
            (times[group] > 0).sum() / max((times[group] >= 0).sum(), 1) for group in (self.advocates, self.others)
        ]
        finding = (
            f"{percent(shares[0])} of advocates were reposted at least once, against "
            f"{percent(shares[1])} of other accounts."
        )
        figure = self._histogram(
            times, [0, 1, 2, 5, 20, np.inf], ["never", "once", "2–4", "5–19", "20 or more"], "Times reposted"
        )
        return View(finding, figure, reading="Figure 10 of the paper. Accounts whose ties are unknown are left out.")


def ties_of(finder: AdvocateFinder) -> Matrix:
    return finder.accounts.slices["follows"] + finder.accounts.slices["interactions"].sign()


def tie_map(finder: AdvocateFinder, display: Display, most: int = 250) -> View:
    import networkx as nx

    accounts, ties = finder.accounts, ties_of(finder)
    degrees = ties.sum(axis=0) + ties.sum(axis=1)
    if accounts.covered[finder.known[0][finder.known[1]]].sum() >= 5:
        degrees *= accounts.covered  # the others would look isolated, when their ties are only unknown
    if not degrees.any():
        raise SeeklibError(
            "These accounts have no ties to each other. Replies, mentions, reposts or a ties table would give some."
        )
    labelled = finder.labels.reindex(accounts.ids).astype("boolean")
    is_advocate = labelled.fillna(False).to_numpy(bool)
    resembles = (labelled.isna() & (finder.scores >= 0.5)).to_numpy() & (not finder.is_lead)
    marked = best(
        degrees * (is_advocate | resembles), min(most // 2, ((is_advocate | resembles) & (degrees > 0)).sum())
    )
    shown = best(degrees + degrees.max() * np.isin(np.arange(len(degrees)), marked), min(most, (degrees > 0).sum()))
    within = ties[shown][:, shown]
    shown = shown[(within.sum(axis=0) + within.sum(axis=1)) > 0]
    within = ties[shown][:, shown]
    places = np.array(list(nx.spring_layout(nx.from_scipy_sparse_array(within + within.T), seed=0, k=0.35).values()))
    names = np.array(safe(display.of(accounts.people[shown])), object)
    kinds = (
        ("Other accounts", ~(is_advocate | resembles), BLUE, "circle"),
        ("Resemble advocates", resembles, ORANGE, "diamond-open"),
        ("Labelled advocates", is_advocate, ORANGE, "diamond"),
    )
    nodes = [
        go.Scatter(
            x=places[rows, 0],
            y=places[rows, 1],
            mode="markers",
            name=name,
            hovertext=names[rows],
            hoverinfo="text",
            marker={"color": colour, "symbol": symbol, "size": 9},
        )
        for name, chosen, colour, symbol in kinds
        if (rows := chosen[shown]).any()
    ]
    tied, known = degrees > 0, np.flatnonzero(accounts.covered & (degrees > 0))
    finding = f"{tied.sum():,} of the {len(tied):,} accounts have a known tie to another."
    if (own := ties[known[is_advocate[known]]][:, known]).nnz and own.shape[0] > 1:
        inward, size = is_advocate[known][own.indices].mean(), is_advocate[known].mean()
        finding = (
            f"Labelled advocates are {percent(size)} of the {len(known):,} accounts with known ties, and "
            f"{percent(inward)} of their ties go to each other."
        )
    reading = (
        f"The {len(shown):,} best-connected advocates and other accounts. Those with ties "
        "to each other lie close together."
    )
    return View(finding, network(places, within, nodes, height=480), reading=reading)
