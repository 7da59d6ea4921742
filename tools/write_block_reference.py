"""Writes docs/blocks.md from the kinds' own files."""

from pathlib import Path

from sitegen.commands._reference import manual

ROOT = Path(__file__).parent.parent

if __name__ == "__main__":
    (ROOT / "docs/blocks.md").write_text(manual(ROOT), "utf-8")
