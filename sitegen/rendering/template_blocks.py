"""Finds a misspelt block in a template. Jinja would drop it in silence."""

from collections.abc import Callable, Iterator

from jinja2 import nodes

from sitegen.problems import Mistake, Place, hint

Parse = Callable[[str, str], tuple[str, nodes.Template] | None]  # a name and who extends it; the name it has, its tree


def refuse_unknown_blocks(name: str, tree: nodes.Template, file: str, parse: Parse) -> None:
    offered = _inherited_blocks(name, tree, parse)
    if offered is None:
        return
    called = _called_blocks(tree)
    for block in _outermost_blocks(tree):
        if block.name not in offered | called:
            advice = hint(block.name, sorted(offered))
            message = f"the template that this one extends has no block `{block.name}`{advice}"
            raise Mistake(message, Place(file, block.lineno))


def _inherited_blocks(name: str, tree: nodes.Template, parse: Parse) -> set[str] | None:
    """None if it extends nothing, or something that only running it would tell."""
    blocks: set[str] = set()
    line = [name]
    while extends := list(tree.find_all(nodes.Extends)):
        named = extends[0].template
        parent = parse(named.value, line[-1]) if len(extends) == 1 and isinstance(named, nodes.Const) else None
        if not parent or parent[0] in line:
            return None
        name, tree = parent
        line.append(name)
        blocks.update(block.name for block in tree.find_all(nodes.Block))
        blocks.update(_called_blocks(tree))
    return blocks if len(line) > 1 else None


def _called_blocks(tree: nodes.Template) -> set[str]:
    """As in `{{ self.title() }}`."""
    return {node.attr for node in tree.find_all(nodes.Getattr) if node.node == nodes.Name("self", "load")}


def _outermost_blocks(node: nodes.Node) -> Iterator[nodes.Block]:
    """One inside another is new, and shows where it stands."""
    for child in node.iter_child_nodes():
        if isinstance(child, nodes.Block):
            yield child
        else:
            yield from _outermost_blocks(child)
