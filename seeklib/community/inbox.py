"""The daily job: open questions, most overdue first, with responders chosen so that nobody is overloaded."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.optimize import linprog

from seeklib.base.progress import Progress, silent, track
from seeklib.corpus import Corpus
from seeklib.history.history import History
from seeklib.numerics.arrays import DAY, MINUTE, Array, tally
from seeklib.routing.experts.model import COLD
from seeklib.routing.router import Router

SUGGESTIONS, CONSIDERED, DEFAULT_CAP, MOST_SUGGESTED_FOR = 3, 100, 5, 1_000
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


def recent_days(history: History) -> int:
    """Two weeks, or up to 90 days in a community that takes longer to ask 100 questions."""
    latest = history.times[history.questions[-100:]]
    return int(np.clip(np.ceil((history.now - latest[0]) / DAY), 14, 90)) if len(latest) == 100 else 14


def open_questions(router: Router, days: float | None = None, backlog: bool = False) -> pd.DataFrame:
    """Those of the last `days`, or with `backlog` the older ones, by row. `overdue` is age over expected wait."""
    history = router.history
    states, start = history.corpus.derived(question_states), history.now - (days or recent_days(history)) * DAY
    rows = states.index[(states == "open") & ((history.times[states.index] < start) == backlog)].to_numpy()
    table = history.posts.iloc[rows][["post_id", "created_at", "author_id", "channel", "tags", "text", "url"]]
    table = table.rename(columns={"post_id": "question_id", "created_at": "asked_at", "author_id": "asker_id"})
    table["waited_minutes"] = (history.now - history.times[rows]) / MINUTE
    modelled = router.waits.predict([history.question(row) for row in rows[-_WAITS_MODELLED:]])
    table["wait_minutes"] = np.append(router.waits.usual(len(rows) - len(modelled)).wait_minutes, modelled.wait_minutes)
    table["overdue"] = table.waited_minutes / table.wait_minutes.clip(lower=1)
    return table.sort_values(["overdue", "waited_minutes"], ascending=False, kind="stable")


def notes(questions: pd.DataFrame) -> list[str]:
    limit = (
        f"Responders are suggested for the {MOST_SUGGESTED_FOR:,} most overdue. Fewer days or a filter reach the rest."
    )
    return [limit] * (len(questions) > MOST_SUGGESTED_FOR)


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
    found = [
        router.top(router.history.question(row, now=True), CONSIDERED, exclude)
        for row in track(list(rows), progress, "Finding responders")
    ]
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
    return Plan(router, questions, options[_best_within(options, room)], uncapped)


def _best_within(options: pd.DataFrame, room: Array) -> Array:
    """A transport problem, so the linear programme's corner is whole. Giving every question someone comes first."""
    (questions, rows), (people, who) = pd.factorize(options.row), pd.factorize(options.person)
    count, size = len(rows), len(options)
    by_question, by_person = (
        tally(questions, np.arange(size), (count, size)),
        tally(people, np.arange(size), (len(who), size)),
    )
    limits = sparse.block_array([[by_question, None], [by_person, None], [-by_question, sparse.eye_array(count)]])
    bounds = np.concatenate([np.full(count, SUGGESTIONS), room[who], np.zeros(count)])
    scores = options.score - min(options.score.min(), 0)  # or leaving a place empty would beat filling it
    rewards = np.concatenate([scores / max(scores.max(), 1) + 1e-4, np.full(count, 10)])
    return linprog(-rewards, limits, bounds, bounds=(0, 1), method="highs-ds").x[:size] > 0.5
