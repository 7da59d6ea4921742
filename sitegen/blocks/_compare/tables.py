"""The tables of `compare`."""

from dataclasses import replace

from sitegen.blocks import Cell, Format, Table
from sitegen.blocks._compare.comparison import chosen
from sitegen.blocks._compare.measurements import Measurements
from sitegen.blocks._compare.rates import Contrast, Group, Rates
from sitegen.blocks._reports.estimates import Measure
from sitegen.blocks._reports.findings import ReportRow, decimals_for, finding, findings, in_words, span_in_words
from sitegen.blocks._words.phrases import entry, named, percent
from sitegen.stats.contingency import FEW_EXPECTED, Contingency
from sitegen.values.formats import PERCENT

MOST_ROWS = 40
_CHANGE = Format("change")
_BASELINE = "baseline"


def rates_summary(rates: Rates, remark: str) -> Table:
    groups, note = chosen(rates.groups, rates.baseline, MOST_ROWS)
    level = percent(rates.level)
    leaders = rates.contest.contenders()
    # The verdict comes first, where a phone shows it without scrolling.
    lift_heading = ["Lift"] if rates.baseline else []
    headings = ["Group", "Chance best", *lift_heading, "Successes", "Trials"]
    headings += ["Mean", f"{level} lower", f"{level} upper", "Expected loss"]
    rows: list[ReportRow] = []
    for group in groups:
        decimals = decimals_for([group.mean])
        verdict = [Cell(entry(group.chance_best), PERCENT, best=leaders == [group.position])]
        if rates.baseline:
            verdict += [Cell(_BASELINE)] if group is rates.baseline else findings(group.lift, ["median"], _CHANGE)
        rate = findings(group, ["mean", "lower", "upper"], Format("percent", decimals))
        loss = findings(group, ["expected_loss"], Format("percent", decimals + 1))
        rows.append([group.name, *verdict, group.successes, group.trials, *rate, *loss])
    caption = f"Each group's rate, from the {named(rates.prior)}.{_lift_in_words(rates)}{_test_in_words(rates)}"
    return Table(headings, rows, caption + remark + note)


def _lift_in_words(rates: Rates) -> str:
    others = [group for group in rates.groups if group is not rates.baseline]
    if rates.baseline is None or not others:
        return ""
    if len(others) > 1:
        return f" The lift is the median change from the rate of {rates.baseline.name}."
    span = span_in_words(*findings(others[0].lift, ["lower", "upper"], _CHANGE))
    if not span:
        return ""
    return f" With {percent(rates.level)} probability, the lift of {others[0]} over {rates.baseline} is {span}."


def _test_in_words(rates: Rates) -> str:
    if rates.baseline is None or len(rates.groups) != 2:
        return ""
    (other,) = (group for group in rates.groups if group is not rates.baseline)
    if _is_test_rough(other, rates.baseline):
        return ""
    return in_words(" The z test gives p = {}.", *findings(other.difference, ["p_value"]))


def _is_test_rough(group: Group, baseline: Group) -> bool:
    table = Contingency([group.counts, baseline.counts])
    return not table.df or table.is_sparse


def rates_tests(rates: Rates, baseline: Group, remark: str) -> Table:
    groups, note = chosen(rates.groups, baseline, MOST_ROWS)
    level = percent(rates.level)
    rows: list[ReportRow] = []
    for group in groups:
        if group is not baseline:
            points = Format("points", min(decimals_for([group.mean]), decimals_for([baseline.mean])))
            ends = findings(group.difference, ["median", "lower", "upper"], points)
            rows.append([group.name, *ends, _p_value(group.difference)])
    caption = (
        f"Each group's rate minus that of {baseline.name}: the median and the credible interval, from the "
        f"{named(rates.prior)}. The p-value is that of the pooled two-sided z test."
    )
    if any(_is_test_rough(group, baseline) for group in groups if group is not baseline):
        caption += f" That is rough where a group expects fewer than {FEW_EXPECTED} successes or failures."
    return Table(["Group", "Difference", f"{level} lower", f"{level} upper", "p-value"], rows, caption + remark + note)


def means_summary(measured: Measurements, remark: str) -> Table:
    groups, note = chosen(measured.groups, measured.baseline, MOST_ROWS)
    level = percent(measured.level)
    baseline = measured.baseline
    ends = [f"{level} lower", f"{level} upper"]
    rows: list[ReportRow] = []
    for group in groups:
        if baseline is None:
            last = findings(group, ["lower", "upper"])
        elif group is baseline:
            last = [Cell(_BASELINE), *[Cell("")] * 3]
        else:
            last = [*findings(group.difference, ["estimate", "lower", "upper"]), _p_value(group.difference)]
        rows.append([group.name, group.count, *findings(group, ["mean", "sd"]), *last])
    headings = ["Group", "Count", "Mean", "SD", *(["Difference", *ends, "p-value"] if baseline else ends)]
    caption = f"The mean of {measured.column.name} in each group, "
    if baseline:
        caption += f"and its difference from {baseline.name} with Welch’s confidence interval and test."
    else:
        caption += "with its confidence interval."
    return Table(headings, rows, caption + remark + note)


def _p_value(difference: Contrast | Measure) -> Cell:
    """The block's `format` is meant for the quantity, which may be money."""
    return replace(finding(lambda: difference.p_value), keep_format=True)
