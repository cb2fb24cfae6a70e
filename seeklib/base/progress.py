"""How long jobs tell their caller where they are."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Progress = Callable[[float, str], object]
"""Called with the share that is done, from 0 to 1, and the name of the current step."""


def silent(done: float, step: str) -> None:
    """The `Progress` of a caller who does not watch."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """Report a sub-job as the stretch from `start` to `end` of the whole."""
    return lambda done, step: progress(start + done * (end - start), step)


def track(items: Sequence[Item], progress: Progress, step: str) -> Iterator[Item]:
    """Each of `items`, reporting about a hundred times along the way."""
    every = max(1, len(items) // 100)
    for index, item in enumerate(items):
        if index % every == 0:
            progress(index / len(items), step)
        yield item
