"""Word lists for reason, affinity and emotion. The built-in ones are English."""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
import pandas as pd

from seeklib.base.errors import SeeklibError
from seeklib.numerics.arrays import Array
from seeklib.text.terms import Terms, stemmer

CATEGORIES = ("reason", "affinity", "positive", "negative")
_REASON = """accordingly analysis argue argument assume basis because cause compare conclude conclusion consequence
consequently data demonstrate depend due effect estimate evidence example explain explanation fact figures hence imply
infer justify logic logical outcome percent proof prove rational rationale reason research result since statistics
study survey thereby therefore thus unless whereas"""
_AFFINITY = """admire ally appreciate belong brother buddy colleague community companion comrade congrats
congratulations dear everyone family fellow folks friend friendship grateful join mate neighbor neighborhood neighbour
neighbourhood our ours ourselves pal partner proud share sister solidarity team thank together unite unity us volunteer
we we'll we're we've welcome"""
_ENGLISH = "the and of to you that for with this my it we are have what how"
_LIWC_NAMES = {
    "reason": ("reason", "cause", "causation"),
    "affinity": ("affinity", "social"),
    "positive": ("positive", "posemo", "emo_pos"),
    "negative": ("negative", "negemo", "emo_neg"),
}


@cache
def valences() -> dict[str, float]:
    """From −4 to 4 for each stem, from the VADER lexicon (Hutto and Gilbert, 2014; MIT licence)."""
    lines = files("vaderSentiment").joinpath("vader_lexicon.txt").read_text("utf-8").splitlines()
    rated = pd.DataFrame([line.split("\t")[:2] for line in lines], columns=["word", "valence"])
    rated = rated[rated.word.str.fullmatch("[a-z]{2,}")]
    return rated.valence.astype(float).groupby(rated.word.map(stemmer())).mean().to_dict()


def sentiment_levels(terms: list[str]) -> Array:
    """From −5 to 5; missing for a word that the lexicon lacks."""
    return np.round(np.array([valences().get(term, np.nan) for term in terms]) * 5 / 4)


@dataclass(frozen=True)
class WordLists:
    """A user's own (category, word) pairs, where a word may end in `*`. They replace a category's built-in list."""

    own: tuple[tuple[str, str], ...] = ()

    @classmethod
    def parse(cls, text: str) -> "WordLists":
        """From a LIWC .dic file, or from lines of `word,category`."""
        categories = {name: category for category, names in _LIWC_NAMES.items() for name in names}
        sections = re.split(r"(?m)^%\s*$", text.lower().lstrip("\ufeff"))
        if len(sections) >= 3:
            numbered = [line.split() for line in sections[1].splitlines()]
            categories = {
                entry[0]: categories[entry[1]] for entry in numbered if len(entry) > 1 and entry[1] in categories
            }
        entries = [re.split(r"[\t,; ]+", line.strip()) for line in sections[-1].splitlines()]
        own = tuple((categories[mark], word) for word, *marks in entries for mark in marks if mark in categories)
        if not own:
            raise SeeklibError(
                f"The word list names none of {', '.join(CATEGORIES)}. Write lines such as 'because,reason'."
            )
        return cls(own)

    def is_built_in(self, category: str) -> bool:
        """Whether the user gave no words for the category."""
        return all(listed != category for listed, _ in self.own)

    def members(self, category: str, words: Terms) -> Array:
        """For each term of `words`, whether it is in the category."""
        member = np.zeros(len(words.ids), bool)
        if not self.is_built_in(category):
            own = [word for listed, word in self.own if listed == category]
            member[words.find(" ".join(word for word in own if not word.endswith("*")))[0]] = True
            starts = tuple(word[:-1] for word in own if word.endswith("*"))
            return member | np.array([spelling.startswith(starts) for spelling in words.spellings], bool)
        if category in ("reason", "affinity"):
            member[words.find(_REASON if category == "reason" else _AFFINITY)[0]] = True
            return member
        sign = 1 if category == "positive" else -1
        # Mild words such as "want" and "no" say little about emotion.
        strong = [stem for stem, valence in valences().items() if sign * valence >= 1.5]
        member[[words.ids[stem] for stem in strong if stem in words.ids]] = True
        return member


def english_markers(words: Terms) -> Array:
    """For each term, whether it is one of the commonest English words."""
    return np.isin(np.arange(len(words.ids)), words.find(_ENGLISH)[0])


def is_english(common: Array, totals: Array) -> Array:
    """For each writer, from their count of `english_markers` and of all words. A brief one follows the majority."""
    return (common + 50 * common.sum() / max(totals.sum(), 1)) / (totals + 50) >= 0.04
