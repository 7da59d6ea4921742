"""What `simulate` and `chain` ask alike of a process."""

from collections.abc import Mapping

from sitegen.blocks import Formula, Mistake
from sitegen.problems import hint


def require_first_values(start: Mapping[str, Formula], step: Mapping[str, Formula]) -> None:
    for name, formula in step.items():
        if name not in start:
            raise Mistake(f"`{name}` has no first value in `start`{hint(name, start)}", formula.place)
