"""Replaying past questions under each paper's protocol, and on the whole community."""

import math
from collections.abc import Callable

import numpy as np
import pandas as pd

from seeklib.base.method import make
from seeklib.classifier import checked_labels
from seeklib.corpus import Corpus
from seeklib.evaluation.metrics import average_precision, ndcg, reciprocal_rank, suitability
from seeklib.evaluation.setup import Run, Setup, spread, time_split
from seeklib.history.history import History, Question
from seeklib.numerics.arrays import DAY, Array
from seeklib.rhetoric.context import hashtag_pattern
from seeklib.routing import METHODS
from seeklib.routing.experts.model import COLD, best_answers
from seeklib.routing.ranker import Ranker

COMMUNITY = "whole community"
SAMPLED = "sampled candidates"
EGO = "ego network"
ANSWERERS = "the question's answerers"
DEPTH = 100
Case = dict[str, float]
_CATEGORIES = {
    "favour": r"\b(?:borrow|lend|a lift|a hand|a ride|favou?r|spare|volunteer|(?:can|could|would|will) (?:some|any)(?:one|body) (?:please )?(?:help|give|take|pick|drop|check|look|bring|send))\b",  # noqa: E501
    "suggestion": r"\b(?:recommend\w*|suggest\w*|any (?:good|ideas?|tips|advice)|best (?:way|place)|where (?:can|should|do) (?:i|we)|what should|looking for)\b",  # noqa: E501
    "opinion": r"\b(?:(?:you|people|anyone|everyone) (?:all )?(?:think|feel|reckon|prefer)|opinions?|thoughts|views? on|worth it|is it worth|is better|any good)\b",  # noqa: E501
}


def categories(corpus: Corpus, setup: Setup, posts: pd.DataFrame) -> pd.Series:
    """Rhetorical where labelled so, else by the first cue rule that fits."""
    labels = checked_labels(corpus, "rhetorical", setup.labels)
    rhetorical = posts.post_id.isin(labels.index[labels]) | posts.text.str.contains(hashtag_pattern(setup.hashtags))
    rules = [rhetorical, *(posts.text.str.contains("(?i)" + cue) for cue in _CATEGORIES.values())]
    return pd.Series(np.select(rules, ["rhetorical", *_CATEGORIES], "other"), posts.index)


def _sampled(history: History, question: Question, responders: Array, rng: np.random.Generator) -> Array:
    """The responders, among up to 1,000 people who posted in the day before (or in the last 200 posts)."""
    start, end = history.times.searchsorted([question.at - DAY, question.at])
    active = np.setdiff1d(history.authors[max(0, min(start, end - 200)) : end], [-1, question.asker])
    return np.union1d(rng.permutation(active)[:1_000], responders)


def _contacts(history: History, question: Question, responders: Array, rng: np.random.Generator) -> Array:
    return np.unique(history.ties.other[history.ties.of(question.asker, question.at, question.known)])


_CANDIDATES: dict[str, Callable[[History, Question, Array, np.random.Generator], Array]] = {
    SAMPLED: _sampled,
    EGO: _contacts,
    ANSWERERS: lambda history, question, responders, rng: responders,
}


def outcomes(corpus: Corpus, setup: Setup, run: Run, protocols: tuple[str, ...]) -> dict[str, pd.DataFrame]:
    """A row for each test question. `found` of its `responders` were among the candidates."""
    history = corpus.derived(History)
    start, end = time_split(history, run.validation)
    answers = history.answers_before(end)
    settings = {"random_state": setup.seed} | run.settings
    if run.share < 1:
        earlier = answers.question[answers.time < start.timestamp()].nunique()
        settings["training_questions"] = max(1, round(run.share * earlier))
    ranker = make(METHODS, run.method, **settings).fit(corpus, start)
    rows = spread(np.intersect1d(history.questions_between(start.timestamp(), end), answers.question), setup.questions)
    winners = best_answers(answers[answers.question.isin(rows)]).set_index("question").person
    had_posted = history.posted.first(answers.person.to_numpy()) < history.times[answers.question]
    answers["cold"] = had_posted & (answers.groupby("person").cumcount() <= COLD)
    by_merit = answers.fillna({"score": 0}).sort_values(
        ["accepted", "score", "thanked"], ascending=False, kind="stable"
    )
    answers["chosen"] = ~by_merit.question.duplicated()
    columns = {name: answers[name].to_numpy() for name in ("person", "wait", "cold", "chosen")}

    cases: dict[str, list[Case]] = {protocol: [] for protocol in protocols}
    for batch in np.array_split(rows, math.ceil(len(rows) / ranker.QUESTIONS_AT_ONCE)):
        questions = [history.question(row) for row in batch]
        tops = ranker.tops(questions, DEPTH) if COMMUNITY in protocols else []
        for place, (row, question) in enumerate(zip(batch, questions, strict=True)):
            given = {name: values[history.responders(row, end)] for name, values in columns.items()}
            rng = np.random.default_rng(row)
            for protocol in protocols:
                if protocol == COMMUNITY:
                    case = _in_community(history, question, tops[place][0], given, winners[row])
                else:
                    case = _among_candidates(ranker, question, protocol, given, winners[row], rng)
                cases[protocol].append(case)
    kinds = categories(corpus, setup, history.posts.iloc[rows]).to_numpy()
    return {protocol: pd.DataFrame(found).assign(category=kinds) for protocol, found in cases.items()}


def _in_community(history: History, question: Question, top: Array, given: dict[str, Array], winner: int) -> Case:
    case = {"responders": len(given["person"]), "found": (given["person"] < question.known).sum(), "counts": True}
    return case | _judged(history, question, top, given, winner)


def _among_candidates(
    ranker: Ranker, question: Question, protocol: str, given: dict[str, Array], winner: int, rng: np.random.Generator
) -> Case:
    responders = given["person"]
    candidates = _CANDIDATES[protocol](ranker.history, question, responders[responders < question.known], rng)
    candidates = rng.permutation(candidates)  # so that a tie favours nobody
    among = np.isin(responders, candidates)
    counts = winner in candidates if protocol == ANSWERERS else among.any()
    case = {"responders": len(responders), "found": among.sum(), "counts": counts}
    if not counts:
        return case
    ranked = candidates[np.argsort(-ranker.score(question, candidates), kind="stable")]
    given = {name: values[among] for name, values in given.items()}
    return case | _judged(ranker.history, question, ranked, given, winner)


def _judged(history: History, question: Question, ranked: Array, given: dict[str, Array], winner: int) -> Case:
    """One question's outcome. `given` has the `person`, `wait`, `cold` and `chosen` of its answers.

    The chosen one is the accepted answer, else the best voted, thanked or first. `winner` gave the best voted.
    """
    responders = given["person"]
    cold = given["cold"]
    places = ranked[:, None] == responders
    hits = places.sum(axis=1)
    timely = suitability(given["wait"])
    winner_rank = np.append(np.flatnonzero(ranked == winner) + 1, np.inf)[0]
    return {
        "rr": reciprocal_rank(hits),
        "hit10": hits[:10].any(),
        "hit100": hits[:DEPTH].any(),
        "best100": winner_rank <= DEPTH,
        "best_rr": reciprocal_rank(places[:, given["chosen"]].any(axis=1)),
        "cold_top": (history.answered.count(ranked[:1], question.at) <= COLD).any(),
        "cold": cold.sum(),
        "cold_found": places[:DEPTH, cold].sum(),
        "timely_ap": average_precision(places @ timely, 2 * len(responders)),
        "timely_ndcg": ndcg(places @ timely, timely, DEPTH),
        "ap5": average_precision(hits[:5], len(responders)),
        "ndcg5": ndcg(hits, np.ones(len(responders)), 5),
        "accu": max(1 - winner_rank / max(len(ranked), 1), 0),
        "accu_chance": (1 - 1 / max(len(ranked), 1)) / 2,
        "first": winner_rank == 1,
        "first_chance": 1 / max(len(ranked), 1),
    }


def sampled_candidates(history: History, row: int) -> Array:
    """The people ranked for the question in `row` under the protocol `SAMPLED`."""
    question = history.question(row)
    responders = history.answerers_of(row)
    return _sampled(history, question, responders[responders < question.known], np.random.default_rng(row))
