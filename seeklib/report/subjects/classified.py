"""The subjects of Advocates and Rhetorical."""

import json
from dataclasses import replace
from functools import cached_property
from typing import ClassVar

import pandas as pd

from seeklib.advocacy.campaign import Campaign
from seeklib.advocacy.finder import AdvocateFinder
from seeklib.base.errors import SeeklibError
from seeklib.base.phrases import day
from seeklib.corpus import Corpus
from seeklib.corpus.times import moment
from seeklib.evaluation.postulates import motivations
from seeklib.report.subjects import Subject
from seeklib.rhetoric.detector import RhetoricDetector
from seeklib.views import View, campaign, rhetoric
from seeklib.views.account import Profile
from seeklib.views.campaign import Contrast
from seeklib.views.campaign.wording import campaign_title

LISTED = 15


class Advocacy(Subject):
    """Settings: those of `settings_of`; an `account`; the terms of a campaign to draw `beside` it; and `unlabelled`."""

    @staticmethod
    def settings_of(finder: AdvocateFinder) -> dict[str, str]:
        """Its method, and its campaign's terms and dates."""
        scope = finder.accounts.campaign
        return {"method": finder.method, "terms": scope.name, "since": scope.since or "", "until": scope.until or ""}

    @cached_property
    def campaign(self) -> Campaign:
        return Campaign.of(self.settings["terms"], self.settings["since"], self.settings["until"])

    @cached_property
    def finder(self) -> AdvocateFinder:
        return self._finder_of(self.campaign)

    @cached_property
    def beside(self) -> AdvocateFinder | None:
        if "beside" not in self.settings:
            return None
        return self._finder_of(self.analysis.campaign_of(self.settings["beside"]))

    def _finder_of(self, scope: Campaign) -> AdvocateFinder:
        return replace(self.analysis, campaign=scope).finder(self.settings["method"])

    @property
    def contrast(self) -> Contrast:
        return self.analysis.computed(Contrast, self.finder)

    @cached_property
    def profile(self) -> Profile:
        if self.settings["account"] not in self.finder.scores.index:
            raise SeeklibError("That account is no longer in the campaign.")
        return Profile(self.finder, self.settings["account"], self.display)

    def accounts(self) -> View:
        rows = self.finder.ranking()
        if "unlabelled" in self.settings:
            rows = rows[rows.label.isna()]
        return campaign.ranking(self.finder, self.display, rows.head(LISTED))

    def network(self) -> View:
        camps = tuple(self.analysis.discoveries().all("camp"))
        return self.analysis.computed(campaign.tie_map, self.finder, self.display, camps)

    def topic(self, name: str) -> str:
        return self.profile.name if "account" in self.settings else ""

    def scope(self, name: str) -> str:
        scope = self.campaign
        days = {"from": scope.since, "to": scope.until}
        dates = "".join(f" {word} {day(moment(date))}" for word, date in days.items() if date)
        parts = [f"Campaign: {campaign_title(self.display, scope.name)}{dates}."] if scope.terms or dates else []
        if "unlabelled" in self.settings:
            parts.append("Only accounts with no label are listed.")
        if name == "accounts":  # a lead's first note is in the finding already
            parts += self.finder.notes[1:] if self.finder.is_lead else self.finder.notes
        return " ".join(parts)

    PREFIX = "advocates: "
    VIEWS: ClassVar = {
        "accounts": accounts,
        "effects": lambda it: it.contrast.effects(),
        "dots": lambda it: it.analysis.computed(campaign.every_account, it.display, it.finder, it.beside),
        "stages": lambda it: it.analysis.computed(campaign.over_time, it.finder),
        "telling words": lambda it: it.analysis.computed(Contrast.words, it.contrast, it.display),
        "reposting": lambda it: it.analysis.computed(Contrast.reposting, it.contrast),
        "reposted": lambda it: it.contrast.reposted(),
        "targeting": lambda it: it.analysis.computed(Contrast.targeting, it.contrast),
        "strategy tests": lambda it: it.contrast.tests(),
        "network": network,
        "drivers": lambda it: it.profile.drivers(),
        "strategies": lambda it: it.profile.strategies(),
        "timeline": lambda it: it.profile.timeline(),
        "closest ties": lambda it: it.profile.ties(),
        "sites": lambda it: it.profile.sites(),
        "matching posts": lambda it: it.profile.echoes(),
    }


def _motivations(corpus: Corpus, detector: RhetoricDetector, hashtags: tuple[str, ...]) -> pd.DataFrame:
    return motivations(corpus, detector.labels, hashtags)


class Rhetoric(Subject):
    """Settings: the `method` and its `weights` as JSON, if not the default; and the id of one `question`."""

    @cached_property
    def detector(self) -> RhetoricDetector:
        weights = json.loads(self.settings.get("weights", "{}"))
        return self.analysis.detector(self.settings.get("method", "blend"), **weights)

    @cached_property
    def ranking(self) -> pd.DataFrame:
        return self.analysis.computed(RhetoricDetector.ranking, self.detector).set_index("id", drop=False)

    def questions(self) -> View:
        likeliest = rhetoric.listing(self.ranking.head(LISTED), self.display)
        reading = f"The {len(likeliest)} likeliest to be rhetorical, scored from 0 to 1."
        return View(rhetoric.summary(self.detector), table=likeliest, reading=reading)

    def drivers(self) -> View:
        if self.settings["question"] not in self.ranking.index:
            raise SeeklibError("That post is no longer taken for a question.")
        return self.analysis.computed(rhetoric.drivers, self.detector, self.settings["question"])

    def motive(self, name: str) -> View:
        analysis = self.analysis
        return rhetoric.motive(analysis.computed(_motivations, analysis.corpus, self.detector, analysis.hashtags), name)

    def scope(self, name: str) -> str:
        if "question" not in self.settings:
            return ""
        question = self.ranking.loc[self.settings["question"]]
        sentence = f"For a question by {self.display.names([question.author_id])[0]}"
        return f"{sentence}." if self.display.hidden else f"{sentence}: “{self.display.quote(question.text, 300)}”"

    PREFIX = "rhetorical: "
    VIEWS: ClassVar = {
        "questions": questions,
        "drivers": drivers,
        "context": lambda it: it.motive("shared_topics"),
        "sentiment": lambda it: it.motive("sentiment_shift"),
    }
