"""Prints a page to PDF with the Chrome or Chromium that is installed."""

import os
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from sitegen.problems import Refused

_SECONDS = 300
_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge")
_OFF_THE_PATH = (
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"%ProgramFiles%\Google\Chrome\Application\chrome.exe",
    r"%ProgramFiles(x86)%\Google\Chrome\Application\chrome.exe",
    r"%LocalAppData%\Google\Chrome\Application\chrome.exe",
    r"%ProgramFiles(x86)%\Microsoft\Edge\Application\msedge.exe",
)
_FLAGS = ("--headless", "--no-pdf-header-footer", "--no-first-run", "--disable-background-networking")


def find_browser(given: str | None) -> str:
    candidates = [given] if given else [*_NAMES, *map(os.path.expandvars, _OFF_THE_PATH)]
    for program in filter(None, map(shutil.which, candidates)):
        return program
    if given:
        raise Refused(f"there is no program {given}; --browser takes the path of Chrome or Chromium")
    raise Refused(
        "a PDF is printed by Chrome or Chromium, and neither was found; "
        "install one, name it with --browser, or export to .html and print that"
    )


def pdf_of(html: bytes, browser: str) -> bytes:
    with TemporaryDirectory(prefix="sitegen-", ignore_cleanup_errors=True) as folder:
        page, pdf = Path(folder, "page.html"), Path(folder, "page.pdf")
        page.write_bytes(html)
        command = [browser, *_FLAGS, f"--user-data-dir={Path(folder, 'profile')}", f"--print-to-pdf={pdf}"]
        if hasattr(os, "geteuid") and os.geteuid() == 0:  # as in a container, where it does not start otherwise
            command.append("--no-sandbox")
        try:
            run = subprocess.run([*command, page.as_uri()], capture_output=True, timeout=_SECONDS, check=False)
        except subprocess.TimeoutExpired:
            raise Refused(f"{browser} had not printed the page after {_SECONDS} s") from None
        if not pdf.is_file():
            last_words = run.stderr.decode(errors="replace").strip().splitlines()[-3:]
            raise Refused("\n".join([f"{browser} could not print the page", *last_words]))
        return pdf.read_bytes()
