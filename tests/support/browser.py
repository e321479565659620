"""The system's Chromium."""

import shutil
from contextlib import contextmanager

from support.servers import NotInstalledError


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright  # Most tests need no browser.

    if not (program := shutil.which("chromium")):
        raise NotInstalledError("chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)
