"""Who is expert in what, who is promising, and where experts are lacking."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from seeklib.base.errors import SeeklibError
from seeklib.base.phrases import counted, day, percent
from seeklib.community.search import Search
from seeklib.evaluation.experts import LISTED, PERIODS, RECENT_DAYS
from seeklib.evaluation.statistics import LEVEL
from seeklib.numerics.arrays import Array
from seeklib.routing.experts.directory import REGULAR_ANSWERS, ExpertDirectory
from seeklib.routing.experts.finder import Subject
from seeklib.routing.experts.model import COLD, Experts
from seeklib.routing.ranker import Ranker
from seeklib.text.naming import GivenName, given_names
from seeklib.views import BLUE, GREY, LOG, ORANGE, View, bars, chart, intervals
from seeklib.views.display import Display
from seeklib.views.routing import POSTS_LINKED
from seeklib.views.traced import Target, Traced, these

_WHO = "Of those who posted in the data's last year, these have most good answers on it, recent ones counting more."
_PLACES = ("Ask first", "Second", "Third")


class Expertise:
    """The tables of `ExpertDirectory`, in words and charts. People, also in `excluded`, are numbers of the history.

    The analyst's `given` names know a topic by its `marks`: its chief words.
    """

    def __init__(
        self, ranker: Experts, display: Display, by: Ranker | None = None, given: Sequence[GivenName] = ()
    ) -> None:
        self.ranker = ranker
        self.display = display
        self.tables = ExpertDirectory(ranker, by)
        self.finder = self.tables.finder
        self.marks = self.tables.chief_words()
        renamed = given_names(self.marks, () if display.hidden else given)  # a given name may hold a real one
        self.names = [new or display.words(name) for new, name in zip(renamed, ranker.topic_names, strict=True)]
        self.question_topics = ranker.question_topics
        self.sizes = self.tables.topics().questions
        self.topics = self.sizes.index.tolist()
        """Those that have questions, largest first."""
        self._has_votes = bool(ranker.answers.score.any())

    def _ids(self, people: Array) -> pd.Series:
        ids = self.ranker.history.people.ids
        return ids[ids.index.isin(people)]

    def _posts(self, rows: list[int] | Array) -> Search | None:
        return these(self.ranker.history.corpus, rows[:POSTS_LINKED])

    def subject(self, chosen: int | str) -> tuple[Subject, str]:
        """A topic by its number, or any words; and what to call it."""
        if isinstance(chosen, str):
            return self.finder.subject(chosen), self.display.quote(chosen, 80)
        return self.tables.subject(chosen), self.names[chosen]

    def experts(self, subject: Subject, title: str, excluded: Array) -> Traced:
        """Those who answer the subject well and are still around."""
        listed = self.finder.experts(subject, self._ids(excluded))
        if listed.empty:
            return Traced(f"Nobody who has posted in the data's last year gave a good answer on “{title}”.")
        first = listed.iloc[0]
        standing = f"leads on “{title}”"
        if first.good_answers < listed.good_answers.max():
            standing = "has GRLM's best score" if self.finder.ranker is self.ranker else "is likeliest to answer now"
            standing = f"{standing}, of the experts on “{title}”"
        finding = (
            f"{self.display.names([first.person_id])[0]} {standing}, with "
            f"{counted(first.good_answers, 'good answer')} on it, and last posted on {day(first.last_posted)}."
        )
        if self.finder.answers.good.all():
            good = "The data does not tell good answers from others, so all count as good."
        else:
            good = "A good answer was accepted, upvoted or thanked by the asker."
        if self.finder.ranker is self.ranker:
            order = "They stand in the order of GRLM's score: the quality that it expects of the person's answer."
        else:
            order = "They stand in Route's order for these words: by who is likeliest to answer now."
        reading = f"{_WHO} {order} {good}"
        return self._people(finding, subject, listed, "Last posted", listed.last_posted, reading)

    def newcomers(self, subject: Subject, title: str, excluded: Array) -> Traced:
        """Recent arrivals who have written on the subject."""
        listed = self.finder.newcomers(subject, self._ids(excluded))
        since = day(self.finder.new_since)
        if listed.empty:
            return Traced(f"Nobody who has arrived since {since} has written on “{title}”.")
        first = listed.iloc[0]
        record = f"with {counted(first.answers, 'answer')} on it" if first.answers else "though only by asking so far"
        finding = f"Of the newcomers who wrote on it, {self.display.names([first.person_id])[0]} ranks first, {record}."
        reading = f"People who first posted since {since} and have asked or answered on it, ranked in the same way."
        return self._people(finding, subject, listed, "First posted", listed.first_posted, reading)

    def _people(
        self, finding: str, subject: Subject, listed: pd.DataFrame, when: str, dates: pd.Series, reading: str
    ) -> Traced:
        written = self.finder.writings(subject)
        table = pd.DataFrame({"Person": self.display.names(listed.person_id)}, listed.index)
        links: dict[str, list[Target]] = {"Person": list(listed.person_id)}
        kinds = {"Good answers": written.good, "Answers": written.is_answer, "Questions": ~written.is_answer}
        for heading, is_of_kind in kinds.items():
            rows = [written.post[is_of_kind & (written.person == person)].to_numpy() for person in listed.index]
            table[heading] = list(map(len, rows))
            links[heading] = list(map(self._posts, rows))
        table[when] = dates.map(day)
        if self.finder.ranker is self.ranker:
            table["Score"] = listed.score.map("{:.2f}".format)
        return Traced(finding, table=table, reading=reading, links=links)

    def _leaders(self, excluded: Array) -> list[list[str]]:
        return [list(self.tables.leaders(topic, self._ids(excluded), len(_PLACES)).person_id) for topic in self.topics]

    def linked_directory(self, excluded: Array) -> Traced:
        """Every topic, with its size, a typical question and its three strongest answerers."""
        typical = self.tables.topics().row
        texts = self.ranker.history.posts.text.array
        columns = {"A typical question": [self.display.quote(texts[row], 90) if row >= 0 else "" for row in typical]}
        links: dict[str, list[Target]] = {
            "Questions": [self._posts(self.tables.subject(topic).questions[::-1]) for topic in self.topics],
            "A typical question": [self._posts([row]) if row >= 0 else None for row in typical],
        }
        leaders = self._leaders(excluded)
        for place, heading in enumerate(_PLACES):
            links[heading] = [ids[place] if place < len(ids) else None for ids in leaders]
            columns[heading] = [self.display.names([ids[place]])[0] if place < len(ids) else "" for ids in leaders]
        table = pd.DataFrame({"Topic": [self.names[topic] for topic in self.topics], "Questions": list(self.sizes)})
        finding = (
            f"The largest of {counted(len(self.topics), 'topic')} is “{self.names[self.topics[0]]}”, with "
            f"{percent(self.sizes.max() / self.sizes.sum())} of the questions."
        )
        reading = (
            "Topics are found from the questions and named by their most telling words. Those named are among the ten "
            "with most good answers on the topic lately, and posted in the data's last year."
        )
        return Traced(finding, table=table.assign(**columns), reading=reading, links=links)

    def shortage(self) -> View:
        """Topics by recent questions for each regular answerer."""
        shortage = self.tables.shortage()
        names = [self.names[topic] for topic in shortage.index]
        worst = shortage.iloc[0]
        who = counted(worst.regulars, "regular answerer") if worst.regulars else "no regular answerer"
        since = day(self.tables.recent_since)
        finding = (
            f"“{names[0]}” has the most questions for each regular answerer: {counted(worst.questions, 'question')} "
            f"since {since} and {who}, with {percent(worst.unanswered_share)} of those questions unanswered."
        )
        if len(shortage) > 2:
            ratios = shortage.questions_per_regular
            finding += f" That is {ratios.iloc[0]:.1f} each, against {ratios.median():.1f} in a typical topic."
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


def back_test(table: pd.DataFrame) -> View:
    """The result of `evaluation.experts.back_test`: our lists against plain recent counts."""
    shown = table[table.metric == "delivered"]
    sentences = []
    for kind, rows in shown.set_index("method").groupby("list"):
        ours = rows.loc["blend"]
        counts = rows.loc["recent-counts"]
        verdict = "no clear difference"
        if counts.p_corrected < LEVEL:
            verdict = "ours did better" if counts.gain > 0 else "the counts did better"
        sentences.append(
            f"Of the {kind} that we listed, {percent(ours.value)} gave a good answer on the topic in the next period, "
            f"against {percent(counts.value)} by recent counts: {verdict}."
        )
    colours = np.where(shown.method == "blend", ORANGE, BLUE).tolist()
    labelled = shown.assign(label=shown["list"].str.capitalize() + ": " + shown.label)
    axis = {"tickformat": ".0%", "rangemode": "tozero"}
    reading = (
        f"At the start of each of {PERIODS} periods in the latest fifth of the questions, each method listed {LISTED} "
        f"people for every topic. Recent counts are answers on the topic in the {RECENT_DAYS} days before. A good "
        "answer was accepted, upvoted or thanked. Lines are 95% intervals."
    )
    figure = intervals(labelled, "value", "Share who gave a good answer on the topic", colours, xaxis=axis)
    return View(" ".join(sentences), figure, reading=reading)
