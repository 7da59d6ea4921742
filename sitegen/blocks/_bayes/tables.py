"""The tables of a `bayes` block."""

from collections.abc import Mapping, Sequence
from typing import Any

from sitegen.blocks import Mistake, Number, Prose, Table, Undefined
from sitegen.blocks._bayes.found import Learned, Weighed, label_of
from sitegen.blocks._words.phrases import entry, percent
from sitegen.stats.distribution import Distribution, Unsettled
from sitegen.stats.numbers import divide

_MOST_ROWS = 200
_RULE = "Each posterior is the product of prior and likelihood, divided by the total of those products."


def bayes_table(found: Weighed | Learned) -> Table:
    from sitegen.stats.inference.enumerated import Enumerated
    from sitegen.stats.inference.hypotheses import weighed

    if isinstance(found, Weighed):
        scaled = " The priors are scaled to add up to 1." * found.is_scaled
        return _weighings("Hypothesis", found.rows, found.evidence, _RULE + scaled)
    name, *others = found.names
    inference, prior = found.inference, found.priors[name]
    if others or not isinstance(inference, Enumerated) or len(prior.outcomes().values) > _MOST_ROWS:
        raise Mistake(f"the `table` view is for one unknown with at most {_MOST_ROWS} values; use `summary`")
    listed = inference.inquiry.priors[0].outcomes()
    products = dict(zip(inference.cases, inference.weights, strict=True))
    likelihoods = [divide(products.get((x,), 0), w) for x, w in zip(listed.values, listed.weights, strict=True)]
    rows, _ = weighed(list(listed.weights), likelihoods)
    by_label = dict(zip(map(label_of, listed.values), rows, strict=True))
    return _weighings(name, by_label, inference.evidence, f"{found.in_words([name])} {_RULE}")


def _weighings(heading: str, rows: Mapping[str, Sequence[Number]], evidence: Number, caption: str) -> Table:
    body = [[label, *map(entry, row)] for label, row in rows.items()]
    total = ["Total", entry(1), "", entry(evidence), entry(1)]
    return Table([heading, "Prior", "Likelihood", "Product", "Posterior"], body, Prose(caption), total=total)


def summary(found: Learned) -> Table:
    level = found.wishes.level
    names = [name for name in found.shown if not found.priors[name].is_of_text]
    if not names:
        raise Mistake("the `summary` view needs an unknown that is a number; use `table` or `density`")
    rows: list[list[Any]] = []
    for name in names:
        stages = {"prior": found.priors[name]}
        if found.observed:
            stages["posterior"] = found.posterior(name)
        for stage, belief in stages.items():
            places = map(entry, (belief.median, *belief.interval(level)))
            rows.append([f"{name}, {stage}", _moment(belief, "mean"), _moment(belief, "sd"), *places])
    columns = ["Unknown", "Mean", "Standard deviation", "Median", f"{percent(level)} lower", f"{percent(level)} upper"]
    return Table(columns, rows, Prose(found.in_words(names)))


def _moment(belief: Distribution, which: str) -> Number | str | None:
    try:
        return entry(getattr(belief, which))
    except Undefined:
        return None
    except Unsettled:
        return "may not exist"
