"""How labelled advocates differ from other accounts: Table 8 of Ranganath (2017)."""

import numpy as np
import pandas as pd
from scipy.stats import hypergeom

from seeklib.advocacy.accounts import Accounts
from seeklib.advocacy.strategies import LABELS
from seeklib.base.errors import SeeklibError
from seeklib.evaluation.statistics import effect, holm, logistic_test, paired_test
from seeklib.numerics.arrays import Array, Matrix

FEWEST_OTHERS = 30
TIE_LABELS = {
    "hashtags": "Shared hashtags",
    "following": "Following",
    "followers": "Being followed",
    "interactions": "Replies, mentions and reposts",
    "multiple": "Several kinds of tie",
}


def groups(accounts: Accounts, known: Array, labels: Array) -> tuple[Array, Array]:
    """The rows of the labelled advocates, and of those labelled otherwise or, with few of those, of all the rest.

    Predicted advocates never count: they were picked by these very strategies.
    """
    if labels.sum() < 2:
        raise SeeklibError("Label at least two accounts as advocates to see what they do differently.")
    enough = (~labels).sum() >= FEWEST_OTHERS
    return known[labels], known[~labels] if enough else np.setdiff1d(np.arange(len(accounts)), known[labels])


def strategy_table(accounts: Accounts, advocates: Array, others: Array) -> pd.DataFrame:
    """`statistic` is a logistic coefficient for a strategy, and a paired t for a kind of tie.

    For ties, `advocates` and `others` are an advocate's ties per possible tie with each group.
    """
    rows = []
    for name, label in LABELS.items():
        yes, no = (accounts.strategies[name].iloc[group].dropna().to_numpy() for group in (advocates, others))
        test = logistic_test(np.append(yes, no), np.arange(len(yes) + len(no)) < len(yes))
        rows.append((name, label, "logistic", _mean(yes), _mean(no), *test, *effect(yes, no), len(yes), len(no)))
    for name, (within, across, compared) in _tie_rates(accounts, advocates, others).items():
        both = ~np.isnan(within + across)
        within, across = within[both], across[both]
        rows.append(
            (
                name,
                TIE_LABELS[name],
                "paired",
                _mean(within),
                _mean(across),
                *paired_test(within, across),
                both.sum(),
                compared,
            )
        )
    columns = [
        "strategy",
        "label",
        "test",
        "advocates",
        "others",
        "statistic",
        "p",
        "effect",
        "low",
        "high",
        "n_advocates",
        "n_others",
    ]
    table = pd.DataFrame(rows, columns=columns)
    return table.assign(p_corrected=holm(table.p.to_numpy()))


def telling_words(accounts: Accounts, advocates: Array, others: Array) -> pd.DataFrame:
    """Words and hashtags that advocates clearly use more, clearest first, with the share of each group that did."""
    words = accounts.history.words
    terms = accounts.commonest(np.flatnonzero(words.is_content), 5_000)
    used = accounts.summed(words.counts, terms).sign()
    yes, no = (used[group].sum(axis=0).round().astype(int) for group in (advocates, others))
    p = hypergeom.sf(yes - 1, len(advocates) + len(others), yes + no, len(advocates))
    table = pd.DataFrame(
        {"word": words.spellings[terms], "advocates": yes / len(advocates), "others": no / len(others)}
    )
    return table.assign(p=p)[p < 0.001].sort_values("p", kind="stable").head(200)


def _mean(values: Array) -> float:
    return values.mean() if len(values) else np.nan


def _tie_rates(accounts: Accounts, advocates: Array, others: Array) -> dict[str, tuple[Array, Array, int]]:
    def per_possible(ties: Matrix) -> tuple[Array, Array]:
        return ties[yes][:, yes].sum(axis=1) / (len(yes) - 1), ties[yes][:, no].sum(axis=1) / len(no)

    yes, no = (group[accounts.covered[group]] for group in (advocates, others))
    follows, interactions = accounts.slices["follows"], accounts.slices["interactions"].sign()
    kinds = follows + follows.T + (interactions + interactions.T).sign()
    with np.errstate(invalid="ignore", divide="ignore"):
        shared = [_jaccard_sums(accounts.hashtags, advocates, group) for group in (advocates, others)]
        rates = {"hashtags": (shared[0] / (len(advocates) - 1), shared[1] / len(others), len(others))}
        for name, ties in {"following": follows, "followers": follows.T.tocsr(), "interactions": interactions}.items():
            rates[name] = (*per_possible(ties), len(no))
        # Among the accounts that an advocate has any tie with, the number of kinds.
        within, across = np.divide(per_possible(kinds), per_possible(kinds.sign()))
        return rates | {"multiple": (within, across, len(no))}


def _jaccard_sums(sets: Matrix, rows: Array, among: Array) -> Array:
    """Unpruned, and a few rows at a time, since nearly every pair shares the campaign's hashtag."""
    sizes, theirs, sums = np.diff(sets.indptr), sets[among].T.tocsr(), []
    for block in np.array_split(rows, 1 + len(rows) // 200):
        shared = (sets[block] @ theirs).tocoo()
        own, other = block[shared.row], among[shared.col]
        sums.append(
            np.bincount(
                shared.row, (own != other) * shared.data / (sizes[own] + sizes[other] - shared.data), len(block)
            )
        )
    return np.concatenate(sums)
