"""Who is expert in what, who is new and promising, and where experts are lacking."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from seeklib.base.errors import SeeklibError
from seeklib.numerics.arrays import DAY, Array, best
from seeklib.routing.experts.model import COLD, Experts

REGULAR_ANSWERS = 3


class ExpertDirectory:
    """Tables from a fitted `Experts` model. A topic is a number, as in the index of `topics`.

    A question belongs to its main topic, and a person's replies to one question count as one answer.

    >>> from seeklib import Corpus
    >>> posts = pd.DataFrame({
    ...     "post_id": ["q1", "a1", "q2", "a2"],
    ...     "author_id": ["ann", "bob", "cy", "bob"],
    ...     "created_at": ["2024-05-01", "2024-05-02", "2024-05-03", "2024-05-04"],
    ...     "text": ["Slugs?", "Copper.", "More slugs?", "Beer."],
    ...     "reply_to": [None, "q1", None, "q2"],
    ... })
    >>> directory = ExpertDirectory(Experts(k=1).fit(Corpus(posts)))
    >>> directory.leaders(0)[["person_id", "answers"]].to_numpy().tolist()
    [['bob', 2]]
    """

    def __init__(self, ranker: Experts) -> None:
        if ranker.answers.empty:
            raise SeeklibError("No question has an answer, so there are no experts to find.")
        self.ranker = ranker
        self.history = history = ranker.history
        self._topic_of = pd.Series(ranker.question_topics, ranker.rows)
        self._answers = ranker.answers.assign(topic=ranker.answers.question.map(self._topic_of))
        self._answer_counts = np.bincount(self._answers.person, minlength=len(ranker.model.people))
        last_fifth = history.times[ranker.rows[len(ranker.rows) * 4 // 5]]
        self._since = max(min(last_fifth, ranker.until - 90 * DAY), history.times[0])

    @property
    def recent_since(self) -> pd.Timestamp:
        """What "recent" means here: the last fifth of the questions, or the last 90 days if that is longer."""
        return pd.Timestamp(self._since, unit="s", tz="UTC")

    def topics(self) -> pd.DataFrame:
        """The `name` and number of `questions` of each topic that has any, largest first."""
        sizes = self._topic_of.value_counts().rename_axis("topic")
        return pd.DataFrame({"name": [self.ranker.topic_names[topic] for topic in sizes.index], "questions": sizes})

    def leaders(self, topic: int, exclude: Iterable[str] = (), top: int = 10) -> pd.DataFrame:
        """The strongest of those who have answered on `topic`.

        Columns: `person_id`, `name`, `expertise`, and on this topic `answers`, `votes` (of their best reply to each
        question), `accepted` and `last_answered`.
        """
        by_person = self._answers[self._answers.topic == topic].groupby("person")
        records = by_person.agg(answers=("post", "size"), votes=("score", "sum"), accepted=("accepted", "sum"))
        records["last_answered"] = pd.to_datetime(by_person.time.max(), unit="s", utc=True)
        return self._strongest(topic, records.index.to_numpy(), exclude, top).join(records).reset_index(drop=True)

    def newcomers(self, topic: int, exclude: Iterable[str] = (), top: int = 10) -> pd.DataFrame:
        """The strongest of those who first posted recently, have asked or answered on `topic`, and have few answers.

        Columns: `person_id`, `name`, `expertise`, `answers` on any topic, `first_posted`, and `vouched_by`: the ids of
        people who share their topics and answer well on this one.
        """
        history = self.history
        askers = history.authors[self._topic_of.index[self._topic_of == topic]]
        people = np.union1d(askers[askers >= 0], self._answers.person[self._answers.topic == topic])
        is_new = (history.posted.first(people) >= self._since) & (self._answer_counts[people] <= COLD)
        table = self._strongest(topic, people[is_new], exclude, top)
        people = table.index.to_numpy()
        only_this_topic = np.eye(self.ranker.k)[topic]
        return table.assign(
            answers=self._answer_counts[people],
            first_posted=pd.to_datetime(history.posted.first(people), unit="s", utc=True),
            vouched_by=[list(history.people.ids.array[self.ranker.vouchers(one, only_this_topic)]) for one in people],
        ).reset_index(drop=True)

    def _strongest(self, topic: int, among: Array, exclude: Iterable[str], top: int) -> pd.DataFrame:
        if not 0 <= topic < self.ranker.k:
            raise SeeklibError(f"There is no topic {topic}. They are numbered from 0 to {self.ranker.k - 1}.")
        everyone = self.history.people
        barred = np.append(everyone.numbers(pd.Series(list(exclude), dtype="str")), everyone.bots)
        expertise = self.ranker.model.people[:, topic]
        people = np.setdiff1d(among[expertise[among] > 0], barred)
        people = people[best(expertise[people], top)]
        return self._named(people).assign(expertise=expertise[people])

    def _named(self, people: Array) -> pd.DataFrame:
        everyone = self.history.people
        return pd.DataFrame({"person_id": everyone.ids[people], "name": everyone.names[people]}, people)

    def shortage(self) -> pd.DataFrame:
        """A row for each topic with recent questions, the most stretched first.

        Columns: `name`, recent `questions`, `unanswered_share` (with no reply from anyone but the asker), `regulars`
        (who gave `REGULAR_ANSWERS` recent answers on it) and `questions_per_regular`.
        """
        replies = self.history.replies
        replied = replies.question[~replies.by_asker & (replies.time < self.ranker.until)]
        recent = self._topic_of[self.history.times[self._topic_of.index] >= self._since]
        unanswered = pd.Series(~recent.index.isin(replied), recent.index).groupby(recent.rename("topic"))
        table = pd.DataFrame({"questions": unanswered.size(), "unanswered_share": unanswered.mean()})
        records = self._answers[self._answers.time >= self._since].groupby(["topic", "person"]).size()
        table["regulars"] = (records >= REGULAR_ANSWERS).groupby("topic").sum().reindex(table.index, fill_value=0)
        # A topic with no regular at all counts as having half of one, so that its size still matters.
        table["questions_per_regular"] = table.questions / table.regulars.clip(lower=0.5)
        table.insert(0, "name", self.topics()["name"])
        return table.sort_values("questions_per_regular", ascending=False, kind="stable")

    def long_tail(self) -> pd.DataFrame:
        """Everyone who has answered, busiest first.

        Columns: `person_id`, `name`, `answers`, `mean_votes`, `accepted_share`, and whether they are `occasional`.
        """
        records = self._answers.groupby("person").agg(
            answers=("post", "size"), mean_votes=("score", "mean"), accepted_share=("accepted", "mean")
        )
        table = self._named(records.index.to_numpy()).join(records).assign(occasional=records.answers <= COLD)
        return table.sort_values("answers", ascending=False, kind="stable", ignore_index=True)

    def best_posts(self, person: int, topic: int) -> Array:
        """For a number in `history.people`: rows of their best answers on `topic` or, with none, their latest posts."""
        answers = self._answers[(self._answers.person == person) & (self._answers.topic == topic)]
        if answers.empty:
            return self.history.posted.before(person, self.ranker.until, 20)[::-1]
        return answers.sort_values(["quality", "time"], ascending=False).post.to_numpy()
