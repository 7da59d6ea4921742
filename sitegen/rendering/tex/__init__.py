"""TeX to MathML, on the math-core library.

A formula goes from `nodes` through `macros` and, if displayed, `numbering`, to the `translator`.
"""

from sitegen.rendering.tex.typesetter import Typesetter, plain_text
from sitegen.rendering.tex.values import label_formula

__all__ = ["Typesetter", "label_formula", "plain_text"]
