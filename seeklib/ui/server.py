"""Starting the dashboard."""

import os

from streamlit.web import cli

from seeklib.base.errors import SeeklibError
from seeklib.base.paths import SITE

OPENS_ON = "SEEKLIB_OPENS_ON"


def serve(digest: str | None, port: int | None, open_browser: bool) -> None:
    """Streamlit finds the settings in the .streamlit folder beside app.py."""
    if port is not None and not 0 < port < 2**16:
        raise SeeklibError(f"--port must be from 1 to 65535, not {port}.")
    os.environ[OPENS_ON] = digest or "sample"
    flags = [f"--server.port={port}"] * bool(port) + ["--server.headless=true"] * (not open_browser)
    cli.main(["run", str(SITE / "app.py"), *flags], "streamlit", standalone_mode=False)
