"""The tests with which the papers motivate their models."""

import numpy as np
import pandas as pd
from scipy import stats

from seeklib.base.errors import SeeklibError
from seeklib.base.progress import Progress, silent, track
from seeklib.classifier import Labels, located
from seeklib.corpus import Corpus
from seeklib.evaluation.ranking import sampled_candidates
from seeklib.evaluation.setup import spread, time_split
from seeklib.history.history import History
from seeklib.history.vocabulary import Vocabulary
from seeklib.rhetoric.context import HASHTAGS
from seeklib.rhetoric.detector import labelled_questions
from seeklib.rhetoric.paper import topic_mixes
from seeklib.routing.timely.availability import Availability
from seeklib.text.topics import Topics


def timeliness(corpus: Corpus, progress: Progress = silent) -> pd.DataFrame:
    """Section 3.2: does 1/reply time go with forecast availability, and with speed on similar questions?

    Each responder is paired with a candidate who did not answer, and whose 1/reply time is 0.
    """
    history, rng = corpus.derived(History), np.random.default_rng(0)
    start = time_split(history)[0].timestamp()
    availability, vocabulary = corpus.derived(Availability, start, 0), corpus.derived(Vocabulary, start)
    topics = Topics(20).fit(vocabulary.of_posts(history.questions_between(-np.inf, start)))
    answers, mixes = history.answers, topics.transform(vocabulary.of_posts(history.questions))
    speeds, subjects = (
        availability.promptness(answers.wait.to_numpy()),
        history.questions.searchsorted(answers.question),
    )
    cases = []
    rows = spread(np.intersect1d(history.questions_between(start), answers.question), 1_000)
    for row in track(list(rows), progress, "Testing the claims"):
        given, at = history.responders(row), history.times[row]
        responders = answers.person.to_numpy()[given]
        silent = rng.permutation(np.setdiff1d(sampled_candidates(history, row), responders))[: len(given)]
        people, actual = np.concatenate([responders, silent]), np.append(speeds[given], np.zeros(len(silent)))
        for person, speed, soon in zip(
            people, actual, availability.promptness(availability.forecast(people, at)), strict=True
        ):
            earlier = history.answered.before(person, at)
            nearness = 1 / (
                1 + np.linalg.norm(mixes[subjects[earlier]] - mixes[history.questions.searchsorted(row)], axis=1)
            )
            cases.append((speed, soon, nearness @ speeds[earlier] / nearness.sum() if len(earlier) else 0))
    actual, *claims = np.transpose(cases)
    names = (
        "People forecast to be online sooner answer faster",
        "People who were quick on similar questions answer faster",
    )
    tests = []
    for name, claim in zip(names, claims, strict=True):
        if len(actual) < 4 or not (np.ptp(claim) and np.ptp(actual)):
            raise SeeklibError("There are too few answers to test the postulates on.")
        test = stats.pearsonr(claim, actual)
        tests.append((name, test.statistic, *test.confidence_interval(), test.pvalue, len(actual)))
    return pd.DataFrame(tests, columns=["postulate", "correlation", "low", "high", "p", "cases"])


def motivations(corpus: Corpus, labels: Labels | None = None, hashtags: tuple[str, ...] = HASHTAGS) -> pd.DataFrame:
    """Section 6.2: a row for each rhetorical question, paired with a random other one. Both have a previous message.

    Columns are (`shared_topics` or `sentiment_shift`, then `rhetorical` or `other`).
    """
    questions, labels = labelled_questions(corpus, labels, hashtags)
    known, truth = located(questions.ids, labels)
    others = known[~truth] if (~truth).sum() >= truth.sum() else np.setdiff1d(np.arange(len(questions)), known[truth])
    rng = np.random.default_rng(0)
    groups = [rng.permutation(rows[questions.previous[rows] >= 0]) for rows in (known[truth], others)]
    if (count := min(map(len, groups))) < 5:
        raise SeeklibError("These plots need at least 5 questions labelled rhetorical whose author had posted before.")
    mixes = questions.derived(topic_mixes, 0)
    mixes = mixes / np.linalg.norm(mixes, axis=1, keepdims=True)
    measures = {
        "shared_topics": (mixes[: len(questions)] * mixes[len(questions) :]).sum(axis=1),
        "sentiment_shift": questions.sentiment_shift,
    }
    sides = dict(zip(("rhetorical", "other"), groups, strict=True))
    return pd.DataFrame(
        {(name, side): values[rows[:count]] for name, values in measures.items() for side, rows in sides.items()}
    )
