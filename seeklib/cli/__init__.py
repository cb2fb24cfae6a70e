"""The `seeklib` command. Nothing heavy is imported until it is needed, so that --help answers at once."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence

from seeklib.base.errors import SeeklibError
from seeklib.cli.arguments import parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = parser().parse_args(arguments)
    # Arrow's own allocator holds on to freed memory, which adds a tenth to the peak on large data.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    gc.set_threshold(100_000)  # at the usual 700, collecting takes a fifth of the time spent on imports
    atexit.register(gc.freeze)  # or Python would spend a tenth of a second collecting what is about to go anyway
    try:
        from seeklib.cli.commands import run

        run(options)
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (SeeklibError, OSError) as error:
        print(f"seeklib: {error}", file=sys.stderr)
        return 1
    except MemoryError:
        print("seeklib: This data does not fit in the machine's memory.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
