"""How the strategies changed over a campaign."""

import numpy as np
import pandas as pd

from seeklib.advocacy.accounts import Accounts

STAGES = 5


def by_stage(accounts: Accounts) -> pd.DataFrame:
    """The strategies measured anew in each stage, by its `start` and `id`, for the accounts that posted in it.

    The stages run from the campaign's first post to its last, and have about equally many of its posts.
    """
    history = accounts.history
    on_topic = accounts.rows[accounts.on_topic[accounts.rows]]
    starts = np.unique(history.times[on_topic[np.arange(STAGES) * len(on_topic) // STAGES]])
    ends = [*starts[1:], np.nextafter(history.times[on_topic[-1]], np.inf)]
    stages = {}
    for start, end in zip(starts, ends, strict=True):
        stage = accounts.during(start, end)
        stages[pd.Timestamp(start, unit="s")] = stage.strategies.iloc[np.unique(stage.owners)]
    return pd.concat(stages, names=["start"])
