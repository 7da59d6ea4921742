"""A static site generator for articles whose numbers must be right."""

__version__ = "0.2.0"
