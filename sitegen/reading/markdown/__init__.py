"""Markdown as GitHub shows it, turned into a tree of HTML and slots.

Python-Markdown runs the conversion: `converter` lists the processors that it is given. It works on strings, so within
this package a slot stands in the HTML as a token, until `Document.flow` cuts the HTML there.
"""

from sitegen.reading.markdown.converter import MarkdownText
from sitegen.reading.markdown.dialects import DIRECTIVES
from sitegen.reading.markdown.document import Context, Fence, Include, no_include

__all__ = ["DIRECTIVES", "Context", "Fence", "Include", "MarkdownText", "no_include"]
