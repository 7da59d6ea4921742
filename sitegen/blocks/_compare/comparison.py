"""The values of `compare` as a whole, whether its groups hold trials or measurements."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from sitegen.blocks import Mistake, Number, Undefined, Values, value
from sitegen.blocks._compare.measurements import MeasuredGroup, Measurements
from sitegen.blocks._compare.rates import Group, Rates
from sitegen.problems import hint
from sitegen.stats.significance import shares_p_value
from sitegen.stats.sums import total
from sitegen.values.formats import PERCENT, reads

AnyGroup = TypeVar("AnyGroup", bound=Group | MeasuredGroup)


class Comparison(Values):
    def __init__(self, among: Rates | Measurements, split: Sequence[Number] | None) -> None:
        self.among = among
        self.split = split  # in the order of the groups
        self._by_name: dict[str, Group | MeasuredGroup] = {group.name: group for group in among.groups}

    def members(self) -> Mapping[str, Group | MeasuredGroup]:
        return self._by_name

    @value
    def groups(self) -> list[Group | MeasuredGroup]:
        """Every group, in the order given."""
        return list(self._by_name.values())

    @value
    def leader(self) -> Group | MeasuredGroup:
        """The group with the greatest `chance_best` or, for a measured quantity, the highest `mean`."""
        first, *tied = self.among.leaders()
        if tied:
            raise Undefined(f"there is no single `leader`: `{first.name}` and `{tied[0].name}` are tied")
        return first

    @value
    def split_p_value(self) -> Number:
        """Of the chi-square test that the groups have the sizes that `split` planned. A tiny one means a fault."""
        if self.split is None:
            raise Undefined("`split_p_value` needs the planned shares, such as `split: [50%, 50%]`")
        return shares_p_value([group.size for group in self.among.groups], self.split)


def planned_shares(split: list[Number] | dict[str, Number], names: list[str], is_order_clear: bool) -> list[Number]:
    """The `split`, checked, in the order of the groups."""
    if isinstance(split, dict):
        for name in split:
            if name not in names:
                raise Mistake(f"there is no group `{name}`{hint(name, names)}")
        if missing := [name for name in names if name not in split]:
            raise Mistake(f"the group `{missing[0]}` has no share")
        shares = [split[name] for name in names]
    else:
        shares = list(split)
        if len(shares) != len(names):
            raise Mistake(f"there are {len(shares):,} shares for {len(names):,} groups")
    if not all(share > 0 for share in shares):
        raise Mistake("each share must be above 0")
    are_equal = all(share == shares[0] for share in shares)
    are_ratios = all(share >= 1 for share in shares)
    if not (are_equal or are_ratios or total(shares) == 1):
        raise Mistake(f"the shares add up to {reads(total(shares), PERCENT)}, not to 100%")
    if not (are_equal or is_order_clear or isinstance(split, dict)):
        example = ", ".join(f"{name}: …" for name in names[:3])
        raise Mistake(
            f"the order of the groups in the data could be an accident; name each share, as in `{{{example}}}`"
        )
    return shares


def chosen(groups: Sequence[AnyGroup], baseline: object, most: int) -> tuple[Sequence[AnyGroup], str]:
    """The groups that a view has room for, and a sentence that says so."""
    if len(groups) <= most:
        return groups, ""
    ranked = sorted(groups, key=lambda group: (group is not baseline, -float(group.mean)))
    which = f"the baseline and the {most - 1} others" if baseline else f"the {most}"
    return ranked[:most], f" Of {reads(len(groups))} groups, {which} with the highest means are shown."
