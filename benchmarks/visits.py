"""First visits to the pages on a large synthetic community: python -m benchmarks.visits [POSTS or FILE] [PAGE ...]

Each page is the first that a fresh server shows, with the posts stored and no model. The clock starts when the server
answers. `--checkout` measures another version, such as a release, and `--first` does not wait for the whole.
"""

import argparse
import os
import shutil
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import pandas as pd
from playwright.sync_api import Browser, TimeoutError

from benchmarks.scale import posts_file
from benchmarks.tables import print_table
from tests.browser.dashboard import PATHS, Visitor, chromium, server

_RESULT = "[data-testid=stMain] :is(p[style*='font-weight:600'], [data-testid=stMetric], .js-plotly-plot, iframe)"
_STATES = {
    "A first result": f'document.querySelector("{_RESULT}")',
    "All of it, on the whole": "!document.querySelector('.st-key-preview, [data-test-script-state=running]')",
}


def measured(browser: Browser, posts: Path, page: str, options: argparse.Namespace) -> dict[str, str]:
    shutil.rmtree(Path(os.environ["SEEKLIB_HOME"], "cache"), ignore_errors=True)
    row = {"Page": page}
    with server(posts, cwd=options.checkout) as address:
        start = time.perf_counter()
        visitor = Visitor(browser, address)
        visitor.page.goto(f"{address}/{'' if page == 'Overview' else page}")
        for name, test in list(_STATES.items())[: 1 if options.first else None]:
            row[name] = f"over {options.patience} s"
            with suppress(TimeoutError):
                left = options.patience - (time.perf_counter() - start)
                visitor.page.wait_for_function(test, polling=100, timeout=max(1, 1e3 * left))
                row[name] = f"{time.perf_counter() - start:.1f} s"
        visitor.context.close()
    return row


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("posts", nargs="?", default="10000000")
    parser.add_argument("pages", nargs="*", default=[path or "Overview" for path in PATHS])
    parser.add_argument("--checkout", type=Path, default=Path(__file__).parents[1])
    parser.add_argument("--first", action="store_true")
    parser.add_argument("--patience", type=int, default=180, help="seconds for each page")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        posts = posts_file(options.posts, Path(scratch))
        os.environ.update(SEEKLIB_HOME=str(Path(scratch, "home")), PYTHONPATH=str(options.checkout.resolve()))
        print_table(pd.DataFrame([measured(browser, posts, page, options) for page in options.pages]))
