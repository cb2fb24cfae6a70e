"""What a pseudonymous report withholds and the pages do not: the text of posts, which a search would trace."""

import re

import pandas as pd

from seeklib.community.search import Search, matching_rows
from seeklib.corpus import Corpus
from seeklib.views.display import Display
from seeklib.views.names import Names

WITHHELD = "[text withheld]"
QUOTED_WORDS, UNQUOTED_WORDS = 3, 8
"""So many words in a row that a post has too are taken for its text: in quotation marks, and outside them."""


class Unquoted(Display):
    """A pseudonymous `display` that quotes no post. Get it with `unquoted`."""

    def __init__(self, corpus: Corpus, display: Display) -> None:
        vars(self).update(vars(display))

    def quote(self, text: str, most: int = 400) -> str:
        return WITHHELD if text.strip() else ""


def unquoted(display: Display) -> Display:
    """`display` itself if it shows real names, else one that quotes no post."""
    if not display.hidden or isinstance(display, Unquoted):
        return display
    return display.corpus.derived(Unquoted, display)


def without_withheld(table: pd.DataFrame) -> pd.DataFrame:
    """Less the columns in which a post would have been quoted."""
    return table.drop(columns=[name for name, column in table.items() if WITHHELD in column.tolist()])


def typed_words(display: Display, text: str) -> str:
    """A query or a subject. Under pseudonyms it names nobody, and a long one is withheld, since it could be a post."""
    if not display.hidden:
        return text
    words = text.replace('"', " ").split()
    return WITHHELD if len(words) > QUOTED_WORDS else " ".join(map(display.words, words))


def own_words(display: Display, text: str) -> str:
    """The analyst's `text`. Under pseudonyms, names and links are replaced, and what repeats a post is withheld."""
    if not display.hidden or not text:
        return text
    text = _without_posts(display.corpus, text)
    lowered = text.lower()
    whole = {
        name: shown for name, shown in display.corpus.derived(_whole_names, display).items() if name.lower() in lowered
    }
    # A single word counts only as it is spelt, since many names are also words.
    patterns = [f"(?i:{re.escape(name)})" if " " in name else re.escape(name) for name in whole]
    patterns = [re.escape(WITHHELD), *sorted(patterns, key=len, reverse=True)]
    pieces = re.split(rf"(?<![\w@#/.-])({'|'.join(patterns)})(?![\w@])", text)
    pseudonyms = {name.lower(): shown for name, shown in whole.items()}
    pieces[::2] = map(display.disguised, pieces[::2])
    pieces[1::2] = [pseudonyms.get(piece.lower(), WITHHELD) for piece in pieces[1::2]]
    return "".join(pieces)


def _whole_names(corpus: Corpus, display: Display) -> dict[str, str]:
    """The pseudonym for each name but numbers and plain words; and for itself, so that a typed one stays whole."""
    key = display.key()
    is_word = key.name.isin(corpus.derived(Names).ordinary)
    named = key[(key.name.str.len() > 1) & ~key.name.str.isdigit() & ~is_word]
    return dict(zip([*named.name, *key.pseudonym], [*named.pseudonym, *key.pseudonym], strict=True))


def _without_posts(corpus: Corpus, text: str) -> str:
    def is_posted(passage: str) -> bool:
        return bool(len(matching_rows(corpus, Search('"' + " ".join(re.findall(r"\w+", passage)) + '"'))))

    def quotation(match: re.Match[str]) -> str:
        return WITHHELD if len(re.findall(r"\w+", match[0])) >= QUOTED_WORDS and is_posted(match[0]) else match[0]

    text = re.sub(r'["“„«][^"“”„«»]+["”“»]', quotation, text)
    words = list(re.finditer(r"\w+", text))
    letters = list(text)
    for first, last in zip(words, words[UNQUOTED_WORDS - 1 :], strict=False):
        if is_posted(text[first.start() : last.end()]):
            letters[first.start() : last.end()] = "\0" * (last.end() - first.start())
    return re.sub("\0+", WITHHELD, "".join(letters))
