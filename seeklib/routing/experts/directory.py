"""The community's topics, who leads on each, and where experts are lacking."""

from collections.abc import Iterable

import pandas as pd

from seeklib.base.errors import SeeklibError
from seeklib.numerics.arrays import DAY, Array, best
from seeklib.routing.experts.finder import ExpertFinder, Subject
from seeklib.routing.experts.model import COLD, Experts
from seeklib.routing.ranker import Ranker

REGULAR_ANSWERS = 3


class ExpertDirectory:
    """Tables from a fitted `Experts` model. A topic is a number, as in the index of `topics`.

    A question belongs to its main topic, and a person's replies to one question count as one answer. People are
    listed by `finder`, in the order of the ranker `by` or, without one, of the model's own scores.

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

    def __init__(self, ranker: Experts, by: Ranker | None = None) -> None:
        if ranker.answers.empty:
            raise SeeklibError("No question has an answer, so there are no experts to find.")
        self.ranker = ranker
        self.history = history = ranker.history
        self._topic_of = pd.Series(ranker.question_topics, ranker.rows)
        self._answers = ranker.answers.assign(topic=ranker.answers.question.map(self._topic_of))
        self.finder = ExpertFinder(by or ranker)
        last_fifth = history.times[ranker.rows[len(ranker.rows) * 4 // 5]]
        self._since = max(min(last_fifth, ranker.until - 90 * DAY), history.times[0])

    @property
    def recent_since(self) -> pd.Timestamp:
        """What "recent" means here: the last fifth of the questions, or the last 90 days if that is longer."""
        return pd.Timestamp(self._since, unit="s", tz="UTC")

    def topics(self) -> pd.DataFrame:
        """Each topic's `name`, typical question (a `row` of the posts) and number of `questions`, largest first."""
        sizes = self._topic_of.value_counts().rename_axis("topic")
        return self.ranker.named_topics.reindex(sizes.index).assign(questions=sizes)

    def chief_words(self, count: int = 20) -> list[list[str]]:
        """For each topic, the words that are most its own, by which it can be recognised after a refit."""
        words = self.ranker.model.words
        telling = words**2 / (words.sum(axis=1, keepdims=True) + 1e-12)
        return [list(self.ranker.vocabulary.spellings[best(weights, count)]) for weights in telling.T]

    def subject(self, topic: int) -> Subject:
        """The topic as `finder` takes it: its name and its questions."""
        if not 0 <= topic < self.ranker.k:
            raise SeeklibError(f"There is no topic {topic}. They are numbered from 0 to {self.ranker.k - 1}.")
        return Subject(self.ranker.topic_names[topic], self._topic_of.index[self._topic_of == topic].to_numpy())

    def leaders(self, topic: int, exclude: Iterable[str] = (), top: int = 10) -> pd.DataFrame:
        """`ExpertFinder.experts` for `topic`."""
        return self.finder.experts(self.subject(topic), exclude, top)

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
