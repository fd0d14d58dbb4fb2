"""Opens pages in a real browser: with a flag to dump or print them, or under Playwright to use them."""

import os
import re
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

BROWSER = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
BROWSER_FLAGS = [
    "--headless",
    "--allow-file-access-from-files",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


def run_browser(page, action):
    """Opens a file in Chromium with a flag that says what to do, and returns the finished process."""
    flags = [*BROWSER_FLAGS, f"--user-data-dir={page.parent / 'profile'}"]
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    if is_root:
        flags.append("--no-sandbox")  # Chromium does not start as root without it
    return subprocess.run([BROWSER, *flags, action, page.as_uri()], capture_output=True, text=True, timeout=120)


def title_in_browser(page):
    """Returns a page's title once its scripts have run."""
    done = run_browser(page, "--dump-dom")
    title = re.search("<title>(.*)</title>", done.stdout)
    assert title, done.stderr
    return title.group(1)


needs_browser = pytest.mark.skipif(
    not BROWSER and not os.environ.get("CI"), reason="no Chromium on PATH or in $CHROMIUM"
)

WIDE = {"viewport": {"width": 1280, "height": 800}}
NARROW = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
_PATIENCE = 60_000  # milliseconds. Other tests may be compiling meanwhile.


@contextmanager
def driven_browser():
    """Yields a function that opens a page on a new device. At the end no script may have failed."""
    failures = []
    expect.set_options(timeout=_PATIENCE)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=BROWSER, args=BROWSER_FLAGS[1:])

        def open_page(address, **device):
            context = browser.new_context(reduced_motion="reduce", **device)
            context.set_default_timeout(_PATIENCE)
            context.on("weberror", lambda failure: failures.append(failure.error))
            page = context.new_page()
            page.goto(address)
            return page

        yield open_page
    assert not failures


def overflow(page):
    """Returns by how many pixels a page is wider than its window."""
    return page.evaluate("document.documentElement.scrollWidth") - page.viewport_size["width"]


def open_cards(place):
    """Returns the cards that lie face up in a part of a page."""
    return {each.get_attribute("data-card") for each in place.locator("[data-card]").all()}


def button(place, name):
    return place.get_by_role("button", name=name, exact=True)
