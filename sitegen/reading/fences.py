"""A fence as written becomes a block, a `show` or a panel of controls."""

from collections.abc import Callable, Collection
from functools import cache
from importlib.resources import files

from sitegen.model.article import VIEW_OPTIONS, Block, Controls, FenceContent, Show
from sitegen.model.outline import Entries, Node, Scalar, as_entries, as_items, as_label, as_scalar, is_mapping
from sitegen.model.slots import Flow
from sitegen.problems import Mistake, Place, Problems, hint
from sitegen.reading.markdown import DIRECTIVES, Fence
from sitegen.reading.yaml import read_yaml


def read_fence(
    fence: Fence, read_caption: Callable[[Scalar], Flow], own_kinds: Collection[str], problems: Problems
) -> FenceContent:
    start = Place(fence.place.file, fence.line + 1)
    with problems.at(fence.place):
        entries = _parameters(fence, start, own_kinds)
        if fence.kind == "controls":
            if not entries:
                raise Mistake("`controls` needs a parameter and the values on offer, like `flips: range(1, 41)`")
            return Controls(fence.place, entries)
        if fence.kind == "let":  # it shows nothing, so `show`, `caption` and `format` are names like any other
            return Block(fence.place, fence.kind, fence.argument, bool(fence.argument), Entries(start, entries))
        caption = entries.pop("caption", None)
        format = as_scalar(entries.pop("format")) if "format" in entries else None
        if fence.kind == "show":
            return _show(fence, entries, format, read_caption(as_label(caption)) if caption else ())
        captions = _by_view(caption) if caption else {}
        return Block(
            fence.place,
            fence.kind,
            fence.argument,
            named=bool(fence.argument),
            show=_views(entries.pop("show")) if "show" in entries else None,
            parameters=Entries(start, entries),
            format=format,
            captioned=[Scalar(node.place, view) for view, node in captions.items() if view],
            captions={view: read_caption(as_label(node)) for view, node in captions.items()},
        )
    named = fence.argument.isidentifier() and fence.kind != "show"
    return Block(fence.place, fence.kind, fence.argument if named else "", named, parameters=None)


def _parameters(fence: Fence, start: Place, own_kinds: Collection[str]) -> dict[str, Node]:
    """What a directive of another generator holds was never meant to be parameters, so its name is the mistake."""
    try:
        entries = dict(read_yaml(fence.body, start).entries)
    except Mistake:
        _require_kind(fence.kind, own_kinds)
        raise
    if fence.argument and not fence.argument.isidentifier():
        _require_kind(fence.kind, own_kinds)
    return entries


def _require_kind(kind: str, own_kinds: Collection[str]) -> None:
    if kind not in (known := [*own_kinds, *_built_in_kinds()]):
        advice = hint(kind, [*known, *DIRECTIVES]) or ", and no such directive; to show it as code, drop the braces"
        raise Mistake(f"there is no block kind `{kind}`{advice}") from None


@cache
def _built_in_kinds() -> list[str]:
    """By their files' names, since an edit to prose must not wait for them to be imported."""
    names = (file.name for file in (files("sitegen") / "blocks").iterdir())
    return ["show", "when", "controls", *(name[:-3] for name in names if name.endswith(".py") and name[0] != "_")]


def _by_view(caption: Node) -> dict[str, Node]:
    return as_entries(caption) if is_mapping(caption) else {"": caption}


def _views(node: Node) -> list[Scalar]:
    views = [as_scalar(item) for item in as_items(node, commas=True)]
    return [] if [view.word.lower() for view in views] == ["none"] else views


def _show(fence: Fence, others: dict[str, Node], format: Scalar | None, caption: Flow) -> Show:
    for key, node in others.items():
        if key not in VIEW_OPTIONS:
            known = ["caption", "format", *VIEW_OPTIONS]
            raise Mistake(f"`show` has no parameter `{key}`{hint(key, known)}", node.place)
    if not fence.argument:
        raise Mistake("`show` needs a block and one of its views, like ```{show} coin.summary")
    block, _, view = fence.argument.partition(".")
    return Show(fence.place, block, view, format, caption, options=others)
