"""A real server, and a real browser on it."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import urlopen

from playwright.sync_api import sync_playwright

from seeklib.ui.navigation import PAGES
from tests.oracles import missing

PATIENCE_MS = 240_000
PATHS = ["" if path == "app.py" else Path(path).stem for path, _ in PAGES.values()]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def server(*data, program=(sys.executable, "-m", "seeklib", "app", "--no-browser", "--port"), cwd=None):
    """Yields its address. It ends by being killed, and must not have logged a traceback."""
    port = free_port()
    with tempfile.TemporaryFile("w+") as log:
        line = [*map(str, program), str(port), *map(str, data)]
        process = subprocess.Popen(line, stdout=log, stderr=log, cwd=cwd, start_new_session=True)
        try:
            while process.poll() is None:
                with suppress(OSError):
                    urlopen(f"http://127.0.0.1:{port}/_stcore/health").close()
                    break
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}"
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, 9)
            process.wait()
            log.seek(0)
            assert "Traceback" not in (printed := log.read()), printed[-4000:]


@contextmanager
def chromium():
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        missing("Browser tests need chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


class Visitor:
    """`outside` lists the requests for anything but the dashboard; they are stopped before they leave."""

    def __init__(self, browser, address, **context):
        self.address, self.outside = address, []
        self.context = browser.new_context(**{"viewport": {"width": 1366, "height": 900}} | context)
        self.context.set_default_timeout(PATIENCE_MS)
        self.context.route(lambda url: url.startswith("http") and not url.startswith(f"{address}/"), self._stop)
        self.page = self.context.new_page()
        self.main = self.page.get_by_test_id("stMain")

    def _stop(self, route):
        self.outside.append(route.request.url)
        route.abort()

    def settle(self):
        """Wait until the script has been idle for a moment, with no preview or stand-in; return the page's text."""
        idle = "[data-testid=stApp][data-test-script-state=notRunning]:not(:has(.st-key-preview, .st-key-learning))"
        for _ in range(2):
            self.page.wait_for_timeout(250)
            self.page.wait_for_selector(idle)
        # A kind of element is fetched when first shown, and has a placeholder until then.
        self.page.wait_for_selector("[data-testid=stSkeleton]:visible", state="detached")
        assert not self.page.get_by_test_id("stException").count()
        return self.main.inner_text()

    def open(self, path=""):
        self.page.goto(f"{self.address}/{path}")
        self.main.locator("h1").wait_for()
        return self.settle()

    def press(self, name, role="button", **options):
        self.page.get_by_role(role, name=name, **options).first.click()
        return self.settle()

    def type(self, label, text):
        box = self.page.get_by_label(label, exact=True)
        box.fill(text)
        box.press("Enter")
        return self.settle()

    def download(self, name):
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name=name).first.click()
        return download.value.path()

    def column(self, number):
        """Of the page's first table."""
        return self.main.locator(".rows").first.locator(f"td:nth-child({number})").all_inner_texts()
