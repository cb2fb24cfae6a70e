"""The ranked accounts."""

import pandas as pd

from seeklib.advocacy.finder import AdvocateFinder
from seeklib.views import View
from seeklib.views.display import Display

CAUTION = "Advocacy is not wrongdoing, and a score is not proof: it says how much an account resembles known advocates."
LEAD_CAUTION = (
    "This is a lead, not a classification: it ranks accounts by habits that advocates "
    "often have. Advocacy is not wrongdoing."
)


def ranking(finder: AdvocateFinder, display: Display, rows: pd.DataFrame) -> View:
    """`rows` are some of `finder.ranking()`. Scores only order the accounts, so no count of advocates is estimated."""
    labels = finder.known[1]
    total = len(finder.scores)
    if finder.is_lead:
        finding = f"No advocate is labelled yet among these {total:,} accounts. These are the first to look at."
    else:
        labelled = (
            "1 is labelled as an advocate" if labels.sum() == 1 else f"{labels.sum():,} are labelled as advocates"
        )
        finding = f"Of {total:,} accounts, {labelled}."
        if len(labels) < total:
            finding += " The rest are ranked by resemblance, which does not say how many more there are."
    columns = {
        "Rank": rows.index + 1,
        "Account": display.names(rows.id),
        "Score": rows.score,
        "Label": rows.label.map({1: "Advocate", 0: "Not one"}).fillna(""),
        "On it" if finder.accounts.campaign.terms else "Posts": rows.campaign_posts,
    }
    counting = "“On it” counts the account’s posts on the campaign. " if finder.accounts.campaign.terms else ""
    return View(finding, table=pd.DataFrame(columns), reading=counting + (LEAD_CAUTION if finder.is_lead else CAUTION))
