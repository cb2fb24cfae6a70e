"""Posts stored as HTML, as plain text with code in backticks."""

import html

import pandas as pd

from seeklib.corpus.patterns import having, replaced

_REWRITES = (
    (r"<pre\b[^>]*>\s*(?:<code\b[^>]*>)?|(?:</code>\s*)?</pre>", "\n```\n"),
    (r"</?code\b[^>]*>", "`"),
    (r"<blockquote\b[^>]*>\s*", "\n> "),
    (r"(?:<br\b[^>]*>|</(?:p|li|div|h\d|tr|td)>)\s*", "\n"),
    (r"<[a-zA-Z/!][^>]*>", ""),
)
_ENTITIES = {"&lt;": "<", "&gt;": ">", "&quot;": '"', "&#39;": "'", "&amp;": "&"}


def plain_text(markup: pd.Series) -> pd.Series:
    for pattern, replacement in _REWRITES:
        markup = replaced(markup, pattern, replacement)
    return unescaped(markup).str.strip()


def unescaped(texts: pd.Series) -> pd.Series:
    """Arrow handles the texts whose only entities are the common few, which is nearly all."""
    unusual = having(replaced(texts, "|".join(_ENTITIES), ""), "&#|&[a-zA-Z]")
    plain = texts
    for entity, character in _ENTITIES.items():
        plain = plain.str.replace(entity, character, regex=False)
    return plain.mask(unusual, texts[unusual].map(html.unescape)) if unusual.any() else plain
