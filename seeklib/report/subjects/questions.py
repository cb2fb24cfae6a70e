"""The subjects of Route and Foci: a question, and whom to ask."""

import json
from functools import cached_property
from typing import ClassVar, cast

import numpy as np
import pandas as pd

from seeklib.base.errors import SeeklibError
from seeklib.history.history import Question
from seeklib.numerics.arrays import Array
from seeklib.report.subjects import Subject
from seeklib.routing import METHODS
from seeklib.routing.foci.model import Foci
from seeklib.routing.reasons import Evidence
from seeklib.routing.router import Router
from seeklib.views import View, inbox, routing, routing_map
from seeklib.views.foci import Circle
from seeklib.views.traced import Traced
from seeklib.workspace import names

ON_THE_MAP, LISTED, RANKED, CONTACTS_LISTED = 5, 10, 100, 8


class Asked(Subject):
    """Settings: the `method` and its `weights` as JSON; and `text`, `asker` and `tags`, or `past` and `until`.

    `past` is the id of a question, and `until` the fitting date of a model that has not seen it.
    """

    @cached_property
    def row(self) -> int | None:
        return self.analysis.history.row_of(self.settings["past"]) if "past" in self.settings else None

    @cached_property
    def question(self) -> Question:
        history = self.analysis.history
        if self.row is not None:
            return history.question(self.row)
        return history.new_question(self.settings["text"], self.settings["asker"] or None, self.settings["tags"])

    @property
    def responders(self) -> Array:
        return np.zeros(0, int) if self.row is None else self.analysis.history.answerers_of(self.row)

    def fitted(self, method: str) -> Router:
        """Without the `weights`."""
        return self.analysis.router(method, pd.Timestamp(self.settings["until"]) if "until" in self.settings else None)

    def topic(self, name: str) -> str:
        asker = self.question.asker
        return f"For a question by {self.display.of([asker])[0] if asker >= 0 else 'a newcomer'}"

    def scope(self, name: str) -> str:
        parts = [] if self.display.hidden else [f"The question: “{self.display.quote(self.question.text, 300)}”"]
        if "method" in self.settings:
            weights = json.loads(self.settings["weights"])
            changed = "".join(f", {name} {value:g}" for name, value in weights.items() if value not in (1, None))
            parts.append(f"Method: {METHODS[self.settings['method']].label}{changed}.")
        return " ".join(parts)


class Routed(Asked):
    """Whom to ask in the whole community. To compare several, `methods` lists them as JSON."""

    @cached_property
    def unweighted(self) -> Router:
        return self.fitted(self.settings["method"])

    @cached_property
    def router(self) -> Router:
        return self.unweighted.reweighted(**json.loads(self.settings["weights"]))

    @cached_property
    def top(self) -> tuple[Array, Array]:
        return self.router.top(self.question, RANKED, self.analysis.excluded)

    @property
    def people(self) -> Array:
        if not len(self.top[0]):
            raise SeeklibError(self.ranking.finding)
        return self.top[0][:LISTED]

    @cached_property
    def ranking(self) -> Traced:
        people, scores = self.top
        return routing.ranking(self.router, self.question, people[:LISTED], scores[:LISTED], self.display, self.row)

    def map(self) -> View:
        facts = Evidence(self.analysis.history, self.question, self.router.ranker.until)
        finding = routing.whom_to_ask(facts, self.people, self.display)
        return routing_map.routing_map(self.display, facts, self.people[:ON_THE_MAP], self.responders, finding)

    @cached_property
    def routers(self) -> list[Router]:
        return [self.fitted(method) for method in json.loads(self.settings["methods"])]

    def methods(self) -> Traced:
        excluded = self.analysis.excluded
        tops = {router.ranker.label: router.top(self.question, LISTED, excluded)[0] for router in self.routers}
        return routing.side_by_side(tops, self.display, self.responders)

    @cached_property
    def answered_before(self) -> Traced:
        similar = self.analysis.similar()
        rows, likeness = similar.close_to(self.question)
        if not len(rows):
            return Traced("No question like it has been answered before.")
        return inbox.earlier_answers(self.display, similar.with_answers(rows, likeness))

    @property
    def is_reweighted(self) -> bool:
        return self.router.ranker.settings != self.unweighted.ranker.settings

    def rank_changes(self) -> View:
        before = self.unweighted.top(self.question, RANKED, self.analysis.excluded)[0]
        return View(routing.rank_changes(before, self.top[0], self.display))

    PREFIX = "route: "
    VIEWS: ClassVar = {
        "map": map,
        "ranking": lambda it: it.ranking,
        "wait": lambda it: View(routing.wait_sentence(it.router.wait(it.question))),
        "who answered": lambda it: routing.who_answered(it.row, it.top[0], it.display),
        "hours": lambda it: routing_map.hours(it.display, it.question, it.people),
        "signals": lambda it: routing.contributions(it.router, it.question, it.people, it.display),
        "methods": methods,
        "rank changes": rank_changes,
        "answered before": lambda it: it.answered_before,
    }


class Circled(Asked):
    """Whom to ask in the asker's circle. The `weights` are those of the foci; `person` is the id of one member."""

    @cached_property
    def tuned(self) -> Router:
        return self.fitted("foci").reweighted(**json.loads(self.settings["weights"]))

    @property
    def foci(self) -> Foci:
        return cast(Foci, self.tuned.ranker)

    @cached_property
    def router(self) -> Router:
        return self.tuned if self.settings["method"] == "foci" else self.fitted("blend")

    @cached_property
    def people(self) -> Array:
        members = self.foci.egos.of(self.question).members
        if len(members) < 2:
            raise SeeklibError(
                "There is nobody around this asker yet. Replies, mentions, reposts or ties would give them a circle."
            )
        return self.router.top(self.question, CONTACTS_LISTED, self.analysis.excluded, among=members)[0]

    @property
    def kind(self) -> str:
        """What the analyst's names for these foci are stored under."""
        asker = self.question.asker
        return f"focus around {self.analysis.history.people.ids[asker] if asker >= 0 else 'a newcomer'}"

    @cached_property
    def circle(self) -> Circle:
        given = names.given(self.analysis.decisions, self.kind) if self.analysis.decisions else ()
        steady = cast(Foci, self.fitted("foci").ranker)
        return Circle(self.foci, steady, self.question, self.display, self.people, self.router is self.tuned, given)

    def contacts(self) -> Traced:
        foci = self.circle.focus_of(self.people)
        return routing.contacts(self.router, self.question, self.people, foci, self.display)

    def memberships(self) -> View:
        person = self.analysis.history.people.find(self.settings["person"])
        if person not in self.circle.ego.members:
            raise SeeklibError("That person is no longer in the asker's circle.")
        return self.circle.memberships(person)

    PREFIX = "foci: "
    VIEWS: ClassVar = {"circle": lambda it: it.circle.view(), "contacts": contacts, "memberships": memberships}
