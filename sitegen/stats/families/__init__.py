"""The families of distributions, one file each. A file holds a function of its own name, which authors call.

A file that sets `IS_BARE` may be used without a call. A family's class extends `Continuous` or `Whole`, and its
function checks its arguments with `distribution.arguments`, so that they may be float arrays too.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from sitegen.stats.distribution import Distribution
    from sitegen.stats.numerical.floats import Floats


class Family(NamedTuple):
    name: str
    make: Callable[..., Distribution]
    is_bare: bool

    @property
    def is_whole(self) -> bool:
        """Whether its values are whole numbers, whatever the arguments."""
        return self._always("is_whole")

    @property
    def is_discrete(self) -> bool:
        """Whether it is discrete, whatever the arguments."""
        return self._always("is_discrete")

    def _always(self, quality: str) -> bool:
        return getattr(self.make.__annotations__["return"], quality) is True

    def over(self, **arguments: Any) -> Distribution:
        """For arguments that are arrays, or lists that hold some. The result has only `draw` and `log_heights`."""
        if not any(map(_is_array, arguments.values())):
            return self.make(**arguments)
        return self.make(**{name: _in_floats(argument) for name, argument in arguments.items()})

    def draw(self, uniforms: Floats, **arguments: Any) -> NDArray[Any]:
        """One value for each uniform, with the arguments at the same position."""
        from sitegen.stats.distribution.mixture import numbers_drawn

        made = self.over(**arguments)
        return made.draw(uniforms) if self.is_whole else numbers_drawn(made, uniforms)

    def log_likelihood(self, x: Floats, **arguments: Any) -> Floats:
        """The logarithm of the chance or the density of each x, with the arguments at the same position."""
        return self.over(**arguments).log_heights(x)


def _is_array(argument: Any) -> bool:
    return any(map(_is_array, argument)) if isinstance(argument, list | tuple) else hasattr(argument, "ndim")


def _in_floats(argument: Any) -> Any:
    from sitegen.stats.distribution import Distribution
    from sitegen.stats.distribution.floats import floats

    if isinstance(argument, list | tuple | range):
        return [_in_floats(item) for item in argument]
    return argument if argument is None or isinstance(argument, Distribution) else floats(argument)


@cache
def names() -> tuple[str, ...]:
    return tuple(sorted(name[:-3] for name in os.listdir(__path__[0]) if name.endswith(".py") and name[0] not in "._"))


@cache
def named(name: str) -> Family:
    module = import_module(f"{__name__}.{name}")
    return Family(name, getattr(module, name), getattr(module, "IS_BARE", False))
