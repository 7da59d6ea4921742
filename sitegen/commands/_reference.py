"""The reference of each block kind, as Markdown, written from the kind's own file."""

from collections.abc import Iterator
from dataclasses import MISSING
from pathlib import Path
from typing import Any, Literal, get_args, get_type_hints

from sitegen.blocks import Parameters, Values
from sitegen.commands._functions import function_manual, function_reference
from sitegen.commands._markdown import doc_of, members_table, table
from sitegen.compute.explaining import explained
from sitegen.compute.kinds import NOT_COMPUTED, Kind, Kinds
from sitegen.compute.parameters import fields_of
from sitegen.problems import WrongCall, hint
from sitegen.storage.files import SiteFiles
from sitegen.values.annotations import demand_of, is_subclass
from sitegen.values.formats import Format, reads
from sitegen.values.registry import built_ins

_STRUCTURAL = {
    "let": """What shall this be called?

Names [values and functions](expressions.md#names-and-functions), and shows nothing. Each line may use those above it.

````markdown
```{let}
rate: 4%
grown(years): 100 * (1 + rate) ** years
```

In ten years, 100 grows to {{ grown(10) }}.
````""",
    "show": """Where else should this view stand?

Places one view of a block, before or after that block. It takes `caption`, and the parameters of
[tables and axes](writing.md#blocks).

````markdown
```{posterior} coin
successes: 12
trials: 20
```

The same in numbers:

```{show} coin.summary
```
````""",
    "when": """Should this passage be shown?

Holds Markdown that is evaluated and shown only when the test is true. To put a block inside, give the outer fence
more backticks.

````markdown
```{when} update(uniform, 18, 20).above(1/2) > 95%
The coin favours heads.
```
````""",
    "controls": """Which parameters may the reader move?

Each line names one of the front matter's `params` and the values on offer, the default among them: a list, or
labels with a value each. A control is labelled with its name: `sample_size` reads "Sample size". The build
computes every combination. Numbers get a slider, labels get buttons, and a
simulation's seed gets "Run it again". A format after the list says how its values read: `[1%, 5%] | percent(0)`. Each
`controls` block stands alone, so nothing may depend on two of them.

````markdown
---
params:
  heads: 12
  belief: uniform
---

```{controls}
heads: range(0, 21)
belief:
  Open mind: uniform
  Sceptic: beta(50, 50)
```

The next flip is heads with chance {{ update(belief, heads, 20).mean | percent }}.
````""",
}


def kind_names(root: Path) -> list[str]:
    return [*Kinds(SiteFiles(root)).names(), *NOT_COMPUTED]


def overview(root: Path) -> str:
    names = kind_names(root)
    rows = [f"{name:{max(map(len, names))}}  {_question(name, root)}" for name in names]
    more = "`sitegen blocks KIND` gives the parameters, values, views and an example."
    return "\n".join([*rows, "", more, "`sitegen blocks functions` lists the functions and families."])


def manual(root: Path) -> str:
    names = kind_names(root)
    rows = [[f"[`{name}`](#{name})", _question(name, root)] for name in names]
    opening = (
        "# Block kinds\n\n`make docs` writes this page from the kinds' own files, and `sitegen blocks KIND` prints "
        "a section of it.\n[Writing](writing.md#blocks) covers the parameters that every kind takes."
    )
    return "\n\n".join([opening, table(["Kind", "Question"], rows), *(reference(name, root) for name in names)]) + "\n"


def _question(name: str, root: Path) -> str:
    return reference(name, root).splitlines()[2]


def reference(name: str, root: Path) -> str:
    if name in _STRUCTURAL:
        return f"## `{name}`\n\n{_STRUCTURAL[name]}"
    if name not in (names := kind_names(root)):
        found = function_manual(root) if name == "functions" else function_reference(name, root)
        if not found:
            raise WrongCall(f"there is no block kind or function `{name}`{hint(name, [*names, *built_ins()])}")
        return found
    with explained():
        kind = Kinds(SiteFiles(root)).named(name)
        return "\n\n".join([f"## `{name}`", kind.doc.strip() or "(no description)", *filter(None, _tables(kind))])


def _tables(kind: Kind) -> Iterator[str]:
    yield table(["Parameter", "Default", "Meaning"], list(_parameters(kind.parameters)))
    yield from _value_tables(kind.values, "`NAME`", [])
    yield table(["View", "Shows"], [[f"`{name}`", doc_of(draw)] for name, draw in kind.views.items()])


def _parameters(model: Any, path: str = "") -> Iterator[list[str]]:
    for key, parameter in fields_of(model).items():
        demand = demand_of(parameter.annotation)
        is_collection = demand.base in (list, dict) and demand.arguments
        item = demand_of(demand.arguments[-1]) if is_collection else demand
        meaning = " ".join(note for note in demand.notes if isinstance(note, str))
        default = _default(parameter.default)
        if item.base is Literal and not all(choice in meaning + default for choice in item.arguments):
            meaning += f" Choices: {', '.join(f'`{choice}`' for choice in item.arguments)}."
        yield [f"`{path}{key}`", default, meaning]
        if is_subclass(item.base, Parameters) and not issubclass(model, item.base):
            yield from _parameters(item.base, f"{path}{key}{'.NAME' * (demand.base is dict)}.")


def _default(default: object) -> str:
    if default is MISSING:
        return "required"
    if isinstance(default, bool):
        return f"`{str(default).lower()}`"
    return "" if default in (None, (), "") else f"`{reads(default, Format('plain'))}`"


def _value_tables(values: type[Values], owner: str, listed: list[type[Values]]) -> Iterator[str]:
    """The table of a class of values, and those of the further classes that its members lead to."""
    if listed and listed[0].declared and listed[0].declared.items() <= values.declared.items():
        yield members_table(f"{owner}, besides those of `NAME`", values, leaving_out=listed[0].declared)
    else:
        yield members_table(owner, values)
    listed.append(values)
    makers = [values.members, *(getattr(member, "func", member) for member in values.declared.values())]
    for maker in makers:
        for inner in _classes_in(get_type_hints(maker).get("return")):
            if inner not in listed:
                inner_owner = _called(inner) if maker is values.members else f"`{maker.__name__}`"
                yield from _value_tables(inner, inner_owner, listed)


def _called(member: type[Values]) -> str:
    """What the members of a class are to a reader: its docstring's first line, such as "A group of trials."."""
    first_line = (member.__doc__ or "Each named member").strip().splitlines()[0].rstrip(".")
    return first_line[0].lower() + first_line[1:]


def _classes_in(annotation: Any) -> Iterator[type[Values]]:
    if is_subclass(annotation, Values):
        yield annotation
    for argument in get_args(annotation):
        yield from _classes_in(argument)
