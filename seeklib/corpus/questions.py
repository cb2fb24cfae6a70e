"""Which posts ask something. The rules are English, but for the question mark, and see one post at a time."""

import pandas as pd

from seeklib.corpus.markup import CODE, LINK
from seeklib.corpus.patterns import having, replaced


def _any_of(*patterns: str) -> str:
    """One of the patterns, as whole words in any case. A space stands for a line break too."""
    return r"(?i)\b(?:" + "|".join(patterns).replace(" ", r"\s+") + r")\b"


_QUOTED_LINE = r"(?m)^\s*>.*$"
_I_AM = r"(?:i am|i.?m|i.ve been|i have been|i was)(?: \w+ly| also| still| just| now)?"
_ADVICE = "(?:help|advice|guidance|ideas?|insights?|hints?|pointers|recommendations?|suggestions?|tips)"
_REQUEST = _any_of(
    r"(?:does|has|can|could|would|did|is) (?:any|some)(?:one|body)|any(?:one|body) knows?",
    r"(?:how|where) (?:do|can|could|should|would) (?:i|we)|am i (?:missing|doing)",
    r"any (?:advice|ideas?|recommendations|suggestions|tips|hints|pointers)|please (?:help|advise)",
    r"is there (?:a|an|any|some) (?:\w+ )?way|my questions? (?:is|are)|i have a (?:\w+ )?question",
    rf"{_I_AM} (?:stuck|stumped|struggling)|i (?:\w+ )?need (?:some )?(?:help|advice)",
)
"""These ask, whatever else the post says. A plea, a trouble or a "?" asks unless the post is an announcement."""
_PLEA = _any_of(
    rf"(?:need|ask for|(?:looking|hoping|grateful) for|appreciate|has some) (?:any |some )?{_ADVICE}",
    rf"{_ADVICE}(?: \w+){{0,5}} appreciated|thanks?(?: \w+){{0,3}},? in advance|help me (?:with|understand|find)",
    rf"{_I_AM} (?:trying to|looking for|unable to|not able to|wondering (?:if|whether|how))|my (?:goal|aim) is to",
    rf"{_I_AM} having (?:\w+ )?(?:trouble|problems?|issues?)|if (?:any|some)(?:one|body) (?:can|could|knows)",
    r"i (?:can.?t|cannot|couldn.t) (?:seem to|figure out|work out)|i (?:do not|don.?t) (?:know|understand) how to",
    r"i(?: would|.d) like to (?:know|ask)|i (?:get|got|am getting|keep getting|receive) (?:\w+ ){1,3}error",
)
_TROUBLE = _any_of(
    r"errors?|problems?|issues?|trouble|bug|fail(?:s|ed|ing|ure)?|crash(?:es|ing)?|unexpected|wrong|unable",
    r"questions?|help|how to|cannot|can.t|(?:not|doesn.t|won.t) work(?:ing)?",
)
_TROUBLE_AS_SUBJECT = rf"\A[^\n]{{0,100}}(?:{_TROUBLE})(?:[^\n]*[^\s.!:])?\n(?s:.*)\b(?i:i|my|error)\b"
_ANNOUNCEMENT = _any_of(
    r"(?:pleased|happy|excited|delighted|proud|glad|thrilled) to (?:inform|offer|present|introduce|be \w+ing)",
    r"to (?:announce|invite you)|announcing|call for (?:papers|abstracts|proposals|\w+ions)|save the date|join us",
    r"(?:registrations?|applications|submissions?) (?:\w+ ){0,3}(?:open|deadline|closes?)|early.bird|last chance",
    r"(?:register|apply|enroll?) (?:now|here|today)|(?:seats|places|spots) (?:\w+ )?(?:left|available|limited)",
    r"(?:job|phd|postdoc\w*|faculty) (?:opening|position|opportunity|offer)s?|(?:ideal|successful) candidate",
    r"(?:online|upcoming|free|\w+-day) (?:course|workshop|seminar|webinar|conference)s?|(?:discount|promo) code",
    r"th(?:is|e) (?:course|workshop|seminar|webinar) (?:will|offers|covers)|we(?: are|.re) (?:hiring|recruiting)",
    r"(?:is|are) now (?:available|out|live|on cran)|(?:has been|just) released",
)
_GREETING = (
    r"(?i)\A(?:[^\pL\pN]|hi|hello|hey|good|morning|afternoon|evening|all|every(?:one|body)|guys|folks|there|today|doing"
    r"|how(?: are|.?s| is) (?:you|things|it going|every(?:one|body))|what.?s up|any(?:one|body) (?:here|around))*\z"
)
_MARK = r"[？؟]|\S[ \x{a0}]?\?(?:[^A-Za-z0-9]|\z)|[a-z]{2}\?[A-Z]"
_LOST_CHARACTER = r"[A-Za-z]\?[a-z]+[\s,.]|\d ?\? ?\d|\s\?\w[^?\n]{0,60}\w\?"
"""Where an archive has put "?" for what it could not store. In such a post, a "?" alone proves nothing."""
_WORDED_QUESTION = (
    r"(?i)(?:\A|[.!?,:\n]\s*)(?:wh(?:at|y|ere|en|o|ich)|how|is|are|do|does|did|can|could|should|would|has|any\w*)\b"
    r"[^.!?]*\?(?:\s|\z)|\?\s*\z"
)
_OWN_QUESTION = rf"(?i)\b(?:i|my)\b[^.!?]*\?(?:\s|\z)|\A(?s:.{{0,300}})(?:{_MARK})\s*\z"
"""An advert opens with a question about "you". Whoever asks about an event speaks of "I", or ends on the question."""


def asks_something(texts: pd.Series) -> pd.Series:
    """Whether each text has a question or a plea for help, outside code, links and quotations.

    Announcements, greetings and the "?" of a broken encoding do not count.

    >>> asks_something(pd.Series(["Is it open?", "Hi all, how are you?", "Keen on clay? Join us on Friday."])).tolist()
    [True, False, False]
    """
    asks = having(texts, f"[?？؟]|{_REQUEST}|{_PLEA}") | having(texts, _TROUBLE_AS_SUBJECT)
    prose = replaced(texts[asks], f"{LINK}|(?:{_QUOTED_LINE})|(?:{CODE})", "~")
    has_mark = (having(prose, _MARK) & ~having(prose, _LOST_CHARACTER)) | having(prose, _WORDED_QUESTION)
    might_ask = has_mark | having(prose, _PLEA) | having(prose, _TROUBLE_AS_SUBJECT)
    announces = having(prose, _ANNOUNCEMENT) & ~having(prose, _OWN_QUESTION)
    asks[asks] = (having(prose, _REQUEST) | (might_ask & ~announces)) & ~having(prose, _GREETING)
    return asks
