r"""What do the data say about an unknown, or about a few hypotheses?

The belief after the data is the prior times the likelihood, divided by the evidence, which is the sum or the integral
of that product:

$$ P(\theta \mid x) = \frac{P(\theta) \, P(x \mid \theta)}{P(x)} $$

Give either `hypotheses`, or up to three `unknown`s with a `model` from which the observations are independent draws.
Each unknown's name then holds its posterior, as a random quantity. Discrete unknowns and conjugate pairs are exact.
The rest is [integrated, with its error](mathematics-of-distributions.md#bayes).

````markdown
```{bayes} bowl
hypotheses:
  First: {prior: 1/2, likelihood: 3/4}
  Second: {prior: 1/2, likelihood: 1/2}
```

It is the first bowl with chance {{ bowl.posterior.at("First") | fraction }}.

```{bayes} team
unknown:
  rate: gamma(1.4, rate=1)
model: poisson(rate)
observed: [4, 2]
show: [density, summary, predictive]
```

After these made-up games, the team scores {{ team.rate.mean }} goals a game, and none in the next with chance
{{ team.next.at(0) | percent }}.
````
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Annotated, Any

from sitegen.blocks import (
    Chart,
    Formula,
    Level,
    Mistake,
    Number,
    Parameters,
    Role,
    Table,
    Undefined,
    Values,
    Within,
    value,
    view,
)
from sitegen.blocks._bayes import tables
from sitegen.blocks._bayes.found import Learned, Weighed
from sitegen.problems import hint
from sitegen.stats.distribution import Distribution
from sitegen.stats.inference.model import MOST_UNKNOWNS, Impossible, Inquiry
from sitegen.stats.numbers import Refusal
from sitegen.values import lists
from sitegen.values.annotations import USUAL_LEVEL, One
from sitegen.values.cells import CellText
from sitegen.values.random.nodes import Draw, NextObservation, Random, are_independent
from sitegen.values.random.quantity import Quantity

_MOST_HYPOTHESES = 1000
NotNegative = Annotated[Number, Within(0)]


class Hypothesis(Parameters):
    prior: Annotated[NotNegative | None, "Its chance or weight before the data; by default all are equal."] = None
    likelihood: Annotated[NotNegative, "The chance, or the density, of the data if it is true."]


class BayesParameters(Parameters):
    hypotheses: Annotated[
        Annotated[dict[str, Hypothesis], Within(1, _MOST_HYPOTHESES)] | None,
        "Label: `{prior: …, likelihood: …}`. The priors are scaled to add up to 1, and are equal by default.",
    ] = None
    unknown: Annotated[
        Annotated[dict[str, Quantity], Within(1, MOST_UNKNOWNS)] | None,
        "Name: its prior, which is any random quantity. Before the data, the unknowns are independent.",
    ] = None
    model: Annotated[
        Formula | None, "One observation, in terms of the unknowns. It may hold columns as long as `observed`."
    ] = None
    observed: Annotated[Annotated[list[One], Role.VALUE] | None, "The observations: one, a list or a column."] = None
    level: Annotated[Level, "The chance that a credible interval holds."] = USUAL_LEVEL
    of: Annotated[list[str] | None, "The unknowns that the views show; by default all."] = None


class Bayes(Values):
    def __init__(self, found: Weighed | Learned) -> None:
        self.found = found

    def members(self) -> Mapping[str, object]:
        return self._unknowns

    @cached_property
    def _unknowns(self) -> dict[str, Random]:
        found = self.found
        if isinstance(found, Weighed):
            return {}
        joint = found.inference.joint
        if joint is None or len(found.names) == 1:
            # Without columns there is a next observation, which depends on each of them.
            is_free = found.inference.is_factorised and found.inference.inquiry.model.has_columns
            return {name: Draw(found.posterior(name), None if is_free else self) for name in found.names}
        together = Draw(joint, self)
        together.length = len(found.names)
        nodes = {name: lists.item(together, position, name) for position, name in enumerate(found.names)}
        for name, node in nodes.items():
            node.solution = found.posterior(name)
        return nodes

    @value
    def posterior(self) -> Any:
        """A random quantity over the labels of `hypotheses`, or else the posterior of the only unknown."""
        if isinstance(self.found, Weighed):
            return self.found.posterior
        first, *others = self._unknowns
        if others:
            raise Undefined(f"each unknown has a posterior under its own name, such as `.{first}`")
        return self._unknowns[first]

    @value
    def evidence(self) -> Number:
        """The chance of the data, or their density. Observations count in their order."""
        return self.found.evidence if isinstance(self.found, Weighed) else self.found.inference.evidence

    @value
    def next(self) -> Any:
        """The next observation, as a random quantity."""
        return self._next

    @cached_property
    def _next(self) -> Random:
        return NextObservation(self.learned("`next`").next, self)

    def learned(self, wanted: str) -> Learned:
        if isinstance(self.found, Weighed):
            raise Undefined(f"{wanted} needs an `unknown` and a `model`, and this block has `hypotheses`")
        return self.found


def compute(given: BayesParameters) -> Bayes:
    if given.hypotheses is None:
        return Bayes(_learned(given))
    from sitegen.stats.inference.hypotheses import OverLabels, weighed

    for key in ("unknown", "model", "observed", "of"):
        if getattr(given, key) is not None:
            raise Mistake(f"`{key}` does not go with `hypotheses`, which bring their own likelihoods", parameter=key)
    priors = [each.prior for each in given.hypotheses.values() if each.prior is not None]
    if 0 < len(priors) < len(given.hypotheses):
        raise Mistake("give every hypothesis a `prior`, or none", parameter="hypotheses")
    with _blamed_on("hypotheses"):
        rows, evidence = weighed(
            priors or [1] * len(given.hypotheses), [h.likelihood for h in given.hypotheses.values()]
        )
    table = dict(zip(given.hypotheses, rows, strict=True))
    posterior = OverLabels.weighted({label: row.product for label, row in table.items()})
    return Bayes(Weighed(table, evidence, posterior, is_scaled=bool(priors) and sum(priors) != 1))


def _learned(given: BayesParameters) -> Learned:
    from sitegen.blocks._bayes.model import WrittenModel
    from sitegen.stats.inference.methods import infer

    if given.unknown is None:
        raise Mistake("give either `hypotheses`, or `unknown` with `model` and `observed`")
    if given.model is None or given.observed is None:
        missing = "`model`" if given.model is None else "`observed`; write `[]` if there are no data yet"
        raise Mistake(f"`unknown` needs {missing}", parameter="unknown")
    for name in given.unknown:
        if not name.isidentifier() or name in Bayes.declared:
            raise Mistake(f"`{name}` cannot name an unknown; choose another word, such as `theta`", parameter="unknown")
        if not re.search(rf"(?<![\w.]){name}\b(?!\s*=[^=])", given.model.written):
            raise Mistake(f"`model` does not use the unknown `{name}`", parameter="model")
    for name in given.of or ():
        if name not in given.unknown:
            raise Mistake(f"`{name}` is not an unknown{hint(name, given.unknown)}", parameter="of")
    observed = [_observation(x) for x in given.observed]
    with _blamed_on("unknown"):
        priors = _priors(given.unknown)
    model = WrittenModel(given.model, priors, len(observed))
    with _blamed_on("model"):
        try:
            inference = infer(Inquiry(list(priors.values()), model, observed))
        except Impossible as refusal:
            raise Mistake(f"{refusal}{_advice_on(observed)}", parameter="observed") from None
    return Learned(inference, priors, given)


def _priors(unknowns: Mapping[str, Quantity]) -> dict[str, Distribution]:
    """One quantity may be the prior of several unknowns."""
    try:
        are_apart = are_independent(list({prior.node for prior in unknowns.values()}))
    except Mistake:  # they are posteriors of one block
        are_apart = False
    if not are_apart:
        raise Refusal("these priors depend on each other, which would be lost; give one block all the data")
    return {name: prior.distribution for name, prior in unknowns.items()}


def _observation(x: Any) -> Any:
    if isinstance(x, CellText) and (not x or x.is_unclear):
        raise x.is_not("an observation")
    if x is None or isinstance(x, Random | list):
        raise Mistake("each observation must be one number, text or test", parameter="observed")
    return x


def _advice_on(observed: list[Any]) -> str:
    text = next((x for x in observed if isinstance(x, str)), None)
    return "" if text is None else f'; if `model` gives 1 and 0, make tests of the texts with `== "{text}"`'


@contextmanager
def _blamed_on(parameter: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise Mistake(str(refusal), parameter=parameter) from None


def default_views(block: Bayes) -> list[str]:
    return ["table" if isinstance(block.found, Weighed) else "density"]


@view
def density(block: Bayes) -> Chart:
    """The posterior of each unknown beside its prior, with the interval shaded. It is the default for unknowns."""
    from sitegen.blocks._bayes import charts

    return charts.density(block.found)


@view
def table(block: Bayes) -> Table:
    """Prior, likelihood, product and posterior, for each hypothesis (the default) or value of a discrete unknown."""
    return tables.bayes_table(block.found)


@view
def summary(block: Bayes) -> Table:
    """The centre, the spread and the interval of each unknown, before and after the data."""
    return tables.summary(block.learned("the `summary` view"))


@view
def predictive(block: Bayes) -> Chart:
    """The distribution of the next observation, beside those so far."""
    from sitegen.blocks._bayes import charts

    return charts.predictive(block.learned("the `predictive` view"))


@view
def joint(block: Bayes) -> Chart:
    """The posterior of two unknowns together: the first two, or those that `of` names."""
    from sitegen.blocks._bayes import charts

    return charts.joint(block.learned("the `joint` view"))
