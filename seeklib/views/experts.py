"""Who is expert in what, who is promising, and where experts are lacking."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from seeklib.base.errors import SeeklibError
from seeklib.base.phrases import counted, day, listed, percent
from seeklib.numerics.arrays import Array
from seeklib.routing.experts.directory import REGULAR_ANSWERS, ExpertDirectory
from seeklib.routing.experts.model import COLD, Experts
from seeklib.views import BLUE, GREY, LOG, ORANGE, View, bars, chart
from seeklib.views.display import Display


class Expertise:
    """The tables of `ExpertDirectory`, in words and charts. People, also in `excluded`, are numbers of the history."""

    def __init__(self, ranker: Experts, display: Display) -> None:
        self.ranker = ranker
        self.display = display
        self.tables = ExpertDirectory(ranker)
        self.names = [display.words(name) for name in ranker.topic_names]
        self.question_topics = ranker.question_topics
        self.sizes = self.tables.topics().questions
        self.topics = self.sizes.index.tolist()
        """Those that have questions, largest first."""
        self._people = ranker.history.people
        self._has_votes = bool(ranker.answers.score.any())

    def _ids(self, people: Array) -> pd.Series:
        return self._people.ids[self._people.ids.index.isin(people)]

    def leaders(self, topic: int, excluded: Array) -> Array:
        """The people of `on_topic`."""
        return self._people.numbers(self.tables.leaders(topic, self._ids(excluded)).person_id)

    def promising(self, topic: int, excluded: Array) -> Array:
        """The people of `newcomers`."""
        return self._people.numbers(self.tables.newcomers(topic, self._ids(excluded)).person_id)

    def posts_of(self, person: int, topic: int) -> Array:
        """Their best answers on the topic or, with none, their latest posts."""
        return self.tables.best_posts(person, topic)

    def on_topic(self, topic: int, excluded: Array) -> View:
        """The topic's strongest answerers."""
        leaders = self.tables.leaders(topic, self._ids(excluded))
        if leaders.empty:
            return View(f"Nobody stands out on “{self.names[topic]}”.")
        columns = {
            "Person": self.display.names(leaders.person_id),
            "Expertise": leaders.expertise,
            "Answers on it": leaders.answers,
            "Votes": leaders.votes.astype(int) if self._has_votes else None,
            "Accepted": leaders.accepted.astype(int) if self.ranker.answers.accepted.any() else None,
            "Last answered on it": leaders.last_answered.dt.strftime("%b %Y"),
        }
        first = leaders.iloc[0]
        finding = (
            f"{columns['Person'][0]} leads on “{self.names[topic]}”, with {counted(first.answers, 'answer')} on it, "
            f"most recently in {first.last_answered:%B %Y}."
        )
        reading = (
            "Expertise is the quality that the model expects of the person's next answer on this topic; few answers "
            f"keep it near 0. It ignores who is still around: the data ends on {day(self.ranker.history.corpus.now)}."
        )
        return View(finding, table=pd.DataFrame(columns).dropna(axis=1, how="all"), reading=reading)

    def directory(self, excluded: Array) -> View:
        """Every topic, with its size and its three strongest answerers."""
        columns = {
            "Topic": [self.names[topic] for topic in self.topics],
            "Questions": self.sizes.to_numpy(),
            "Strongest answerers": [", ".join(self.display.of(self.leaders(one, excluded)[:3])) for one in self.topics],
        }
        finding = (
            f"The largest of {counted(len(self.topics), 'topic')} is “{self.names[self.topics[0]]}”, with "
            f"{percent(self.sizes.max() / self.sizes.sum())} of the questions."
        )
        reading = (
            "Topics are found from the questions and named by their most telling words. People are "
            "ranked by the quality and number of their answers."
        )
        return View(finding, table=pd.DataFrame(columns), reading=reading)

    def newcomers(self, topic: int, excluded: Array) -> View:
        """Recent arrivals who have written on the topic."""
        newcomers = self.tables.newcomers(topic, self._ids(excluded))
        since = day(self.tables.recent_since)
        if newcomers.empty:
            return View(f"Nobody who has arrived since {since} stands out on “{self.names[topic]}”.")
        columns = {
            "Person": self.display.names(newcomers.person_id),
            "Expertise": newcomers.expertise,
            "Answers so far": newcomers.answers,
            "First posted": newcomers.first_posted.dt.strftime("%b %Y"),
            "Vouched for by": [listed(self.display.names(ids)) or None for ids in newcomers.vouched_by],
        }
        finding = (
            f"Of the newcomers who wrote on “{self.names[topic]}”, the model rates {columns['Person'][0]} highest."
        )
        reading = (
            f"People who first posted since {since}, have asked or answered on this topic, and have at most {COLD} "
            "answers. Those who vouch share the person's topics and answer well on this one."
        )
        return View(finding, table=pd.DataFrame(columns).dropna(axis=1, how="all"), reading=reading)

    def shortage(self) -> View:
        """Topics by recent questions for each regular answerer."""
        shortage = self.tables.shortage()
        names = [self.names[topic] for topic in shortage.index]
        worst = shortage.iloc[0]
        who = counted(worst.regulars, "regular answerer") if worst.regulars else "no regular answerer"
        since = day(self.tables.recent_since)
        finding = (
            f"Experts are most stretched on the topic “{names[0]}”: {counted(worst.questions, 'question')} since "
            f"{since} and {who}, with {percent(worst.unanswered_share)} of those questions unanswered."
        )
        colours = [ORANGE, *[BLUE] * (len(names) - 1)]
        burden = shortage.questions_per_regular.set_axis(names)
        reading = (
            f"A regular gave {REGULAR_ANSWERS} or more answers on the topic since {since}; a topic with none counts "
            "as having half of one."
        )
        return View(
            finding, bars(burden, "Recent questions for each regular answerer", colours, ".1f"), reading=reading
        )

    def long_tail(self) -> View:
        """How many people have given each number of answers."""
        people = self.tables.long_tail()
        sizes = people.answers.value_counts().sort_index()
        colours = np.where(sizes.index <= COLD, ORANGE, BLUE).tolist()
        trace = go.Scatter(x=sizes.index, y=sizes, mode="markers", marker_color=colours)
        share = people.answers[people.occasional].sum() / people.answers.sum()
        finding = (
            f"{percent(people.occasional.mean())} of those who answer have done so at most {COLD} times; "
            f"together they gave {percent(share)} of the answers."
        )
        return View(finding, chart([trace], "Answers given", "People", xaxis=LOG, yaxis=LOG))

    def tail_quality(self) -> View:
        """How well people answer, against how often."""
        if self.ranker.answers.quality.nunique() < 2:
            raise SeeklibError(
                "The quality of answers cannot be compared. The column score or accepted would switch this on."
            )
        people = self.tables.long_tail()
        if self._has_votes:
            axis = "Votes for an answer"
            people["quality"] = people.mean_votes.astype(float)
        else:
            axis = "Share of answers accepted"
            people["quality"] = people.accepted_share.astype(float)
        people = people.dropna(subset="quality")
        occasional = people.quality[people.occasional]
        regular = people.quality[~people.occasional]
        if regular.empty:
            finding = f"Nobody has answered more than {COLD} times, so there are no regulars to compare with."
        else:
            finding = (
                f"{(occasional > regular.median()).sum():,} of {counted(len(occasional), 'occasional answerer')} did "
                "better on average than the median regular. With so few answers each, luck plays a large part."
            )
        drawn = people.sample(min(len(people), 2_000), random_state=0)
        marker = {"color": np.where(drawn.occasional, ORANGE, GREY).tolist(), "opacity": 0.5}
        trace = go.Scatter(x=drawn.answers, y=drawn.quality, mode="markers", marker=marker)
        return View(finding, chart([trace], "Answers given", axis, xaxis=LOG))
