"""YAML to an outline. PyYAML reads the structure, after each key and value has been swapped for a number.

That is what lets text run to the end of its line without quotes, whatever `#`, `:` or `{{` it holds.
"""

import re

import yaml

from sitegen.model.outline import KEY, LONGEST_KEY, Entries, Items, Node, Scalar, scalar
from sitegen.patterns import lazy_pattern
from sitegen.problems import Mistake, Place

DEEPEST = 20
_LEAD = lazy_pattern(r"( *)((?:-(?: +|$))*)")
_BLOCK_SCALAR = lazy_pattern(r"[|>][-+\d]{0,2}(?:\s+#.*)?")
_ALIAS = lazy_pattern(r"&[\w-]+(?:\s|$)|\*[\w-]+$")
_HTML_COMMENT = lazy_pattern(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def read_yaml(text: str, start: Place) -> Entries:
    """The `name: value` lines of `text`, whose first line is at `start`."""
    text = _HTML_COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text) if "-->" in text else text
    skeleton, scalars = _skeleton(text.split("\n"), start)
    try:
        tree = yaml.compose(skeleton, _LOADER)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = Place(start.file, start.line + (mark.line if mark else 0))
        raise Mistake("this line does not fit in with those above it; check its indentation", place) from None
    outline = _outline(tree, start, scalars, start) if tree else Entries(start, {})
    if not isinstance(outline, Entries):
        raise Mistake("lines of the form `name: value` are needed here", outline.place)
    return outline


def _skeleton(lines: list[str], start: Place) -> tuple[str, list[Scalar]]:
    lines = list(map(_indented_by_spaces, lines))
    scalars: list[Scalar] = []
    skeleton: list[str] = []
    open_indents: list[int] = []
    awaits_value = False

    def swap(place: Place, written: str) -> str:
        scalars.append(scalar(place, written))
        return str(len(scalars) - 1)

    while (row := len(skeleton)) < len(lines):
        line, place = lines[row], Place(start.file, start.line + row)
        if not line or line.lstrip().startswith("#"):
            skeleton.append("")
            continue
        lead = _LEAD.match(line)
        assert lead
        open_indents = [indent for indent in open_indents if indent < len(lead[1])] + [len(lead[1])]
        if len(open_indents) + lead[2].count("-") > DEEPEST:
            raise Mistake(f"YAML may be nested at most {DEEPEST} deep", place)
        key = KEY.match(line, lead.end(), lead.end() + LONGEST_KEY)
        if not (key or lead[2] or (awaits_value and lead[1])):
            raise Mistake(
                f"`{line.strip()[:60]}` is not of the form `name: value`, with a space after the colon", place
            )
        head = lead[0] + (f"{swap(place, key[1])}: " if key else "")
        value = line[(key or lead).end() :]
        more = _continuation(lines, row, lead.end() if key else len(lead[1]) - (not lead[2]))
        awaits_value = not value or value.startswith("# ")
        if key and value.startswith("# ") and not any(more) and not _is_list_next(lines, row + len(more)):
            scalars.append(Scalar(place, "", remark=value))
            skeleton.append(head + str(len(scalars) - 1))
            continue
        if awaits_value:
            skeleton.append(head)
            continue
        if _ALIAS.match(value):
            raise Mistake("YAML anchors and aliases are not read; name the value in `params`, or quote it", place)
        if _BLOCK_SCALAR.fullmatch(value):
            skeleton += [head + value, *more]
            continue
        for offset, further in enumerate(more, 1):
            if value[0] not in "[{\"'" and re.match(r"\s*[a-z_]+: ", further):
                raise Mistake(
                    "this line is indented further than the key above it", Place(place.file, place.line + offset)
                )
        more = ["" if line.lstrip().startswith("# ") else line.strip() for line in more]
        skeleton += [head + swap(place, "\n".join([value, *more])), *[""] * len(more)]
    return "\n".join(skeleton), scalars


def _indented_by_spaces(line: str) -> str:
    words = line.lstrip()
    lead = line[: len(line) - len(words)]
    return (" " * len(lead.expandtabs(4)) + words).rstrip()


def _is_list_next(lines: list[str], row: int) -> bool:
    """The items of a list may stand as far left as its key."""
    following = (line.strip() for line in lines[row + 1 :])
    return next((line for line in following if line and not line.startswith("#")), "").startswith("-")


def _continuation(lines: list[str], row: int, indent: int) -> list[str]:
    """The lines that carry on the value begun in `row`: those indented further, and closing brackets."""
    end = row + 1
    while end < len(lines) and (not lines[end][: indent + 1].strip() or lines[end].lstrip()[0] in ")]}"):
        end += 1
    return lines[row + 1 : end]


def _outline(tree: yaml.Node, place: Place, scalars: list[Scalar], start: Place) -> Node:
    def place_of(node: yaml.Node) -> Place:
        return Place(start.file, start.line + node.start_mark.line)

    if isinstance(tree, yaml.SequenceNode):
        return Items(place, [_outline(item, place_of(item), scalars, start) for item in tree.value])
    if isinstance(tree, yaml.MappingNode):
        mapping = Entries(place, {})
        for key, value in tree.value:
            mapping.add(scalars[int(key.value)], _outline(value, place_of(key), scalars, start))
        return mapping
    if isinstance(tree, yaml.ScalarNode) and tree.style:
        return Scalar(Place(start.file, place_of(tree).line + 1), tree.value.strip())
    if not tree.value:
        return Scalar(place, "")
    if not tree.value.isdigit():
        raise Mistake("this value runs into the next line; check the indentation", place)
    return scalars[int(tree.value)]
