"""What became of assigned questions, and of questions like them that were not assigned."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from seeklib.community.inbox import question_states
from seeklib.corpus import Corpus
from seeklib.corpus.posts import positions
from seeklib.history.history import History
from seeklib.numerics.arrays import DAY

ASSIGNEE, SOMEONE_ELSE, WAITING = "assignee", "someone else", "open"


def outcomes(corpus: Corpus, assigned: pd.DataFrame) -> pd.DataFrame:
    """`assigned` has `question_id`, `person_id` and `since`: where the data ended when the question was assigned.

    The result is by the question's row, and adds `outcome` (assignee, someone else, closed, self-solved or open),
    `answer` (a row, or -1), and `has_news`: whether there is an outcome, or data from after the assignment.
    """
    history = corpus.derived(History)
    states = corpus.derived(question_states)
    table = assigned.set_axis(positions(assigned.question_id, history.posts.post_id))
    table = table[table.index.isin(states.index)]
    replies = history.replies[history.replies.question.isin(table.index) & ~history.replies.by_asker]
    assignees = pd.Series(history.people.numbers(table.person_id), table.index)
    own = replies[(replies.person >= 0) & (replies.person == replies.question.map(assignees))]
    answers = pd.concat([own, replies]).groupby("question").post.first()
    outcome = states[table.index].replace("answered", SOMEONE_ELSE).mask(table.index.isin(own.question), ASSIGNEE)
    has_news = (table.since < corpus.now) | (outcome != WAITING)
    return table.assign(outcome=outcome, answer=answers.reindex(table.index, fill_value=-1), has_news=has_news)


@dataclass(frozen=True)
class Comparison:
    """`questions` is by row: `since`, `group`, `assigned`, `answered`. Each group has assigned and other questions.

    `expected` is how many assigned ones would be answered at the rate of the others in their group, and `p` the
    two-sided chance of so large a difference if, within each group, being assigned made none.
    """

    questions: pd.DataFrame
    expected: float
    p: float


def compare(corpus: Corpus, assigned: pd.DataFrame, left_out: pd.Series | None = None) -> Comparison:
    """Assigned questions against those never assigned that were open at the same moment, and about as old.

    `assigned` is as for `outcomes`. `left_out` says by row from when a question, such as a dismissed one, serves as
    no comparison.
    """
    history = corpus.derived(History)
    states = corpus.derived(question_states)
    rows = states.index[states.isin(["open", "answered"])]
    first_replies = history.replies[~history.replies.by_asker].groupby("question").time.min()
    pool = pd.DataFrame({"asked": history.times[rows], "reply": first_replies.reindex(rows, fill_value=np.inf)}, rows)
    pool["since"] = outcomes(corpus, assigned).since.reindex(rows)
    parts = [pool[:0].assign(group="", assigned=False)]
    for since in sorted(set(pool.since[pool.since < corpus.now])):
        then = since.timestamp()
        is_out = pool.index.isin([] if left_out is None else left_out.index[left_out <= since])
        takes_part = (pool.since == since) | (pool.since.isna() & ~is_out)
        waiting = pool[takes_part & (pool.asked <= then) & (pool.reply > then)]
        doublings = np.log2(1 + (then - waiting.asked) / DAY).astype(int)
        waiting = waiting.assign(
            since=since, group=f"{then} " + doublings.astype("str"), assigned=waiting.since.notna()
        )
        parts.append(waiting[waiting.groupby("group").assigned.transform("nunique") == 2])
        pool = pool.drop(parts[-1].index)  # counted twice, a question would pass for more evidence than it is
    questions = pd.concat(parts)
    questions = questions.assign(answered=np.isfinite(questions.reply))[["since", "group", "assigned", "answered"]]
    chosen = questions[questions.assigned]
    rates = questions[~questions.assigned].groupby("group").answered.mean()
    return Comparison(questions, float(rates.reindex(chosen.group).sum()), _exact_p(questions))


def _exact_p(questions: pd.DataFrame) -> float:
    """Fisher's exact test, summed over the groups."""
    from scipy.stats import hypergeom

    chances = np.ones(1)
    for _, group in questions.groupby("group"):
        drawn = group.assigned.sum()
        chances = np.convolve(chances, hypergeom.pmf(np.arange(drawn + 1), len(group), group.answered.sum(), drawn))
    seen = int((questions.assigned & questions.answered).sum())
    return float(min(1, 2 * chances[: seen + 1].sum(), 2 * chances[seen:].sum()))
