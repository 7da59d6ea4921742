"""Finds a block kind by name, among the site's own files and the built-in ones."""

import decimal
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from traceback import walk_tb
from types import ModuleType
from typing import Any, get_type_hints

from sitegen import blocks
from sitegen.blocks import Parameters, Values
from sitegen.compute.conversion import is_subclass
from sitegen.model.results import View
from sitegen.problems import Failure, Mistake, Place, hint
from sitegen.stats.numbers import Refusal
from sitegen.storage.files import SiteFiles

OWN_FOLDER = "blocks"
NOT_COMPUTED = ("show", "when", "controls")


@dataclass(frozen=True)
class Kind:
    name: str
    doc: str
    parameters: type[Parameters]
    values: type[Values]
    compute: Callable[[Any], Values]
    views: dict[str, Callable[[Any], View]]
    shown_by_default: bool


class Kinds:
    def __init__(self, files: SiteFiles) -> None:
        self._files = files

    def names(self) -> list[str]:
        return sorted({*_built_in_names(), *self._own_names()})

    def named(self, name: str) -> Kind:
        # The site's own kind comes first, so that a later built-in one of the same name cannot change a site.
        if name in self._own_names():
            self._files.note_unrepeatable()  # Python can read anything
            path = f"{OWN_FOLDER}/{name}.py"
            return _own(name, path, self._files.text(path))
        if name in _built_in_names():
            return _built_in(name)
        raise Mistake(f"there is no block kind `{name}`{hint(name, [*self.names(), *NOT_COMPUTED])}")

    def _own_names(self) -> list[str]:
        return _kind_names(path.removeprefix(f"{OWN_FOLDER}/") for path in self._files.listing(OWN_FOLDER))


def _kind_names(files: Any) -> list[str]:
    return [name[:-3] for name in files if name.endswith(".py") and "/" not in name and name[0] not in "._"]


@cache
def _built_in_names() -> list[str]:
    return _kind_names(os.listdir(blocks.__path__[0]))


@cache
def _built_in(name: str) -> Kind:
    return _kind_in(import_module(f"{blocks.__name__}.{name}"), name)


def _own(name: str, path: str, source: str) -> Kind:
    module = sys.modules[f"sitegen_own_kind_{name}"] = ModuleType(f"sitegen_own_kind_{name}")
    exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    return _kind_in(module, name)


def _kind_in(module: ModuleType, name: str) -> Kind:
    compute = getattr(module, "compute", None)
    classes = list(get_type_hints(compute).values()) if compute else []
    bases = [Parameters, Values]
    if not compute or len(classes) != 2 or not all(map(is_subclass, classes, bases)):
        raise Mistake(
            f"{OWN_FOLDER}/{name}.py needs a function `compute(given: YourParameters) -> YourValues`, "
            "annotated with its subclasses of `Parameters` and `Values`"
        )
    views = {view: draw for view, draw in vars(module).items() if getattr(draw, "is_view", False) is True}
    shown_by_default = getattr(module, "SHOWN_BY_DEFAULT", True)
    return Kind(name, module.__doc__ or "", classes[0], classes[1], compute, views, shown_by_default)


@contextmanager
def explained() -> Iterator[None]:
    """Turn whatever a kind or the mathematics raises into words for the author."""
    try:
        yield
    except (Mistake, Failure):
        raise
    except Refusal as refusal:
        raise Mistake(str(refusal)) from None
    except (Exception, SystemExit) as error:
        raise Mistake(_explanation(error)) from None


def _explanation(error: BaseException) -> str:
    places = [Place(frame.f_code.co_filename, line) for frame, line in walk_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        places.append(Place(error.filename or "", error.lineno or 1))
    cause = f"{type(error).__name__}: {error.msg if isinstance(error, SyntaxError) else error}"
    if own := [place for place in places if place.file.startswith(f"{OWN_FOLDER}/")]:
        return f"the site's own kind failed here:\n{own[-1]}: {cause}"
    if isinstance(error, OverflowError | decimal.DecimalException | MemoryError):
        return "a number here is too large or too small to compute with"
    if isinstance(error, RecursionError):
        return "this is nested too deeply to compute"
    return f"this could not be computed ({cause})"
