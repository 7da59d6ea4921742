"""A column of text: the order that it has, and the spellings in it that are one."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from unicodedata import normalize

import numpy as np

from sitegen.reading.sheets.columns.cells import Cells, Others, Typed
from sitegen.reading.sheets.columns.numbers import types_as
from sitegen.reading.sheets.kinds import MISSING, Content, kind_of
from sitegen.reading.sheets.text.coding import CodedTexts
from sitegen.reading.sheets.text.grid import shown
from sitegen.values import orders
from sitegen.values.cells import ANSWERS, CellText, Known, Order, TrueLetter
from sitegen.values.columns import Column
from sitegen.values.comparing import folded

_TRIED = 200  # texts, to find out whether a column has an order
_OF_DURATIONS = re.compile(r"(?i)duration|length|elapsed|lap|pace|split|finish|runtime|dauer|durée|mm:ss")
_LIKE_A_DATE = re.compile(r"\d{1,2}\D{1,15}(19|20)\d\d\b.*|\d\d?/\d\d?|(?P<season>[^\W\d]+)\.? (19|20)\d\d")
_ORDERS: dict[Order, str] = {
    orders.month_name: "names of months",
    orders.weekday: "weekdays",
    orders.period: "periods",
    orders.day_of_year: "days of the year",
    orders.time_of_day: "times",
    orders.duration: "durations",
    orders.version: "versions",
    orders.amount: "amounts with a unit",
    orders.unknown: "text without an order",
}
_WITH_SEVERAL_SPELLINGS = (
    orders.time_of_day,
    orders.duration,
    orders.period,
    orders.month_name,
    orders.weekday,
    orders.day_of_year,
)


def read_truths(cells: Cells) -> Typed:
    texts = cells.texts()
    others = Others(cells)
    meanings = [None if text in cells.choices.missing else ANSWERS.get(text.lower()) for text in texts.texts]
    others.read(np.flatnonzero(np.array([meaning is not None for meaning in meanings])[texts.codes]))
    codes = np.array([bool(meaning) for meaning in meanings], np.int32)[texts.codes]
    return Typed(others.beside(codes, [False, True]), "truths")


def read_words(cells: Cells, declared: str = "") -> Typed:
    """`declared` is the type that the author gave, if any."""
    written = cells.texts()
    missing = cells.choices.missing
    texts = written.texts if cells.separator else list(map(shown, written.texts))
    if missing:
        texts = ["" if text in missing else text for text in texts]
    coded = _merged(CodedTexts(written.codes, texts), texts)
    order = _order_of(coded.texts, cells.name, declared)
    meanings: Sequence[str] = coded.texts
    if order in _WITH_SEVERAL_SPELLINGS:
        is_uniform = order is orders.time_of_day and len(set(map(len, coded.texts))) == 1
        meanings = meanings if is_uniform else _joined(cells, coded, partial(_rank_or_text, order), lambda texts: "")
    elif order is orders.version:
        meanings = _joined(cells, coded, partial(_rank_or_text, order), lambda texts: _doubt_of_versions(texts, cells))
    elif declared != "text" and _may_repeat(coded.texts):
        meanings = _joined(cells, coded, _name, lambda texts: "" if declared == "name" else _doubt(texts, cells))
    if meanings is not coded.texts:
        coded = _merged(coded, meanings)
    values = _with_true_letters(
        [_known(text, order, missing, cells) for text in coded.texts] if order or missing else coded.texts
    )
    what = _ORDERS[order] if order else "text"
    joined = [text for text in coded.texts if isinstance(text, CellText) and text.known.spellings]
    if joined:
        what += f" (`{min(joined[0].known.spellings)}` is read as `{joined[0]}`{', and so on' * (len(joined) > 1)})"
    return Typed(Column.coded(coded.codes, values), what)


def _merged(coded: CodedTexts, meanings: Sequence[str]) -> CodedTexts:
    if len(set(meanings)) == len(meanings):
        return CodedTexts(coded.codes, list(meanings))
    positions: dict[str, int] = {}
    codes = np.array([positions.setdefault(text, len(positions)) for text in meanings], np.int32)
    return CodedTexts(codes[coded.codes], list(positions))


def _may_repeat(texts: Sequence[str]) -> bool:
    """A quick look at all texts together, which spares folding each where no two can be one."""
    bare = normalize("NFKC", "\0".join(texts)).casefold().encode().translate(None, b" \t\n.,;")
    return len(set(bare.split(b"\0"))) < len(texts)


def _name(text: str) -> str:
    return folded(text) or text


def _rank_or_text(order: Order, text: str) -> object:
    rank = order(text)
    return text if rank is None else rank


def _joined(
    cells: Cells, coded: CodedTexts, key: Callable[[str], object], doubt: Callable[[list[str]], str]
) -> list[str]:
    """Texts with one key are read as the commonest of them, unless there is a doubt that they are one."""
    counts = dict(zip(coded.texts, coded.counts(cells.weights), strict=True))
    families: dict[object, list[str]] = {}
    for text in coded.texts:
        families.setdefault(key(text), []).append(text)
    meanings: dict[str, str] = {}
    for texts in families.values():
        if len(texts) == 1:
            continue
        if reason := doubt(texts):
            meanings |= {text: CellText(text, known=Known(doubt=reason)) for text in texts}
        else:
            usual = max(texts, key=counts.__getitem__)
            meanings |= dict.fromkeys(texts, CellText(usual, known=Known(spellings=frozenset(texts) - {usual})))
    return [meanings.get(text, text) for text in coded.texts]


def _doubt(texts: list[str], cells: Cells) -> str:
    """Letter case tells apart the genotypes `Aa` and `AA`, the units `m` and `M`, and many keys, but not words."""
    bare = {" ".join(text.split()).rstrip(".,; ") for text in texts}
    is_no = folded(texts[0]) == "no" and "yes" in {text.lower() for text in cells.shapes.texts[:_TRIED]}
    if len(bare) == 1 or is_no or not any(map(_could_be_a_key, bare)):
        return ""
    mends = f"{types_as(cells, 'name')} to join them, or {types_as(cells, 'text')} to keep them apart"
    return f"`{texts[0]}` and `{texts[1]}` differ only in letter case; write {mends}"


def _doubt_of_versions(texts: list[str], cells: Cells) -> str:
    """`v1.2` is `1.2`, but `1.02` may be another version."""
    by_digits = {tuple(re.findall("[0-9]+", text)): text for text in texts}
    if len(by_digits) == 1:
        return ""
    one, other, *_ = by_digits.values()
    return f"`{one}` and `{other}` could be one version; write {types_as(cells, 'text')} to keep them apart"


def _could_be_a_key(text: str) -> bool:
    if sum(map(str.isalpha, text)) <= 2:
        return True
    if " " in text or text in (text.lower(), text.upper(), text.title(), text.capitalize()):
        return False
    return len(text) <= 4 or not re.fullmatch(r"[a-z]?([A-Z]+[a-z]+\W?){1,3}[A-Z]*", text) or "aa" in text.lower()


def _known(text: str, order: Order | None, missing: frozenset[str], cells: Cells) -> str:
    known = text.known if isinstance(text, CellText) else Known()
    if not text:
        return CellText("", known=Known(spellings=missing))
    if order is orders.unknown and orders.duration(text) is not None and ":" in text:
        known = known._replace(mend=f"write {types_as(cells, 'time')} or {types_as(cells, 'duration')}")
    return CellText(text, known=known._replace(order=order))


def _with_true_letters(texts: list[str]) -> list[str]:
    letters = {text.lower() for text in texts if len(text) == 1}
    if {"t", "f"} <= letters and "h" not in letters:
        return [TrueLetter(text) if text in ("t", "T") and type(text) is str else text for text in texts]
    return texts


def _order_of(all_texts: Sequence[str], name: str, declared: str) -> Order | None:
    if declared:
        return {"time": orders.time_of_day, "duration": orders.duration, "version": orders.version}.get(declared)
    tried = all_texts[:: 1 + len(all_texts) // _TRIED]
    texts = [text for text in tried if text.lower() not in MISSING and kind_of(text) is not Content.NOTHING]

    def share(test: Callable[[str], object]) -> float:
        return sum(test(text) is not None for text in texts) / max(len(texts), 1)

    for order in (orders.month_name, orders.weekday, orders.period, orders.day_of_year):
        if share(order) > 0.75:
            return order
    if share(orders.time_of_day) > 0.5:
        return _clock_order([text for text in all_texts if ":" in text], name)
    if all(text.isdecimal() for text in texts):
        return None
    if share(orders.version) > 0.75 and any(text.count(".") > 1 or text[0] in "vV" for text in texts):
        return orders.version
    if share(orders.duration) > 0.75 and not any(text.endswith("M") and text[0] != "P" for text in texts):
        return orders.duration
    return _order_of_lookalikes(texts)


def _clock_order(texts: Iterable[str], name: str) -> Order:
    """Beside `1:02:10`, a `4:35` could be minutes and seconds, or hours and minutes."""
    firsts: dict[int, list[int]] = {1: [], 2: []}
    for text in texts:
        if found := re.fullmatch(r"([0-9]{1,6})(:[0-9:]+)", text):
            firsts[min(found[2].count(":"), 2)].append(int(found[1]))
    if not firsts[1] or not firsts[2]:
        return orders.time_of_day
    if max(firsts[1]) > 24 or _OF_DURATIONS.search(name):
        return orders.duration
    return orders.time_of_day if max(firsts[2]) > 5 else orders.unknown


def _order_of_lookalikes(texts: Sequence[str]) -> Order | None:
    """For text that is mostly like numbers or dates, which the alphabet would put in a wrong order."""
    amounts = [found for text in texts if (found := orders.amount(text))]
    units = Counter(unit for _, unit in amounts)
    leading = [text for text in texts if re.match(r"[<>~≈≤≥$€£]? ?[-+−]?[0-9]", text) and orders.amount(text)]
    has_fine_numbers = any(number < 0 or number.denominator > 1 for number, _ in amounts)
    if 2 * len(leading) > len(texts) and len(units) == 1 and ("" not in units or has_fine_numbers):
        return orders.amount
    are_measures = all(
        re.fullmatch(r"(?i)[<>~≈≤≥$€£]? ?([kmcµ]?[gml]|[kmgt]i?b|[kmb]n?|t|lbs?|oz|ft|in|mi)?", u) for u in units
    )
    is_like_seats = all(re.fullmatch("[0-9]+[A-La-l]?", text) for text in leading)
    if 2 * len(leading) > len(texts) and (are_measures or has_fine_numbers) and not is_like_seats:
        return orders.unknown
    dates = list(filter(None, map(_LIKE_A_DATE.fullmatch, texts)))
    seasons = {found["season"] for found in dates}
    are_dates = seasons == {None} or (len(seasons) > 1 and len(seasons) <= 12)
    if 4 * len(dates) > 3 * len(texts) and are_dates:
        return orders.unknown
    return None
