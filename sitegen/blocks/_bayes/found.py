"""What a `bayes` block found, and the words for it that its captions share."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol

from sitegen.blocks import Number
from sitegen.blocks._words.phrases import counted
from sitegen.blocks._words.titles import listed
from sitegen.stats.distribution import Distribution
from sitegen.stats.distribution.notation import literal
from sitegen.stats.inference.model import Inference
from sitegen.structs import Struct
from sitegen.values.formats import as_given

if TYPE_CHECKING:
    from sitegen.stats.inference.hypotheses import OverLabels, Weighing


class Weighed(Struct):
    rows: Mapping[str, "Weighing"]
    evidence: Number
    posterior: "OverLabels"
    is_scaled: bool  # the priors as written did not add up to 1


class Wishes(Protocol):
    """The block's parameters. Each is read only by the views that use it."""

    @property
    def level(self) -> Number: ...

    @property
    def of(self) -> list[str] | None: ...


class Learned:
    def __init__(self, inference: Inference, priors: Mapping[str, Distribution], wishes: Wishes) -> None:
        self.inference = inference
        self.priors = priors
        self.wishes = wishes
        self.names = list(priors)
        self.observed = inference.inquiry.observed
        self._posteriors: dict[str, Distribution] = {}

    def posterior(self, name: str) -> Distribution:
        if name not in self._posteriors:
            self._posteriors[name] = self.inference.posterior(self.names.index(name))
        return self._posteriors[name]

    @cached_property
    def next(self) -> Distribution:
        return self.inference.next()

    @property
    def shown(self) -> list[str]:
        return list(dict.fromkeys(self.wishes.of or self.names))

    def data_in_words(self) -> str:
        return f"after {counted(len(self.observed), 'observation')}" if self.observed else "before any observation"

    def in_words(self, names: list[str]) -> str:
        """The start of a caption."""
        opening = f"The belief about {listed(names)} {self.data_in_words()}"
        priors = [str(self.priors[name]).replace("jeffreys", "Jeffreys") for name in names]
        if not all(map(_is_nameable, priors)):
            return f"{opening}."
        return f"{opening}, from the {listed(priors)} prior{'s' * (len(names) > 1)}."


def _is_nameable(prior: str) -> bool:
    """A list of values may be a private column, and a description such as "a mix of 9 parts" is no name."""
    return "[" not in prior and " " not in prior.partition("(")[0]


def label_of(x: Any) -> str:
    return as_given(x) if isinstance(x, Number) and not isinstance(x, bool) else literal(x).strip('"')
