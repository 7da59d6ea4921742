"""Other generators' Markdown, mapped onto our own boxes, references, code and math. What has no match is refused.

A module adds kinds of block, directives (fences with a name in braces) or inline forms, and this one lists them all.
"""

from sitegen.reading.markdown.dialects import bookdown, cells, hugo, jekyll, mkdocs, myst, pandoc, quarto, roles
from sitegen.reading.markdown.dialects.addresses import plain_address
from sitegen.reading.markdown.dialects.definitions import DefinitionList
from sitegen.reading.markdown.dialects.fenced import AnyFenced, ColonFenced
from sitegen.reading.markdown.dialects.html import AnyHtml, TagsAboveBlock, Wrapper
from sitegen.reading.markdown.dialects.myst import DIRECTIVES
from sitegen.reading.markdown.dialects.tables import AnyParagraph, GridTable, SimpleTable

# Tried in this order, before the blocks of plain Markdown.
BLOCKS = (
    ColonFenced,
    myst.TargetLabel,
    myst.Unseen,
    mkdocs.Admonition,
    mkdocs.SlashFenced,
    mkdocs.Snippet,
    mkdocs.Contents,
    mkdocs.Abbreviation,
    Wrapper,
    TagsAboveBlock,
    jekyll.Highlight,
    jekyll.Comment,
    jekyll.Raw,
    hugo.Shortcode,
    DefinitionList,
    GridTable,
    SimpleTable,
)
PANDOC_BLOCKS = (
    bookdown.TextReference,
    bookdown.PartHeading,
    pandoc.LetteredList,
    pandoc.LineBlock,
    pandoc.PrintCommand,
)

INLINE = (*roles.INLINE, *quarto.INLINE, *bookdown.INLINE, *jekyll.INLINE, *hugo.INLINE, *mkdocs.INLINE)
PANDOC_INLINE = (*cells.PANDOC_INLINE, *bookdown.PANDOC_INLINE, *pandoc.PANDOC_INLINE)

__all__ = [
    "BLOCKS",
    "DIRECTIVES",
    "INLINE",
    "PANDOC_BLOCKS",
    "PANDOC_INLINE",
    "AnyFenced",
    "AnyHtml",
    "AnyParagraph",
    "plain_address",
]
