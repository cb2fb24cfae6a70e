"""What a pseudonymous report withholds and the pages do not: the text of posts, which a search would trace."""

import re

import pandas as pd

from seeklib.community.search import Search, matching_rows
from seeklib.corpus import Corpus
from seeklib.corpus.markup import LINK
from seeklib.numerics.arrays import Array
from seeklib.views.display import Display
from seeklib.views.names import Names

WITHHELD = "[text withheld]"
QUOTED_WORDS = 3
WHOLE_POST_WORDS = 4
UNQUOTED_WORDS = 8
"""So many of a post's words in a row count as its text: in quotation marks, as the whole post, and otherwise."""
_NUMBER = r"(?<![\w@/])(?<!\d[.,:])\d+(?![\w%]|[.,:]\d)"
_CALLED_AN_ID = r"(?i:\b(?:user|account|member|person|author|id) #?)"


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


def own_words(display: Display, text: str, about: str = "") -> str:
    """The analyst's `text`. Under pseudonyms, names and links are replaced, and what repeats a post is withheld.

    `about` is the text of the view that it is written on, which tells a short numeric id from a count.
    """
    if not display.hidden or not text:
        return text
    text = _without_short_ids(display, _without_posts(display.corpus, text), about)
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


def _without_short_ids(display: Display, text: str, about: str) -> str:
    """A number is an id if it is called one, or if the view shows that person and has no such figure."""
    figures = re.findall(_NUMBER, about)

    def renamed(match: re.Match[str]) -> str:
        called, number = match.groups("")
        if display.history.people.numbers(pd.Series([number]))[0] < 0:
            return match[0]
        pseudonym = display.names([number])[0]
        return called + pseudonym if called or (pseudonym in about and number not in figures) else match[0]

    return re.sub(rf"({_CALLED_AN_ID})?({_NUMBER})", renamed, text)


def _whole_names(corpus: Corpus, display: Display) -> dict[str, str]:
    """The pseudonym for each name but numbers and plain words; and for itself, so that a typed one stays whole."""
    key = display.key()
    is_word = key.name.isin(corpus.derived(Names).ordinary)
    named = key[(key.name.str.len() > 1) & ~key.name.str.isdigit() & ~is_word]
    return dict(zip([*named.name, *key.pseudonym], [*named.pseudonym, *key.pseudonym], strict=True))


def _posts_with(corpus: Corpus, passage: str) -> Array:
    return matching_rows(corpus, Search('"' + " ".join(re.findall(r"\w+", passage)) + '"'))


def _passages(text: str, length: int) -> list[str]:
    """Every run of so many words."""
    words = list(re.finditer(r"\w+", text))
    return [text[first.start() : last.end()] for first, last in zip(words, words[length - 1 :], strict=False)]


def _without_posts(corpus: Corpus, text: str) -> str:
    quoted = [part for part in re.findall(r'["“„«][^"“”„«»]+["”“»]', text) if _passages(part, QUOTED_WORDS)]
    copied = [part for part in (*quoted, *_passages(text, UNQUOTED_WORDS)) if len(_posts_with(corpus, part))]
    for passage in _passages(text, WHOLE_POST_WORDS):
        posts = corpus.posts.text.take(_posts_with(corpus, passage)).drop_duplicates()
        copied += [post for post in (re.sub(LINK, "", post).strip() for post in posts) if passage in post in text]
    letters = list(text)
    for part in copied:
        for found in re.finditer(re.escape(part), text):
            letters[found.start() : found.end()] = "\0" * len(part)
    return re.sub("\0+", WITHHELD, "".join(letters))
