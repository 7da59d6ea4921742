"""The built-in functions, by topic. A new one is one `@built_in` def in any file here.

A file's docstring heads its part of the reference. Import what is heavy inside the function that needs it.
"""
