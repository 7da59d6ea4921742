"""Writes docs/blocks.md and docs/functions.md from the kinds' and the functions' own files."""

from pathlib import Path

from sitegen.commands._functions import function_manual
from sitegen.commands._reference import manual

ROOT = Path(__file__).parent.parent

if __name__ == "__main__":
    (ROOT / "docs/blocks.md").write_text(manual(ROOT), "utf-8")
    (ROOT / "docs/functions.md").write_text(function_manual(ROOT), "utf-8")
