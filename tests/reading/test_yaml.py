import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sitegen.model.outline import Entries, Items, as_entries, as_items
from sitegen.problems import Mistake, Place
from sitegen.reading.yaml import read_yaml


def read(text):
    return read_yaml(text, Place("a.md", 10)).entries


def plain(node):
    if isinstance(node, Entries):
        return {key: plain(value) for key, value in node.entries.items()}
    return [plain(item) for item in node.items] if isinstance(node, Items) else node.text


@pytest.mark.parametrize(
    ("written", "text"),
    [
        *((same, same) for same in ["0110", "no", "3:1", "Run #2: {{ x }}", "*Bold* move", "[a](b) c", '"a" == b']),
        (r'"\theta \"x\" \\nu"', r'\theta "x" \nu'),
        ("'it''s'  # note", "it's"),
        ("one\n  two", "one\ntwo"),
        ("\n  one\n  two", "one\ntwo"),
        ("|\n  one: 1\n  # two", "one: 1\n# two"),
        (">-\n  one\n  two", "one two"),
    ],
)
def test_a_scalar_is_never_retyped(written, text):
    assert read(f"key: {written}\nnext: 1")["key"].text == text


def test_structure_and_lines():
    entries = read("# note\na:\n\tb: 1\n\n\tc:\n\t- x\n\t- y: 2\n\t  z: 3\n{{ n }}: heads: 4")
    assert plain(entries["a"]) == {"b": "1", "c": ["x", {"y": "2", "z": "3"}]}
    assert entries["a"].entries["c"].place.line == 14
    assert entries["{{ n }}"].text == "heads: 4"


def test_a_list_item_may_hold_many_expressions():
    item = " ".join(["{{n}}"] * 40)
    assert plain(read(f"a:\n  - {item}")["a"]) == [item]


def test_a_bracketed_value_is_read_whole():
    entries = read("a: [uniform, beta(2, 2), 'x, y']  # note\nb: {\n  Bayes' own: beta(1, 2),\n  B: {c: 1}\n}")
    assert [item.text for item in as_items(entries["a"])] == ["uniform", "beta(2, 2)", "x, y"]
    inner = as_entries(entries["b"])
    assert {key: (node.text, node.place.line) for key, node in inner.items()} == {
        "Bayes' own": ("beta(1, 2)", 12),
        "B": ("{c: 1}", 13),
    }


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("a: 1\na: 2", 11, "twice"),
        ("a: 1\nb:2", 11, "space after the colon"),
        ("a: x\n  b: 2", 11, "indented"),
        ("a:\n    b: 1\n  c: 2", 12, "indentation"),
        ("a: &x [1, 2]\nb: *x", 10, "aliases"),
        ("a:\n" + "- " * 5000 + "x", 11, "nested"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_mistakes(text, line, words):
    with pytest.raises(Mistake, match=words) as mistake:
        read(text)
    assert mistake.value.place.line == line


@settings(max_examples=500)
@given(st.lists(st.sampled_from([*"ab-:#|>[]{},'\"&*?!\\\t\0\x85", "\n", "\n  ", ": ", "- ", "---"])).map("".join))
def test_any_text_gives_an_outline_or_a_located_mistake(text):
    try:
        for node in read(text).values():
            assert isinstance(as_items(node, commas=True), list)
            assert isinstance(as_entries(node), dict)
    except Mistake as mistake:
        assert 10 <= mistake.place.line <= 11 + text.count("\n")
