"""Whether the people listed as experts and as promising newcomers went on to give good answers."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pandas as pd

from seeklib.base.errors import SeeklibError
from seeklib.base.progress import Progress, part, silent, track
from seeklib.corpus import Corpus
from seeklib.evaluation.setup import time_split
from seeklib.evaluation.statistics import compare
from seeklib.history.history import History
from seeklib.numerics.arrays import DAY
from seeklib.routing.blend.model import Blend
from seeklib.routing.experts.finder import ExpertFinder, Subject
from seeklib.routing.experts.model import Experts

PERIODS = 6
LISTED = 5
RECENT_DAYS = 90
LABELS = {"blend": "Our list", "recent-counts": "Recent counts", "experts": "GRLM's own scores"}


def back_test(
    corpus: Corpus, k: int = Experts.k, validation: bool = False, progress: Progress = silent
) -> pd.DataFrame:
    """A row for each `list` (experts, newcomers), method and metric, with the columns of `statistics.compare`.

    The models and `k` topics are fitted before the last fifth of the questions (with `validation`, the one before),
    which is cut into `PERIODS`. At the start of each, every method lists `LISTED` people for each topic, and is judged
    by their good answers on it in that period. The same people recur, so the intervals and tests resample people.
    """
    history = corpus.derived(History)
    start, end = time_split(history, validation)
    later = history.questions_between(start.timestamp(), end)
    if len(later) < PERIODS or history.answers.time.min() >= start.timestamp():
        raise SeeklibError("There are too few answered questions to test the lists of experts on.")
    blend = Blend().fit(corpus, start, part(progress, 0, 0.5))
    grlm = Experts(k=k).fit(corpus, start, part(progress, 0.5, 0.7))
    rows = np.append(grlm.rows, later)
    topics = np.append(grlm.question_topics, grlm.model.transform(grlm.vocabulary.of_posts(later)).argmax(axis=1))
    subjects = [Subject(name, rows[topics == topic]) for topic, name in enumerate(grlm.topic_names)]
    dates = np.append(history.times[later[np.arange(PERIODS) * len(later) // PERIODS]], min(end, history.now))

    listings = []
    for since, until in track(list(pairwise(np.unique(dates))), part(progress, 0.7, 1), "Testing the lists"):
        finders = {"blend": ExpertFinder(blend, since), "experts": ExpertFinder(grlm, since)}
        for subject in subjects:
            written = ExpertFinder(blend, until).writings(subject)
            good = written[written.time >= since].groupby("person").good.sum()
            for kind, method, people in _lists(finders, subject):
                listings += [(kind, method, person, good.get(person, 0)) for person in people]
    if not listings:
        raise SeeklibError("Nobody would have been listed as an expert, so there is nothing to test.")
    listed = pd.DataFrame(listings, columns=["list", "method", "person", "good"])
    table = pd.concat({kind: _compared(one) for kind, one in listed.groupby("list")}, names=["list"])
    return table.reset_index("list").reset_index(drop=True).assign(label=lambda table: table.method.map(LABELS))


def _lists(finders: dict[str, ExpertFinder], subject: Subject) -> Iterator[tuple[str, str, pd.Index]]:
    """Each kind of list by each method, all of one kind equally long."""
    ours = finders["blend"]
    written = ours.writings(subject)
    recent = written[written.time >= ours.at - RECENT_DAYS * DAY].groupby("person").is_answer.sum()
    records = ours.records(subject).assign(recent=recent)
    by_count = records.fillna({"recent": 0}).sort_values(["recent", "answers", "last_posted"], ascending=False)
    for kind, listing, counted in (
        ("experts", ExpertFinder.experts, by_count),
        ("newcomers", ExpertFinder.newcomers, by_count[by_count.first_posted >= ours.new_since]),
    ):
        for method, finder in finders.items():
            people = listing(finder, subject, top=LISTED).index
            yield kind, method, people
        yield kind, "recent-counts", counted.index[: len(people)]


def _compared(listed: pd.DataFrame) -> pd.DataFrame:
    totals = listed.assign(listed=1, delivered=listed.good > 0).groupby(["method", "person"])
    totals = totals[["listed", "delivered", "good"]].sum()
    people = listed.person.unique()
    cases = {method: totals.loc[method].reindex(people, fill_value=0) for method in LABELS}
    return compare(cases, ("delivered", "good_each"))
