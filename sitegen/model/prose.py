"""Text that the author wrote, as opposed to text from data."""


class Prose(str):
    r"""A label or caption in which `$…$` is math and `\$` is a dollar sign. Any other `str` stays text."""

    __slots__ = ()
