"""The subjects of Inbox and Experts."""

import json
from functools import cached_property
from typing import ClassVar, cast

import numpy as np
import pandas as pd

from seeklib.base.errors import SeeklibError
from seeklib.community.inbox import Plan, recent_days
from seeklib.numerics.arrays import Array
from seeklib.report.subjects import Subject
from seeklib.report.withholding import typed_words
from seeklib.routing.experts.model import Experts
from seeklib.text.naming import recognised
from seeklib.text.tags import split_tags
from seeklib.views import assignments
from seeklib.views.experts import Expertise
from seeklib.views.traced import Traced
from seeklib.workspace import names


class Triage(Subject):
    """Settings, all optional: the last `days`, or the `backlog` before them; `channels` and `tags`, as JSON."""

    @property
    def days(self) -> int:
        return int(self.settings.get("days") or recent_days(self.analysis.history))

    @property
    def backlog(self) -> bool:
        return bool(self.settings.get("backlog"))

    def _chosen(self, name: str) -> list[str]:
        return json.loads(self.settings.get(name, "[]"))

    def passing(self, rows: Array) -> Array:
        """Those of the posts in `rows` that have one of the channels and one of the tags."""
        posts = self.analysis.corpus.posts[["channel", "tags"]].take(rows)
        if channels := self._chosen("channels"):
            posts = posts[posts.channel.isin(channels)]
        if wanted := self._chosen("tags"):
            tags = split_tags(posts.tags)
            posts = posts[posts.index.isin(tags.index[tags.isin(wanted)])]
        return rows[np.isin(rows, posts.index)]

    def questions(self, with_assigned: bool = True) -> pd.DataFrame:
        """As `Analysis.open_questions`."""
        analysis = self.analysis
        questions = analysis.open_questions(analysis.router(), self.days, self.backlog, with_assigned=with_assigned)
        return questions.loc[self.passing(questions.index.to_numpy())]

    def plan(self, with_assigned: bool = True) -> Plan:
        return self.analysis.plan(self.analysis.router(), self.questions(with_assigned))

    def scope(self, name: str) -> str:
        filed = [self.display.words(each) for each in (*self._chosen("channels"), *self._chosen("tags"))]
        return f"Only questions filed under {', '.join(filed)}." if filed else ""

    PREFIX = "inbox: "
    VIEWS: ClassVar = {
        "load": lambda it: assignments.load(it.plan(), it.analysis.outcomes(), it.display),
        "outcomes": lambda it: assignments.listing(it.analysis.outcomes(), it.display),
        "effect": lambda it: assignments.effect(it.analysis.effect_of_assigning(), it.display),
    }


class Expert(Subject):
    """Settings: GRLM's `weights` as JSON, and whether to rank by its `own scores`; typed `words`, or a `topic`.

    A topic is given by its chief words as JSON, since a new export changes its number.
    """

    @cached_property
    def expertise(self) -> Expertise:
        analysis = self.analysis
        grlm = cast(Experts, analysis.router("experts", **json.loads(self.settings["weights"])).ranker)
        ranker = grlm if self.settings.get("own scores") else analysis.router().ranker
        given = names.given(analysis.decisions, "topic") if analysis.decisions else ()
        return analysis.computed(Expertise, grlm, self.display, ranker, given)

    @property
    def chosen(self) -> int | str:
        """The words, or today's number of the topic."""
        if "words" in self.settings:
            return self.settings["words"]
        topic = recognised(json.loads(self.settings["topic"]), self.expertise.marks)
        if topic is None:
            raise SeeklibError("That topic is no longer found in the data.")
        return topic

    def listed(self, name: str, chosen: int | str) -> Traced:
        """The "experts" or the "newcomers" on some words or a topic."""
        expertise = self.expertise
        subject, title = expertise.subject(chosen)
        if isinstance(chosen, str):
            title = typed_words(self.display, chosen)
        listing = expertise.experts if name == "experts" else expertise.newcomers
        return listing(subject, title, self.analysis.excluded_people)

    PREFIX = "experts: "
    VIEWS: ClassVar = {
        "experts": lambda it: it.listed("experts", it.chosen),
        "newcomers": lambda it: it.listed("newcomers", it.chosen),
        "shortage": lambda it: it.expertise.shortage(),
        "topics": lambda it: it.expertise.linked_directory(it.analysis.excluded_people),
        "tail": lambda it: it.expertise.long_tail(),
        "quality": lambda it: it.expertise.tail_quality(),
    }
