"""One self-contained HTML file for people who do not code: to read, check, present and print."""

from collections.abc import Sequence

from seeklib.analysis import Analysis
from seeklib.base.errors import SeeklibError
from seeklib.base.phrases import listed
from seeklib.base.progress import Progress, silent
from seeklib.report.pinboard import Pinboard
from seeklib.report.pins import Pin
from seeklib.report.withholding import own_words


def build(
    analysis: Analysis,
    real_names: bool = False,
    sections: Sequence[str] | None = None,
    progress: Progress = silent,
    pins: Sequence[Pin] | None = None,
    title: str = "",
) -> str:
    """The HTML of a report on these `pins`, these `starts.SECTIONS`, the stored pins or the start that fits.

    Unless `real_names`, nobody is named and no post is quoted. What the data cannot fill is left out of a start or a
    section, but one of `pins` is mentioned.

    >>> import pandas as pd
    >>> from seeklib import Corpus
    >>> corpus = Corpus(pd.DataFrame({"author_id": ["ann", "bob"], "created_at": "2024-01-01", "text": "Hello"}))
    >>> "<h1>Our week</h1>" in build(Analysis(corpus), pins=[Pin("writers")], title="Our week")
    True
    """
    from seeklib.report import starts, writing  # they import most views, and every page imports this package

    display = analysis.display_for(pseudonyms=not real_names)
    kind = "Community report" if sections is not None else "Report"
    if pins is None and sections is None:
        stored = Pinboard(analysis)
        pins = stored.pins
        title = title or stored.title
    if pins:
        wanted = list(pins)
    elif sections is not None:
        if not set(sections) <= set(starts.SECTIONS):
            raise SeeklibError(f"The sections are {listed([repr(name) for name in starts.SECTIONS])}.")
        wanted = [pin for name in sections for pin in starts.SECTIONS[name](analysis, name)]
    else:
        kind = starts.chosen(analysis)
        wanted = starts.STARTS[kind](analysis)
    if real_names:
        kind += f": {analysis.corpus.name}"  # a file can be called after a person
    return writing.written(analysis, display, wanted, own_words(display, title) or kind, bool(pins), progress)
