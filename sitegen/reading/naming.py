"""Names for the blocks that their author left unnamed."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace

from sitegen.model.article import Block, FenceContent
from sitegen.model.outline import Entries, Items, Node, Scalar, as_entries, as_items, is_mapping
from sitegen.problems import Mistake
from sitegen.storage.files import digest

_LOOKS_OF_A_TABLE = ("labels", "formats")


def name_the_unnamed(parts: list[FenceContent]) -> None:
    """Snapshots and ids need a name, and it must not come from a position: the kind, or else the parameters too."""
    taken = Counter(part.name if part.named else part.kind for part in parts if isinstance(part, Block))
    twins: Counter[str] = Counter()
    for slot, part in enumerate(parts):
        if isinstance(part, Block) and not part.named:
            name = part.kind if taken[part.kind] == 1 else f"{part.kind}-{_signature(part)}"
            twins[name] += 1
            parts[slot] = replace(part, name=name if twins[name] == 1 else f"{name}-{twins[name]}")


def _signature(block: Block) -> str:
    """A digest of a block's parameters, but for the words that an author may reword."""
    kept = []
    for key, node in block.parameters.entries.items() if block.parameters else ():
        with suppress(Mistake):
            if (block.kind, key) == ("plot", "layers"):
                kept += [_without_words(as_entries(layer)) for layer in as_items(node)]
            else:
                kept.append(_without_words({key: node}))
    spelling = _listed([piece for pieces in kept for piece in pieces])
    return digest(spelling.encode())[:6]


def _without_words(parameters: dict[str, Node]) -> list[str]:
    pieces = []
    for key, node in parameters.items():
        if key.endswith("label") or (key in _LOOKS_OF_A_TABLE and is_mapping(node)):
            continue
        value = _listed(list(map(_spelt, as_entries(node).values()))) if is_mapping(node) else _spelt(node)
        pieces += [_quoted(key), value]
    return pieces


# Stored snapshots and published addresses hold digests of this spelling, so it can never change.
def _spelt(node: Node) -> str:
    match node:
        case Scalar():
            return f"Scalar(text={_quoted(node.text)}, quoted={node.quoted})"
        case Items():
            return f"Items(items={_listed(list(map(_spelt, node.items)))})"
        case Entries():
            pairs = ", ".join(f"{_quoted(key)}: {_spelt(value)}" for key, value in node.entries.items())
            return f"Entries(entries={{{pairs}}})"


def _listed(pieces: list[str]) -> str:
    return f"[{', '.join(pieces)}]"


def _quoted(text: str) -> str:
    quote = '"' if "'" in text and '"' not in text else "'"
    escaped = (c if c.isprintable() and c != "\\" else c.encode("unicode_escape").decode() for c in text)
    return quote + "".join(escaped).replace(quote, f"\\{quote}") + quote
