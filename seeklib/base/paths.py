"""Where the dashboard's files are."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# A wheel carries them inside the package; a checkout has them beside it.
SITE = _PACKAGE / "site" if (_PACKAGE / "site").is_dir() else _PACKAGE.parent
SAMPLE = SITE / "sample_data"
SAMPLE_NAME = "Sample town"
SAMPLE_CAMPAIGN = "#meadowvote"
