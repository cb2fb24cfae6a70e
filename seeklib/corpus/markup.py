"""What a post's own text says about it. Every rule looks at one post alone, so none can peek."""

import pandas as pd

CODE = r"(?s)```.*?(?:```|$)|`[^`\n]+`"
LINK = r"(?:https?://|www\.)\S+"


def reposted_handles(texts: pd.Series) -> pd.Series:
    """The account in a leading "RT @name", for the posts that have one."""
    return texts[texts.str.startswith("RT @")].str.extract(r"^RT @(\w+(?:[.@\-]\w+)*)", expand=False).dropna()
