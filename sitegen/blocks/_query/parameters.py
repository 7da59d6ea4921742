"""The value of a `$name` as a literal, which can only ever be that value."""

from datetime import date, datetime
from fractions import Fraction

from sitegen.blocks._query.engine import quoted_text
from sitegen.blocks._query.handing import NARROW, places_for
from sitegen.blocks._query.ledger import Ledger
from sitegen.problems import Mistake
from sitegen.stats.numbers import Approx
from sitegen.values.cells import CellText
from sitegen.values.demands import LISTS, needed


def literal(value: object, ledger: Ledger) -> str:
    if isinstance(value, CellText) and value.doubt:
        raise value.is_not("a value for a query")
    if value is None or (isinstance(value, CellText) and not value):
        return "null"
    if isinstance(value, str):
        if "\0" in value:
            raise Mistake("a query cannot take text with a NUL character")
        return quoted_text(value)
    if isinstance(value, bool):
        return f"{value}::boolean"
    if isinstance(value, int | Fraction | Approx):
        return _number(value, ledger)
    if isinstance(value, datetime):
        return f"'{value.isoformat()}'::{'timestamptz' if value.tzinfo else 'timestamp'}"
    if isinstance(value, date):
        return f"'{date.isoformat(value)}'::date"
    if isinstance(value, LISTS):
        return f"[{', '.join(literal(item, ledger) for item in value)}]"
    raise needed("a number, a text, a date, a test or a list", value)


def _number(value: int | Fraction | Approx, ledger: Ledger) -> str:
    """Always with a type, since `order by` takes a bare number for a column's position."""
    if not isinstance(value, Approx) and (places := places_for(value.denominator)) is not None:
        scaled = int(abs(value) * 10**places)
        digits = f"{scaled:0{places + 1}}"
        sign = "-" * (value < 0)
        if not places and len(digits) <= 2 * NARROW:
            return f"'{sign}{digits}'::{'integer' if scaled < 2**31 else 'bigint' if scaled < 2**63 else 'hugeint'}"
        if places and len(digits) <= NARROW:
            return f"'{sign}{digits[:-places]}.{digits[-places:]}'::decimal({len(digits)}, {places})"
    return f"'{ledger.float_for(value)!r}'::double"
