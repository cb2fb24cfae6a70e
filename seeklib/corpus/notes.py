"""The record of what was mended or skipped while loading."""

from dataclasses import dataclass

import pandas as pd

EXAMPLES = 3


@dataclass(frozen=True)
class Note:
    """`count` cases of `what`, with a few `examples`."""

    what: str
    count: int
    examples: tuple[str, ...]
    is_loss: bool = False
    """Part of the input is missing from the corpus or may be misread, which the user should hear without asking."""


class Notes(dict[str, Note]):
    """Notes by their heading."""

    def add(self, what: str, cases: pd.Series | list[str], is_loss: bool = False) -> None:
        """Count `cases` under the heading `what`, and keep a few of them to show."""
        if len(cases):
            earlier = self.get(what, Note(what, 0, ()))
            examples = dict.fromkeys([*earlier.examples, *(str(case)[:80] for case in cases[:50])])
            self[what] = Note(what, earlier.count + len(cases), tuple(examples)[:EXAMPLES], is_loss)
