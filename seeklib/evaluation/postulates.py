"""The tests with which the papers motivate their models."""

import numpy as np
import pandas as pd

from seeklib.base.errors import SeeklibError
from seeklib.base.progress import Progress, silent, track
from seeklib.classifier import Labels, located
from seeklib.corpus import Corpus
from seeklib.evaluation.setup import spread, time_split
from seeklib.evaluation.shuffling import means_differ
from seeklib.evaluation.statistics import LEVEL, holm
from seeklib.history.history import History
from seeklib.history.vocabulary import Vocabulary
from seeklib.rhetoric.context import HASHTAGS
from seeklib.rhetoric.detector import labelled_questions
from seeklib.rhetoric.paper import topic_mixes
from seeklib.routing.timely.availability import Availability
from seeklib.text.topics import Topics

_POSTULATES = {
    "availability": "People forecast to be online sooner answer faster",
    "past_speed": "People who were quick on similar questions answer faster",
}


def timeliness(corpus: Corpus, progress: Progress = silent) -> pd.DataFrame:
    """Section 3.2: does the speed of an answer go with forecast availability, and with speed on similar questions?

    A row for each `postulate`: the rank `correlation` with its interval, its test, and whether it `holds`.
    """
    from scipy import stats

    cases = _answer_speeds(corpus, progress)
    rows = []
    for name, postulate in _POSTULATES.items():
        ranks = cases[[name, "speed"]].dropna().rank()
        row = {"postulate": postulate, "cases": len(ranks)}
        if len(ranks) >= 4 and ranks.nunique().min() > 1:
            test = stats.pearsonr(ranks[name], ranks.speed)
            low, high = test.confidence_interval()
            row |= {"correlation": test.statistic, "low": low, "high": high, "p": test.pvalue}
        rows.append(row)
    table = pd.DataFrame(rows, columns=["postulate", "correlation", "low", "high", "p", "cases"])
    if table.p.isna().all():
        raise SeeklibError("There are too few answers to test the postulates on.")
    table["p_corrected"] = holm(table.p.to_numpy())
    return table.assign(holds=(table.p_corrected < LEVEL) & (table.correlation > 0))


def _answer_speeds(corpus: Corpus, progress: Progress) -> pd.DataFrame:
    """One random answer to each late question, since the answers to one question are not independent.

    The paper also counts those who stayed silent, at speed 0. That measures who answers, and not how fast.
    """
    history = corpus.derived(History)
    answers = history.answers
    start = time_split(history)[0].timestamp()
    availability = corpus.derived(Availability, start, 0)
    vocabulary = corpus.derived(Vocabulary, start)
    topics = Topics(20).fit(vocabulary.of_posts(history.questions_between(-np.inf, start)))
    mixes = topics.transform(vocabulary.of_posts(history.questions))
    subjects = history.questions.searchsorted(answers.question)
    speeds = availability.promptness(answers.wait.to_numpy())
    people = answers.person.to_numpy()
    rng = np.random.default_rng(0)
    cases = []
    rows = spread(np.intersect1d(history.questions_between(start), answers.question), 1_000)
    for row in track(list(rows), progress, "Testing the claims"):
        answer = rng.choice(history.responders(row))
        at = history.times[row]
        case = {"speed": speeds[answer]}
        case["availability"] = availability.promptness(availability.forecast(people[[answer]], at)).item()
        if len(earlier := history.answered.before(people[answer], at)):
            distances = np.linalg.norm(mixes[subjects[earlier]] - mixes[subjects[answer]], axis=1)
            case["past_speed"] = np.average(speeds[earlier], weights=1 / (1 + distances))
        cases.append(case)
    return pd.DataFrame(cases, columns=["speed", *_POSTULATES])


def motivations(corpus: Corpus, labels: Labels | None = None, hashtags: tuple[str, ...] = HASHTAGS) -> pd.DataFrame:
    """Section 6.2: a row for each rhetorical question, beside a random one that is not labelled so.

    Both have a previous message. Columns are (`shared_topics` or `sentiment_shift`, then `rhetorical` or `other`).
    """
    questions, labels = labelled_questions(corpus, labels, hashtags)
    known, truth = located(questions.ids, labels)
    drawn = np.random.default_rng(0).permutation(np.flatnonzero(questions.previous >= 0))
    is_rhetorical = np.isin(drawn, known[truth])
    sides = {"rhetorical": drawn[is_rhetorical], "other": drawn[~is_rhetorical]}
    if (count := min(map(len, sides.values()))) < 5:
        raise SeeklibError(
            "These plots need at least 5 questions labelled rhetorical, and 5 others, whose author had posted before."
        )
    mixes = questions.derived(topic_mixes, 0)
    mixes = mixes / np.linalg.norm(mixes, axis=1, keepdims=True)
    measures = {
        "shared_topics": (mixes[: len(questions)] * mixes[len(questions) :]).sum(axis=1),
        "sentiment_shift": questions.sentiment_shift,
    }
    return pd.DataFrame(
        {(name, side): values[rows[:count]] for name, values in measures.items() for side, rows in sides.items()}
    )


def motivation_tests(pairs: pd.DataFrame) -> pd.DataFrame:
    """For each measure of `motivations`: the means of `rhetorical` and `other`, their test, and whether it `holds`."""
    table = pairs.mean().unstack()
    table["p"] = [means_differ(pairs[name].rhetorical.to_numpy(), pairs[name].other.to_numpy()) for name in table.index]
    table["p_corrected"] = holm(table.p.to_numpy())
    return table.assign(holds=(table.p_corrected < LEVEL) & (table.rhetorical > table.other))
