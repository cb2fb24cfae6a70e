"""What a command hands back, and the files that it writes."""

from pathlib import Path

import pandas as pd

from seeklib.base.files import write
from seeklib.views import exports

Output = tuple[str, list[str]]
"""What to print, and remarks for standard error."""


def save(content: pd.DataFrame | bytes, path: Path) -> None:
    """A table is written as Excel if the name ends in .xlsx, and else as CSV."""
    if isinstance(content, pd.DataFrame):
        content = exports.to_excel(content) if path.suffix.lower() == ".xlsx" else exports.to_csv(content)
    path.parent.mkdir(parents=True, exist_ok=True)
    write(content, path)
