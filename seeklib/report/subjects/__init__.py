"""What a page is about, made from settings alone. The page and a pin both take their views from here."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from seeklib.analysis import Analysis
from seeklib.views import View
from seeklib.views.display import Display


@dataclass(eq=False)
class Subject:
    """`settings` hold real ids. Each of the `VIEWS` takes the subject, and a pin calls it `PREFIX + name`."""

    analysis: Analysis
    display: Display
    settings: Mapping[str, str]
    PREFIX: ClassVar[str] = ""
    VIEWS: ClassVar[dict[str, Callable[[Any], View]]]

    def view(self, name: str) -> View:
        """One of the `VIEWS`."""
        return self.VIEWS[name](self)

    def topic(self, name: str) -> str:
        """What the finding is about, in a few words to stand before it where it does not say so itself."""
        return ""

    def scope(self, name: str) -> str:
        """What the controls say on the page, as a sentence for a reader who sees only this view; or nothing."""
        return ""
