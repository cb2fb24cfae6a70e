"""Labels and other decisions, in words and as a file."""

import pandas as pd

from seeklib.base.phrases import counted, listed
from seeklib.corpus.side_tables import Checked
from seeklib.views.display import Display

_NAMED_AT_MOST = 20


def import_problems(checked: Checked, hidden: bool = False) -> list[str]:
    """A sentence for the rows that match nobody, and one for each reason why rows were skipped."""

    def naming(items: pd.Series) -> str:
        shown = [str(item) for item in items.dropna()[:_NAMED_AT_MOST]]
        if hidden or not shown:
            return "."
        more = [f"{items.count() - len(shown):,} more"] if items.count() > len(shown) else []
        return f": {listed([*shown, *more])}."

    unmatched = pd.Series(checked.unmatched, dtype="str")
    problems = [f"Matching nothing in the posts ({len(unmatched):,}){naming(unmatched)}"] if len(unmatched) else []
    for reason, rows in checked.skipped.groupby("reason", sort=False):
        problems.append(f"Skipped {counted(len(rows), 'row')} with {reason}{naming(rows.id)}")
    return problems


def as_table(labels: pd.DataFrame, table: str, display: Display, campaign: str) -> pd.DataFrame:
    """For a download that can be imported again. Labels of accounts come with the handle and the campaign."""
    rows = labels[["id", "label", "note"]].astype({"label": int})
    if table == "advocates":
        rows.insert(1, "name", display.corpus.names(rows.id))
        rows["campaign"] = campaign
    return rows
