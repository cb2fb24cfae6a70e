"""How labelled advocates differ from other accounts: Table 8 of Ranganath (2017), and the telling words."""

import numpy as np
import pandas as pd

from seeklib.advocacy.accounts import Accounts
from seeklib.advocacy.strategies import LABELS
from seeklib.base.errors import SeeklibError
from seeklib.evaluation.shuffling import means_differ
from seeklib.evaluation.statistics import LEVEL, effect, holm, logistic_coefficient
from seeklib.evaluation.tie_contrasts import tie_tests
from seeklib.numerics.arrays import Array, Matrix

MOST_COMPARED = 2_000
_COLUMNS = (
    "strategy", "label", "test", "advocates", "others", "statistic", "p", "effect", "low", "high",
    "n_advocates", "n_others",
)  # fmt: skip


def groups(accounts: Accounts, known: Array, labels: Array) -> tuple[Array, Array]:
    """The rows of the labelled advocates, and of all the other accounts, labelled or not.

    Predicted advocates never count: they were picked by these very strategies. Of a group above `MOST_COMPARED`,
    that many are drawn at random.
    """
    if labels.sum() < 2:
        raise SeeklibError("Label at least two accounts as advocates to see what they do differently.")
    if labels.sum() == len(accounts):
        raise SeeklibError("Every account here is labelled as an advocate, so there is nobody to compare them with.")
    drawn = np.random.default_rng(0).permutation(len(accounts))
    is_advocate = np.isin(drawn, known[labels])
    return np.sort(drawn[is_advocate][:MOST_COMPARED]), np.sort(drawn[~is_advocate][:MOST_COMPARED])


def strategy_table(accounts: Accounts, advocates: Array, others: Array) -> pd.DataFrame:
    """A row for each strategy and kind of tie. `p` comes from shuffling the labels, and `p_corrected` is Holm's.

    `statistic` is the paper's: a logistic coefficient for a strategy, and a paired t for a kind of tie.
    For ties, `advocates` and `others` are an advocate's ties per possible tie with each group.
    """
    rows = [_strategy_test(accounts.strategies[name], advocates, others) for name in LABELS]
    table = pd.DataFrame(rows + tie_tests(accounts, advocates, others), columns=_COLUMNS)
    return table.assign(p_corrected=holm(table.p.to_numpy()))


def _strategy_test(values: pd.Series, advocates: Array, others: Array) -> dict[str, object]:
    yes = values.iloc[advocates].dropna()
    no = values.iloc[others].dropna()
    size, low, high = effect(yes.to_numpy(), no.to_numpy())
    return {
        "strategy": values.name,
        "label": LABELS[values.name],
        "test": "logistic",
        "advocates": yes.mean(),
        "others": no.mean(),
        "statistic": logistic_coefficient(yes.to_numpy(), no.to_numpy()),
        "p": np.nan if np.isnan(size) else means_differ(yes.to_numpy(), no.to_numpy()),
        "effect": size,
        "low": low,
        "high": high,
        "n_advocates": len(yes),
        "n_others": len(no),
    }


def telling_words(accounts: Accounts, advocates: Array, others: Array) -> pd.DataFrame:
    """Words and hashtags that more of the advocates use than chance allows, clearest first.

    `advocates` and `others` are the shares of each group that used the `word`, and `n_advocates` and `n_others` the
    counts. `p` is exact over all shuffles of the labels (Fisher's test), and `p_corrected` allows for every word tried.
    """
    from scipy.stats import hypergeom

    spellings, used = accounts.derived(_word_use)
    yes = used[advocates].sum(axis=0).round().astype(int)
    no = used[others].sum(axis=0).round().astype(int)
    p = hypergeom.sf(yes - 1, len(advocates) + len(others), yes + no, len(advocates))
    columns = {
        "word": spellings,
        "advocates": yes / len(advocates),
        "others": no / len(others),
        "p": p,
        "p_corrected": holm(p),
        "n_advocates": yes,
        "n_others": no,
    }
    table = pd.DataFrame(columns)
    return table[table.p_corrected < LEVEL].sort_values("p", kind="stable").head(200)


def _word_use(accounts: Accounts) -> tuple[Array, Matrix]:
    words = accounts.history.words
    terms = accounts.commonest(np.flatnonzero(words.is_content), 5_000)
    return words.spellings[terms], accounts.summed(words.counts, terms).sign()
