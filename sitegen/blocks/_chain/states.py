"""The states of a `chain` block. They are numbered as they are met, so there may be endlessly many."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property
from typing import Any

from sitegen.blocks import Formula, Mistake
from sitegen.stats.chains import Chain
from sitegen.stats.distribution import TRY_SIMULATE
from sitegen.stats.distribution.finite import Finite
from sitegen.stats.inputs import is_exact
from sitegen.stats.numbers import Refusal
from sitegen.values import lists
from sitegen.values.demands import as_truth
from sitegen.values.random.nodes import Random
from sitegen.values.random.solving import distribution_of

MOST_STATES = 500


class States:
    def __init__(self, start: Mapping[str, Formula], step: Mapping[str, Formula], until: Formula | None) -> None:
        self.names = list(start)
        self.values: list[tuple[Any, ...]] = []  # of the names, in each state
        self._numbers: dict[tuple[Any, ...], int] = {}
        self._moves: dict[int, Finite] = {}
        self._step = step
        self._until = until
        self.start = self._numbered([formula() for formula in start.values()])

    def has_ended(self, state: int) -> bool:
        return self._until is not None and as_truth(self._until(**self._named(state)))

    def moves(self, state: int) -> Finite:
        """The next state."""
        if state not in self._moves:
            now = self._named(state)
            step = {} if self.has_ended(state) else self._step
            self._moves[state] = self._numbered([step[name](**now) if name in step else now[name] for name in now])
        return self._moves[state]

    def every(self, most: int, advice: str) -> range:
        """All that can be reached."""
        state = 0
        while state < len(self.values):
            if len(self.values) > most:
                raise Mistake(f"this chain has more than {most:,} states; {advice}")
            self.moves(state)
            state += 1
        return range(state)

    @cached_property
    def chain(self) -> Chain:
        every = self.every(MOST_STATES, f"`after(n)` still works, and for the rest {TRY_SIMULATE}")
        return Chain(_fractions(self.start), [_fractions(self.moves(state)) for state in every])

    def _named(self, state: int) -> dict[str, Any]:
        return {name: _unfrozen(value) for name, value in zip(self.names, self.values[state], strict=True)}

    def _numbered(self, values: list[object]) -> Finite:
        together = lists.packed(values)
        found = distribution_of(together).outcomes() if isinstance(together, Random) else None
        listed = found or Finite.of([lists.key_of(values)])
        for state in listed.values:
            if state not in self._numbers:
                self._numbers[state] = len(self.values)
                self.values.append(state)
        return Finite.of([self._numbers[state] for state in listed.values], listed.weights, listed.lost)


def _unfrozen(value: object) -> object:
    return list(map(_unfrozen, value)) if isinstance(value, tuple) else value


def _fractions(states: Finite) -> dict[int, Fraction]:
    weights: tuple[Any, ...] = states.weights
    if states.lost or not is_exact(*weights):
        raise Refusal(f"the long run needs chances that are fractions; `after(n)` still works, or {TRY_SIMULATE}")
    whole = sum(weights)
    return {state: Fraction(weight, whole) for state, weight in zip(states.values, weights, strict=True)}
