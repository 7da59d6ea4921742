"""Turns whatever a kind or the mathematics raises into words for the author."""

import decimal
from collections.abc import Iterator
from contextlib import contextmanager

from sitegen.compute.own_code import OWN_FOLDER
from sitegen.problems import Failure, Mistake, Place, Problems
from sitegen.stats.numbers import Refusal

ERRORS = (Exception, SystemExit)  # a site's own code may call `exit`


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except (Mistake, Failure):
        raise
    except Refusal as refusal:
        raise Mistake(str(refusal)) from None
    except ERRORS as error:
        raise Mistake(_explanation(error)) from None


def report(error: BaseException, problems: Problems, place: Place) -> None:
    """For `except ERRORS`, which unlike a `with` costs nothing while all goes well."""
    with problems.at(place), explained():
        raise error


def _explanation(error: BaseException) -> str:
    from traceback import walk_tb

    places = [Place(frame.f_code.co_filename, line) for frame, line in walk_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        places.append(Place(error.filename or "", error.lineno or 1))
    cause = f"{type(error).__name__}: {error.msg if isinstance(error, SyntaxError) else error}"
    if own := [place for place in places if place.file.startswith(f"{OWN_FOLDER}/")]:
        return f"the site's own code failed here:\n{own[-1]}: {cause}"
    if isinstance(error, OverflowError | decimal.DecimalException | MemoryError):
        return "a number here is too large or too small to compute with"
    if isinstance(error, RecursionError):
        return "this is nested too deeply to compute"
    return f"this could not be computed ({cause})"
