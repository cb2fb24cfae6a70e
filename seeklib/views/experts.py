"""Who is expert in what, who is promising, and where experts are lacking."""

from functools import cached_property

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from seeklib.base.errors import SeeklibError
from seeklib.base.phrases import counted, listed, percent
from seeklib.numerics.arrays import DAY, Array, best
from seeklib.routing.experts.model import COLD, Experts
from seeklib.views import BLUE, GREY, LOG, ORANGE, View, bars, chart
from seeklib.views.display import Display
from seeklib.views.overview import NO_ANSWERS

EXPERT_ANSWERS = 3


class Expertise:
    def __init__(self, ranker: Experts, display: Display) -> None:
        if ranker.answers.empty:
            raise SeeklibError(NO_ANSWERS)
        self.ranker, self.display, self.history = ranker, display, ranker.history
        self.names = [display.words(name) for name in ranker.topic_names]
        self.question_topics = ranker.model.mixes.argmax(axis=1)
        self.answers = ranker.answers.assign(
            topic=self.question_topics[ranker.rows.searchsorted(ranker.answers.question)]
        )
        self.answer_counts = np.bincount(self.answers.person, minlength=len(ranker.model.people))
        self.sizes = pd.Series(self.question_topics).value_counts()
        self.topics = self.sizes.index.tolist()
        """Those that have questions, largest first."""

    def _strength(self, topic: int, among: Array, excluded: Array) -> tuple[Array, Array]:
        people = np.setdiff1d(among, np.append(excluded, self.history.people.bots))
        strength = self.ranker.model.people[people, topic]
        order = best(strength, 10)
        return people[order[strength[order] > 0]], strength[order[strength[order] > 0]]

    def leaders(self, topic: int, excluded: Array) -> Array:
        return self._strength(topic, self.answers.person[self.answers.topic == topic].unique(), excluded)[0]

    def posts_of(self, person: int, topic: int) -> Array:
        """Their best answers on the topic or, with none, their latest posts."""
        answers = self.answers[(self.answers.person == person) & (self.answers.topic == topic)]
        ranked = answers.sort_values(["quality", "time"], ascending=False).post.to_numpy()
        return ranked if len(ranked) else self.history.posted.before(person, self.history.now, 20)[::-1]

    def on_topic(self, topic: int, excluded: Array) -> View:
        people, answers = self.leaders(topic, excluded), self.answers[self.answers.topic == topic]
        if not len(people):
            return View(f"Nobody has answered on “{self.names[topic]}”.")
        records = (
            answers.groupby("person")
            .agg(count=("post", "size"), votes=("score", "sum"), accepted=("accepted", "sum"), last=("time", "max"))
            .loc[people]
        )
        columns = {
            "Person": self.display.of(people),
            "Expertise": self.ranker.model.people[people, topic],
            "Answers on it": records["count"].to_numpy(),
            "Votes": records.votes.to_numpy(int) if self.answers.score.any() else None,
            "Accepted": records.accepted.to_numpy(int) if self.answers.accepted.any() else None,
            "Last answered": pd.to_datetime(records["last"], unit="s").dt.strftime("%b %Y").to_numpy(),
        }
        finding = (
            f"{columns['Person'][0]} leads on “{self.names[topic]}”, with "
            f"{counted(records['count'].iloc[0], 'answer')} on it."
        )
        reading = (
            "Expertise is the quality that the model expects of the person's next answer on "
            "this topic; few answers keep it near 0."
        )
        return View(finding, table=pd.DataFrame(columns).dropna(axis=1, how="all"), reading=reading)

    def directory(self, excluded: Array) -> View:
        rows = [
            (self.names[topic], self.sizes[topic], ", ".join(self.display.of(self.leaders(topic, excluded)[:3])))
            for topic in self.topics
        ]
        finding = (
            f"The largest of {counted(len(rows), 'topic')} is “{rows[0][0]}”, with "
            f"{percent(rows[0][1] / len(self.question_topics))} of the questions."
        )
        reading = (
            "Topics are found from the questions and named by their most telling words. People are "
            "ranked by the quality and number of their answers."
        )
        return View(
            finding, table=pd.DataFrame(rows, columns=["Topic", "Questions", "Strongest answerers"]), reading=reading
        )

    @cached_property
    def _recent(self) -> float:
        """The start of the last fifth of the questions, or of the last 90 days if that is longer."""
        return min(self.history.times[self.ranker.rows[len(self.ranker.rows) * 4 // 5]], self.history.now - 90 * DAY)

    def promising(self, topic: int, excluded: Array) -> Array:
        cold = np.flatnonzero(self.answer_counts <= COLD)
        return self._strength(
            topic, cold[self.history.posted.idle(cold, self.history.now) < self.history.now - self._recent], excluded
        )[0]

    def newcomers(self, topic: int, excluded: Array) -> View:
        if not len(people := self.promising(topic, excluded)):
            return View(f"No recently active newcomer stands out on “{self.names[topic]}”.")
        mix = np.eye(len(self.names))[topic]
        columns = {
            "Person": self.display.of(people),
            "Expertise": self.ranker.model.people[people, topic],
            "Answers so far": self.answer_counts[people],
            "Vouched for by": [listed(self.display.of(self.ranker.vouchers(person, mix))) or None for person in people],
        }
        reading = (
            f"Recently active people with at most {COLD} answers. Those who vouch share the "
            "person's topics and answer well on this one."
        )
        finding = f"{columns['Person'][0]} is the most promising newcomer on “{self.names[topic]}”."
        return View(finding, table=pd.DataFrame(columns).dropna(axis=1, how="all"), reading=reading)

    def shortage(self) -> View:
        recent = self.history.times[self.ranker.rows] >= self._recent
        asked = pd.Series(self.question_topics[recent]).value_counts()
        records = self.answers[self.answers.time >= self._recent].groupby(["topic", "person"]).size()
        regulars = (records >= EXPERT_ANSWERS).groupby("topic").sum().reindex(asked.index, fill_value=0)
        unanswered = (
            pd.Series(~np.isin(self.ranker.rows[recent], self.answers.question))
            .groupby(self.question_topics[recent])
            .mean()
        )
        # A topic with no regular at all counts as having half of one, so that its size still matters.
        burden = (asked / regulars.clip(lower=0.5)).sort_values(ascending=False, kind="stable")
        worst, since = burden.index[0], f"{pd.Timestamp(self._recent, unit='s'):%B %Y}"
        who = counted(regulars[worst], "regular answerer") if regulars[worst] else "no regular answerer"
        finding = (
            f"Experts are most stretched on the topic “{self.names[worst]}”: "
            f"{counted(asked[worst], 'recent question')} and {who}, "
            f"with {percent(unanswered[worst])} of those questions unanswered."
        )
        colours = [ORANGE, *[BLUE] * (len(burden) - 1)]
        figure = bars(
            burden.set_axis([self.names[topic] for topic in burden.index]),
            "Recent questions for each regular answerer",
            colours,
            ".1f",
        )
        reading = (
            f"Recent means since {since}. A regular gave {EXPERT_ANSWERS} or more answers on the topic in that "
            "time; a topic with none counts as having half of one."
        )
        return View(finding, figure, reading=reading)

    def long_tail(self) -> View:
        counts = self.answer_counts[self.answer_counts > 0]
        sizes = pd.Series(counts).value_counts().sort_index()
        trace = go.Scatter(
            x=sizes.index, y=sizes, mode="markers", marker_color=np.where(sizes.index <= COLD, ORANGE, BLUE).tolist()
        )
        share = counts[counts <= COLD].sum() / counts.sum()
        finding = (
            f"{percent((counts <= COLD).mean())} of those who answer have done so at most {COLD} times; "
            f"together they gave {percent(share)} of the answers."
        )
        return View(
            finding,
            chart([trace], "Answers given", "People", xaxis=LOG, yaxis=LOG),
        )

    def tail_quality(self) -> View:
        if self.answers.quality.nunique() < 2:
            raise SeeklibError(
                "The quality of answers cannot be compared. The column score or accepted would switch this on."
            )
        votes = bool(self.answers.score.any())
        what, column = ("Votes for an answer", "score") if votes else ("Share of answers accepted", "accepted")
        people = self.answers.groupby("person")[column].agg(["size", "mean"]).astype(float).dropna()
        cold, drawn = people["size"] <= COLD, people.sample(min(len(people), 2_000), random_state=0)
        marker = {"color": np.where(drawn["size"] <= COLD, ORANGE, GREY).tolist(), "opacity": 0.5}
        usual = people["mean"][~cold].median() if (~cold).any() else people["mean"].median()
        finding = (
            f"{counted((people['mean'][cold] > usual).sum(), 'occasional answerer')} did "
            "better on average than the typical regular."
        )
        trace = go.Scatter(x=drawn["size"], y=drawn["mean"], mode="markers", marker=marker)
        return View(finding, chart([trace], "Answers given", what, xaxis=LOG))
