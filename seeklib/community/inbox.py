"""The daily job: open questions, most overdue first, with responders chosen so that nobody is overloaded."""

from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from seeklib.base.progress import Progress, silent, track
from seeklib.corpus import Corpus
from seeklib.corpus.patterns import having
from seeklib.corpus.questions import asks_something
from seeklib.history.history import History
from seeklib.numerics.arrays import DAY, MINUTE, Array, tally
from seeklib.routing.experts.model import COLD
from seeklib.routing.reasons import Evidence, Reason
from seeklib.routing.router import Router

SUGGESTIONS = 3
CONSIDERED = 100
DEFAULT_CAP = 5
MOST_SUGGESTED_FOR = 1_000
_AT_ONCE = 100
_WAITS_MODELLED = 5_000
"""The latest questions. Earlier ones are so overdue that the usual wait will do."""
_SOLVED = (
    r"(?i)\b(?:solved|resolved|never ?mind|nvm|(?:figured|worked) (?:it|this) out|fixed (?:it|now)|sorted|found "
    r"(?:it|one|the (?:answer|problem|solution|cause))|(?:works|working) now|got it working)\b"
)
_NOT_SOLVED = (
    r"(?i)(?:\bnot|n't|\bstill|\buntil|\bif)\b[^.!\n]{0,30}\b(?:solved|resolved|sorted|fixed|figured|found|work)|\?\s*$"
)
_MARKED_SOLVED = r"(?i)[\[(](?:re)?solved[\])]|^(?:re)?solved\s*[:\-]|^✔"
_INTRODUCTION = (
    r"(?i)\A[^\n]{0,30}\b(?:self.|member )intro|\A\W*intro(?:duction)?\s*[-–—:.,(!]|\bintroduc(?:e|ing) myself"
    r"|\b(?:hi|hello|hey)\b[^\n]{0,24}\b(?:my name is|I(?:.?m| am) (?-i:\p{Lu}\p{Ll}+)\b"
    r"|I(?:.?m| am) an? [^.\n]{0,40}\b(?:student|engineer|developer|researcher|professor|teacher|programmer)\b)"
)


def question_states(corpus: Corpus) -> pd.Series:
    """For each question's row: answered (by someone else), closed, self-solved or open."""
    history = corpus.derived(History)
    posts, replies, questions = history.posts, history.replies, history.posts.iloc[history.questions]
    own = replies[replies.by_asker]
    texts = posts.text.take(own.post)
    solving = posts.accepted.to_numpy()[own.post] | (
        texts.str.contains(_SOLVED) & ~texts.str.contains(_NOT_SOLVED)
    ).to_numpy(bool)
    tests = {
        "answered": questions.index.isin(replies.question[~replies.by_asker]),
        "closed": questions.closed,
        "self-solved": questions.index.isin(own.question[solving]) | questions.text.str.contains(_MARKED_SOLVED),
    }
    return pd.Series(np.select(list(tests.values()), list(tests), "open"), questions.index)


def introductions(corpus: Corpus) -> Array:
    """The rows of the open questions that only introduce their author. Some exports call every new topic a question.

    >>> texts = ["Hi all, I'm Ann, from Leeds.", "Hi, I'm Bo. Where is the key?", "The door is stuck"]
    >>> posts = pd.DataFrame({"author_id": "a", "created_at": "2024-05-01", "text": texts, "is_question": True})
    >>> corpus = Corpus(posts)
    >>> corpus.posts.text[introductions(corpus)].tolist()
    ["Hi all, I'm Ann, from Leeds."]
    """
    states = corpus.derived(question_states)
    texts = corpus.posts.text.take(states.index[states == "open"])
    texts = texts[having(texts, _INTRODUCTION)]
    return texts.index[~asks_something(texts)].to_numpy()


def recent_days(history: History) -> int:
    """Two weeks, or up to 90 days in a community that takes longer to ask 100 questions."""
    latest = history.times[history.questions[-100:]]
    return int(np.clip(np.ceil((history.now - latest[0]) / DAY), 14, 90)) if len(latest) == 100 else 14


def open_questions(
    router: Router,
    days: float | None = None,
    backlog: bool = False,
    corpus: Corpus | None = None,
    also: Collection[str] = (),
) -> pd.DataFrame:
    """By row: those of the last `days`, most `overdue` (age over expected wait) first, then older ones with ids `also`.

    With `backlog`, the older ones instead, by `worth_answering`. `corpus` is the router's with later corrections.
    """
    history = (corpus or router.history.corpus).derived(History)
    states = history.corpus.derived(question_states)
    table = history.posts.iloc[states.index[states == "open"]]
    is_older = pd.Series(
        history.times[table.index] < history.now - (days or recent_days(router.history)) * DAY, table.index
    )
    table = table[is_older if backlog else ~is_older | table.post_id.isin(also)]
    table = table[["post_id", "created_at", "author_id", "channel", "tags", "text", "url"]]
    table = table.rename(columns={"post_id": "question_id", "created_at": "asked_at", "author_id": "asker_id"})
    table["waited_minutes"] = (history.now - history.times[table.index]) / MINUTE
    table["wait_minutes"] = _expected_waits(router, table.index)
    table["overdue"] = table.waited_minutes / table.wait_minutes.clip(lower=1)
    if backlog:
        return table.join(worth_answering(history, table.index)).sort_values("worth", ascending=False, kind="stable")
    table = table.sort_values(["overdue", "waited_minutes"], ascending=False, kind="stable")
    return table.iloc[is_older[table.index].argsort(kind="stable")]


def _expected_waits(router: Router, rows: pd.Index) -> pd.Series:
    known = _kept_by_row(router, "waits")
    new = [row for row in rows[-_WAITS_MODELLED:] if row not in known]
    known.update(
        zip(new, router.waits.predict([router.history.question(row) for row in new]).wait_minutes, strict=True)
    )
    modelled = pd.Series({row: known[row] for row in rows[-_WAITS_MODELLED:]}, dtype=float)
    return modelled.reindex(rows, fill_value=router.waits.usual(1).wait_minutes[0])


def _kept_by_row(router: Router, *key: Hashable) -> dict[int, Any]:
    """A place for what the router says of each question, so that one question more or less costs only its own."""
    return router.history.corpus.cached(_kept_by_row, (router, *key), dict)


def worth_answering(history: History, rows: pd.Index) -> pd.DataFrame:
    """`worth` falls with a question's age and with its asker's silence, and rises with its `votes`."""
    last_posts = pd.Series(history.times).groupby(history.authors).max().drop(-1, errors="ignore")
    asked = history.times[rows]
    seen = np.fmax(last_posts.reindex(history.authors[rows]).to_numpy(), asked)
    votes = history.posts.score.take(rows).fillna(0)
    age = 1 + (history.now - asked) / DAY
    silence = 1 + (history.now - seen) / DAY
    worth = (1 + np.log1p(votes.clip(lower=0))) / np.sqrt(age * silence)
    seen_at = history.posts.created_at.array.take(history.times.searchsorted(seen))
    return pd.DataFrame({"asker_seen_at": seen_at, "votes": votes, "worth": worth}, rows)


def notes(questions: pd.DataFrame) -> list[str]:
    """What the suggestions for these questions leave out."""
    if len(questions) <= MOST_SUGGESTED_FOR:
        return []
    return [f"Responders are suggested for the first {MOST_SUGGESTED_FOR:,}. Fewer days or a filter reach the rest."]


@dataclass(frozen=True)
class Plan:
    """`chosen` has a row for each suggestion: the question's `row`, the `person`'s number, and the `score`."""

    router: Router
    questions: pd.DataFrame
    chosen: pd.DataFrame
    uncapped: pd.DataFrame

    def success(self, suggestions: pd.DataFrame) -> float:
        """The mean share of the chance of an answer that lies with a question's suggested people."""
        return float(suggestions.score.sum()) / max(self.uncapped.row.nunique(), 1)

    @property
    def newcomers(self) -> int:
        history = self.router.history
        return int((history.answered.count(self.chosen.person.unique(), history.now) <= COLD).sum())

    def responders(self, row: int) -> pd.DataFrame:
        """As `Router.rank`, for one question."""
        chosen, question = self.chosen[self.chosen.row == row], self.router.history.question(row, now=True)
        return self.router.describe(question, chosen.person.to_numpy(), chosen.score.to_numpy())

    def reasons(self, row: int, people: Array) -> list[list[Reason]]:
        """Why each of `people`, suggested or not, might answer the question in `row`."""
        history = self.router.history
        known = _kept_by_row(self.router, "reasons").setdefault(row, {})
        if new := [person for person in people if person not in known]:
            evidence = Evidence(history, history.question(row, now=True), self.router.ranker.until)
            known.update(zip(new, self.router.reasons(evidence, np.array(new)), strict=True))
        return [known[person] for person in people]

    def table(self, progress: Progress = silent) -> pd.DataFrame:
        """A row for each question, with columns `responder_1`, `name_1`, `score_1`, `reasons_1` and so on."""
        fields = {"responder": "person_id", "name": "name", "score": "score", "reasons": "reasons"}
        served = list(self.chosen.row.unique())
        rows = [
            {
                f"{field}_{person['rank']}": person[column]
                for person in self.responders(row).to_dict("records")
                for field, column in fields.items()
            }
            for row in track(served, progress, "Giving reasons")
        ]
        columns = [f"{field}_{rank}" for rank in range(1, SUGGESTIONS + 1) for field in fields]
        return self.questions.join(pd.DataFrame(rows, served, columns)).reset_index(drop=True)


def candidates(
    router: Router, rows: Collection[int], exclude: Collection[str] = (), progress: Progress = silent
) -> pd.DataFrame:
    """The people worth considering for each question, as things stand now."""
    known = _kept_by_row(router, "candidates", *exclude)
    new = [row for row in rows if row not in known]
    for first in track(range(0, len(new), _AT_ONCE), progress, "Finding responders"):
        some = new[first : first + _AT_ONCE]
        tops = router.tops([router.history.question(row, now=True) for row in some], CONSIDERED, exclude)
        known.update(zip(some, tops, strict=True))
    found = [known[row] for row in rows]
    people, scores = (np.concatenate([np.zeros(0, int), *(top[part] for top in found)]) for part in (0, 1))
    return pd.DataFrame(
        {"row": np.repeat(list(rows), [len(top[0]) for top in found]).astype(int), "person": people, "score": scores}
    )


def plan(
    router: Router, questions: pd.DataFrame, options: pd.DataFrame, cap: int, assigned: Mapping[str, str] | None = None
) -> Plan:
    """Suggest each person for at most `cap` questions (0 for no cap), counting those already `assigned` to them."""
    taken = questions.question_id.map(assigned or {}).astype("str")
    questions = questions.assign(assigned_to=taken, assigned_name=router.history.corpus.names(taken))
    options = options[options.row.isin(taken.index[taken.isna()])]
    uncapped = options.groupby("row").head(SUGGESTIONS)
    if not cap or options.empty:
        return Plan(router, questions, uncapped, uncapped)
    busy = router.history.people.numbers(pd.Series(list((assigned or {}).values()), dtype="str"))
    room = (cap - np.bincount(busy[busy >= 0], minlength=len(router.history.people))).clip(0)
    # A backlog is too long for its best responders, so they go to the questions most worth answering.
    weights = options.row.map(questions.worth / questions.worth.max()) if "worth" in questions else 1
    return Plan(router, questions, options[_best_within(options, room, weights)], uncapped)


def _best_within(options: pd.DataFrame, room: Array, weights: pd.Series | int) -> Array:
    """A transport problem, so the linear programme's corner is whole. Giving every question someone comes first."""
    from scipy.optimize import linprog

    (questions, rows), (people, who) = pd.factorize(options.row), pd.factorize(options.person)
    count, size = len(rows), len(options)
    by_question, by_person = (
        tally(questions, np.arange(size), (count, size)),
        tally(people, np.arange(size), (len(who), size)),
    )
    limits = sparse.block_array([[by_question, None], [by_person, None], [-by_question, sparse.eye_array(count)]])
    bounds = np.concatenate([np.full(count, SUGGESTIONS), room[who], np.zeros(count)])
    scores = options.score - min(options.score.min(), 0)  # or leaving a place empty would beat filling it
    rewards = np.concatenate([weights * scores / max(scores.max(), 1) + 1e-4, np.full(count, 10)])
    return linprog(-rewards, limits, bounds, bounds=(0, 1), method="highs-ds").x[:size] > 0.5
