"""The reference of each block kind, as Markdown, written from the kind's own file."""

import inspect
from collections.abc import Iterator
from dataclasses import MISSING
from pathlib import Path
from typing import Any, Literal, get_args, get_type_hints

from sitegen.blocks import Parameters, Values, value
from sitegen.compute.explaining import explained
from sitegen.compute.kinds import NOT_COMPUTED, Kind, Kinds
from sitegen.compute.parameters import fields_of
from sitegen.problems import WrongCall, hint
from sitegen.storage.files import SiteFiles
from sitegen.values.annotations import demand_of, is_subclass
from sitegen.values.calls import usage
from sitegen.values.formats import reads

_STRUCTURAL = {
    "let": """What shall this be called?

Names values and functions, and shows nothing. Each line may use what stands above it, and a function may call itself.

````markdown
```{let}
people: 23
shared(n): 1 - prod((365 - k) / 365 for k in range(n))
```

Two of {{ people }} people share a birthday with chance {{ shared(people) | percent }}.
````""",
    "show": """Where else should this view stand?

Places one view of a block, before or after that block. It takes `caption` and `format`.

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
simulation's seed gets "Run it again". Each `controls` block stands alone, so nothing may depend on two of them.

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
    return "\n".join([*rows, "", "`sitegen blocks KIND` gives the parameters, values, views and an example."])


def manual(root: Path) -> str:
    names = kind_names(root)
    rows = [[f"[`{name}`](#{name})", _question(name, root)] for name in names]
    opening = (
        "# Block kinds\n\n`make docs` writes this page from the kinds' own files, and `sitegen blocks KIND` prints "
        "a section of it.\n[Writing](writing.md#blocks) covers `show`, `caption` and `format`, which every kind takes."
    )
    return "\n\n".join([opening, _table(["Kind", "Question"], rows), *(reference(name, root) for name in names)]) + "\n"


def _question(name: str, root: Path) -> str:
    return reference(name, root).splitlines()[2]


def reference(name: str, root: Path) -> str:
    if name in _STRUCTURAL:
        return f"## `{name}`\n\n{_STRUCTURAL[name]}"
    if name not in (names := kind_names(root)):
        raise WrongCall(f"there is no block kind `{name}`{hint(name, names)}")
    with explained():
        kind = Kinds(SiteFiles(root)).named(name)
        return "\n\n".join([f"## `{name}`", kind.doc.strip() or "(no description)", *filter(None, _tables(kind))])


def _tables(kind: Kind) -> Iterator[str]:
    yield _table(["Parameter", "Default", "Meaning"], list(_parameters(kind.parameters)))
    for owner, values in _holders(kind.values, "NAME", set()):
        members = values.declared.items()
        rows = [[f"`{name if isinstance(m, value) else usage(m)}`", _doc(m)] for name, m in members]
        yield _table([f"Value of {owner}", "Meaning"], rows)
    yield _table(["View", "Shows"], [[f"`{name}`", _doc(draw)] for name, draw in kind.views.items()])


def _parameters(model: Any, path: str = "") -> Iterator[list[str]]:
    for key, field in fields_of(model).items():
        shape = demand_of(field.annotation)
        item = demand_of(shape.arguments[-1]) if shape.base in (list, dict) and shape.arguments else shape
        meaning = " ".join(note for note in shape.notes if isinstance(note, str))
        if item.base is Literal and not all(choice in f"{meaning} {reads(field.default)}" for choice in item.arguments):
            meaning += f" Choices: {', '.join(f'`{choice}`' for choice in item.arguments)}."
        default = (
            ""
            if field.default in (None, (), "")
            else "required"
            if field.default is MISSING
            else f"`{reads(field.default)}`"
        )
        yield [f"`{path}{key}`", default, meaning]
        if is_subclass(item.base, Parameters):
            yield from _parameters(item.base, f"{path}{key}{'.NAME' * (shape.base is dict)}.")


def _holders(values: type[Values], owner: str, seen: set[type]) -> Iterator[tuple[str, type[Values]]]:
    """A class of values, and each further one that its members lead to."""
    seen.add(values)
    yield f"`{owner}`" if len(seen) == 1 else owner, values
    makers = [values.members, *(getattr(member, "func", member) for member in values.declared.values())]
    for maker in makers:
        for inner in _classes_in(get_type_hints(maker).get("return")):
            if inner not in seen:
                yield from _holders(
                    inner, "each named member" if maker is values.members else f"`{maker.__name__}`", seen
                )


def _classes_in(annotation: Any) -> Iterator[type[Values]]:
    if is_subclass(annotation, Values):
        yield annotation
    for argument in get_args(annotation):
        yield from _classes_in(argument)


def _doc(member: object) -> str:
    return " ".join((inspect.getdoc(member) or "").split())


def _table(head: list[str], rows: list[list[str]]) -> str:
    lines = [head, ["---"] * len(head), *([cell.replace("|", "\\|") for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) if rows else ""
