"""Starting the dashboard."""

import sys
import threading
import time
from contextlib import suppress

from streamlit.runtime import Runtime, RuntimeState
from streamlit.web import cli

from seeklib.base.errors import SeeklibError
from seeklib.base.paths import SITE

_PATIENCE_SECONDS = 20


def serve(port: int | None, open_browser: bool) -> None:
    """Streamlit finds the settings in the .streamlit folder beside app.py."""
    if port is not None and not 0 < port < 2**16:
        raise SeeklibError(f"--port must be from 1 to 65535, not {port}.")
    flags = [f"--server.port={port}"] if port else []
    if not open_browser:
        flags.append("--server.headless=true")
    # A page gives way to a background fit whenever it calls NumPy, and by default then waits 5 ms for its turn.
    sys.setswitchinterval(0.0005)
    threading.Thread(target=_warm_up, daemon=True).start()
    cli.main(["run", str(SITE / "app.py"), *flags], "streamlit", standalone_mode=False)


def _warm_up() -> None:
    """While the browser starts, open the data. The fits wait for the first screen, unless nobody comes."""
    while not Runtime.exists() or Runtime.instance().state == RuntimeState.INITIAL:  # the browser waits for the server
        time.sleep(0.02)
    from seeklib.ui import filters, jobs, opening, preparing  # noqa: F401  (filters brings in the first screen's code)

    with suppress(SeeklibError, OSError):  # the page meets the same error, and explains it
        opened = opening.opened(opening.used_last())
        preparing.first_screen(opened)
        jobs.page_drawn.wait(_PATIENCE_SECONDS)
        preparing.look_ahead(opened)
