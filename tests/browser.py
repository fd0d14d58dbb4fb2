"""Opens pages in a real browser."""

import os
import re
import shutil
import subprocess

import pytest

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
