"""Writing to a terminal."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from seeklib.base.progress import Progress

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def say(text: str, aside: bool = False) -> None:
    """Names and posts can hold escape codes, which a terminal would obey. An aside goes to standard error."""
    stream = sys.stderr if aside else sys.stdout
    print(
        _CONTROL.sub(" ", text).encode(stream.encoding or "utf-8", "replace").decode(stream.encoding or "utf-8"),
        file=stream,
    )


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """On standard error, once a second has passed; in a log file, only now and then."""
    pause = 0.2 if sys.stderr.isatty() else 10
    with tqdm(
        total=1.0,
        delay=max(1, pause),
        mininterval=pause,
        miniters=0,
        leave=False,
        bar_format="{desc} {percentage:3.0f}%|{bar:24}| {elapsed}",
    ) as bar:

        def show(done: float, step: str) -> None:
            bar.set_description_str(step, refresh=False)
            bar.update(done - bar.n)

        yield show
