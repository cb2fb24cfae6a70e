"""Which posts ask something."""

import pandas as pd

from seeklib.corpus.markup import CODE, LINK
from seeklib.corpus.patterns import having, replaced

_QUOTED_LINE = r"(?m)^\s*>.*$"
_ASKS = (
    r"(?i)[?？؟]|\b(?:(?:does|has|can|could|would|did|is) (?:any|some)(?:one|body)|any(?:one|body) knows?"
    r"|(?:how|where) (?:do|can|could|should|would) (?:i|we)|any (?:advice|ideas|recommendations|suggestions|tips)"
    r"|please help|need (?:some )?(?:help|advice))\b"
)


def asks_something(texts: pd.Series) -> pd.Series:
    """A question mark or a stock request for help, outside code, links and quotations."""
    asks = having(texts, _ASKS)
    asks[asks] = having(replaced(texts[asks], f"{LINK}|(?:{_QUOTED_LINE})|(?:{CODE})", " "), _ASKS)
    return asks
