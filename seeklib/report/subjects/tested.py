"""The subject of Evaluate: one task."""

import json
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar

import pandas as pd

from seeklib import evaluation
from seeklib.advocacy.campaign import Campaign
from seeklib.analysis import Analysis
from seeklib.base.errors import SeeklibError
from seeklib.evaluation.experts import back_test
from seeklib.evaluation.postulates import timeliness
from seeklib.evaluation.tasks import TASKS
from seeklib.report.subjects import Subject
from seeklib.views import View, experts, overview
from seeklib.views import evaluation as views
from seeklib.views.campaign.wording import campaign_title
from seeklib.views.tuning import described, settings_tried

RIVALS = {"routing": "recent-answers", "foci": "aardvark", "experts": "experts-no-graph"}
QUICK: dict[str, dict[str, Any]] = {
    "routing": {"questions": 500},
    "timely": {"questions": 500},
    "foci": {"questions": 300},
}
"""Grids and curves fit many models, so they test on fewer questions."""


class Tested(Subject):
    """Settings: those of `settings_of`; and as a view needs them, the `protocol`, the `metric` or the `grid`."""

    @staticmethod
    def settings_of(analysis: Analysis, task: str, weights: dict[str, Any]) -> dict[str, str]:
        """The task, the settings of the method that it tunes, and for advocates the campaign."""
        settings = {"task": task, "weights": json.dumps(weights, sort_keys=True)}
        scope = analysis.campaign
        if task == "advocates":
            settings |= {"terms": scope.name, "since": scope.since or "", "until": scope.until or ""}
        return settings

    @property
    def task(self) -> str:
        return self.settings["task"]

    @property
    def weights(self) -> dict[str, Any]:
        stored = json.loads(self.settings["weights"])
        return {name: tuple(value) if isinstance(value, list) else value for name, value in stored.items()}

    def _evaluated(self, experiment: Any, **options: Any) -> Any:
        analysis = self.analysis
        if "terms" in self.settings:
            scope = Campaign.of(self.settings["terms"], self.settings["since"], self.settings["until"])
            analysis = replace(analysis, campaign=scope)
        return analysis.evaluated(experiment, self.task, **options)

    @cached_property
    def table(self) -> pd.DataFrame:
        return self._evaluated(evaluation.evaluate, settings=self.weights)

    @property
    def protocol(self) -> str:
        if self.settings["protocol"] not in set(self.table.protocol):
            raise SeeklibError("The data no longer allows that test.")
        return self.settings["protocol"]

    @cached_property
    def sweep(self) -> Any:
        grid = TASKS[self.task].grids[self.settings["grid"]]
        return self._evaluated(evaluation.sweep, grid=grid, **QUICK.get(self.task, {}))

    @cached_property
    def curve(self) -> pd.DataFrame:
        return self._evaluated(evaluation.learning_curve, **QUICK.get(self.task, {}))

    def scope(self, name: str) -> str:
        parts = [f"Task: {TASKS[self.task].title}."]
        if self.settings.get("terms"):
            parts.append(f"Campaign: {campaign_title(self.display, self.settings['terms'])}.")
        if "protocol" in self.settings:
            parts.append(f"Tested on: {self.protocol}.")
        if self.weights:
            parts.append(f"With {described(self.weights)}.")
        return " ".join(parts)

    PREFIX = "evaluate: "
    VIEWS: ClassVar = {
        "headline": lambda it: View(views.headline(it.task, it.table)),
        "comparison": lambda it: views.comparison(it.table, it.settings["metric"], it.protocol),
        "scores": lambda it: views.scores(it.table, it.protocol),
        "by group": lambda it: views.breakdown(it.table, it.protocol, RIVALS[it.task]),
        "grid": lambda it: settings_tried(it.sweep, it.weights),
        "curve": lambda it: views.curve(it.curve),
        "postulates": lambda it: views.postulates(it.analysis.fitted(timeliness)),
        "back-test": lambda it: experts.back_test(it.analysis.fitted(back_test)),
        "replies": lambda it: overview.reply_counts(it.analysis.corpus),
    }
