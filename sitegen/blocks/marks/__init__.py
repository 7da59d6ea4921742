"""The marks, one file each.

A file holds a subclass of `Mark`. If it also has a function `marks(layer, sketch)`, with the keys that it `NEEDS` and
`TAKES`, then `plot` offers it as `mark: FILE`.

`sitegen.blocks` imports some of these files, so they leave importing numpy and matplotlib until they are drawn.
"""
