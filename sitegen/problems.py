"""What went wrong, where, and how to mend it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

# A message may quote a file, whose control characters a terminal would obey.
_CONTROLS = {code: " " for code in (*range(0x20), *range(0x7F, 0xA0)) if chr(code) not in "\t\n"}


class Place(NamedTuple):
    """A line of a file, whose path is relative to the site and written with forward slashes."""

    file: str
    line: int = 1

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Problem(NamedTuple):
    place: Place
    message: str

    def __str__(self) -> str:
        return f"{self.place}: {self.message}".translate(_CONTROLS)


class Mistake(ValueError):
    """Something that the author can mend.

    Whoever catches it knows the line being worked on. `place` names a better one, such as a cell of a data
    file, and `parameter` points at the line of one of a block's parameters.
    """

    def __init__(self, message: str, place: Place | None = None, *, parameter: str | None = None) -> None:
        super().__init__(message)
        self.place = place
        self.parameter = parameter


class NotFound(Mistake):
    """Often it is only asked whether a name or a file exists, so the slow search for advice waits until it is read."""

    def __init__(self, message: str, advice: Callable[[], str]) -> None:
        super().__init__(message)
        self._advice = advice

    def __str__(self) -> str:
        return super().__str__() + self._advice()


class Failure(Exception):
    """The end of a run that cannot go on, with every problem that it found."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = sorted(set(problems))
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class AlreadyReported(Failure):
    """Stops work that needs something whose own problem has been recorded."""

    def __init__(self) -> None:
        super().__init__([])


class WrongCall(Exception):
    """The command line is at fault, not the site."""


class Refused(Exception):
    """An action that would have harmed something, or that the system did not allow."""


class Problems(list[Problem]):
    """Collects problems, so that one run reports them all."""

    def add(self, place: Place, message: str) -> None:
        self.append(Problem(place, message))

    def at(self, place: Place) -> "_Recording":
        """Record a mistake made in the `with` body, and carry on after it."""
        return _Recording(self, place)

    def stop_if_any(self) -> None:
        if self:
            raise Failure(self)


class _Recording:
    """A class, since it stands around nearly every step, and one made by `contextmanager` is five times as slow."""

    def __init__(self, problems: Problems, place: Place) -> None:
        self._problems = problems
        self._place = place

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> bool | None:
        if isinstance(error, Mistake):
            self._problems.add(error.place or self._place, str(error))
        elif isinstance(error, Failure):
            self._problems.extend(error.problems)
        else:
            return None
        return True


@contextmanager
def about(parameter: str, path: str = "") -> Iterator[None]:
    """A mistake that has no cell to point at points at the parameter."""
    try:
        yield
    except Mistake as mistake:
        if mistake.place:
            raise
        raise Mistake(f"`{path or parameter}`: {mistake}", parameter=parameter) from None


def closest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The known word that `word` is probably a slip for."""
    from difflib import get_close_matches

    by_lower_case = {name.lower(): name for name in known}
    matches = get_close_matches(word.lower()[:200], by_lower_case, n=1, cutoff=cutoff)
    return by_lower_case[matches[0]] if matches else None


def hint(word: str, known: Iterable[str], listed: bool = True) -> str:
    """The end of a message about an unknown word: the likely one, or else a short list of choices."""
    choices = list(known)
    if likely := closest(word, choices, cutoff=0.65):
        return f"; did you mean `{likely}`?"
    return f"; choose from {', '.join(f'`{name}`' for name in choices)}" if listed and 0 < len(choices) <= 12 else ""


def shorten(text: str, longest: int = 80) -> str:
    return str(text) if len(text) <= longest else f"{text[: longest - 1]}…"
