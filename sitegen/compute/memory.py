"""Computes each thing when first asked, and again only for another choice of the controls that it used."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from sitegen.compute.explaining import ERRORS, report
from sitegen.problems import AlreadyReported, Mistake, Place, Problems
from sitegen.values import budget

T = TypeVar("T")
_FAILED = object()


class Uses:
    """What something was computed from, however indirectly."""

    def __init__(self) -> None:
        self.controls: set[str] = set()
        self.blocks: set[str] = set()


class Memory:
    def __init__(self, problems: Problems) -> None:
        self.moved: dict[str, tuple[int, object]] = {}  # the controls that are off their default: position and value
        self.current = Uses()  # of what is being computed now
        self._problems = problems
        self._uses: dict[Hashable, Uses] = {}
        self._results: dict[Hashable, Any] = {}
        self._under_way: set[Hashable] = set()

    def controls_of(self, key: Hashable) -> list[str]:
        return sorted(self._uses[key].controls) if key in self._uses else []

    def once(self, key: Hashable, place: Place, make: Callable[[], T]) -> T:
        """A mistake is recorded here, once. All that needs the result then stops with `AlreadyReported`."""
        if key not in self._uses or self._in_state(key) not in self._results:
            result = self._made(key, place, make)
            self._results[self._in_state(key)] = result
        known: T = self._results[self._in_state(key)]
        uses = self._uses[key]
        self.current.controls |= uses.controls
        self.current.blocks |= uses.blocks
        if known is _FAILED:
            raise AlreadyReported()
        return known

    def _made(self, key: Hashable, place: Place, make: Callable[[], object]) -> object:
        if key in self._under_way:
            raise Mistake("this `when` tests something that is defined inside it")
        self._under_way.add(key)
        outer, self.current = self.current, Uses()
        try:
            with budget.fresh():
                result = make()
        except ERRORS as error:
            report(error, self._problems, place)
            result = _FAILED
        # An expression looks up all of its names before it runs, so every state uses the same controls.
        self._uses.setdefault(key, self.current)
        self.current = outer
        self._under_way.remove(key)
        return result

    def _in_state(self, key: Hashable) -> Hashable:
        controls = self._uses[key].controls
        if not controls:
            return key
        return key, *[(name, position) for name, (position, _) in self.moved.items() if name in controls]
