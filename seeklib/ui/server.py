"""Starting the dashboard."""

from streamlit.web import cli

from seeklib.base.errors import SeeklibError
from seeklib.base.paths import SITE


def serve(port: int | None, open_browser: bool) -> None:
    """Streamlit finds the settings in the .streamlit folder beside app.py."""
    if port is not None and not 0 < port < 2**16:
        raise SeeklibError(f"--port must be from 1 to 65535, not {port}.")
    flags = [f"--server.port={port}"] if port else []
    if not open_browser:
        flags.append("--server.headless=true")
    cli.main(["run", str(SITE / "app.py"), *flags], "streamlit", standalone_mode=False)
