"""Names for the blocks that their author left unnamed."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace

from sitegen.model.article import Block, Part
from sitegen.model.outline import as_entries, is_mapping
from sitegen.problems import Mistake
from sitegen.storage.files import digest


def name_the_unnamed(parts: list[Part]) -> None:
    """Snapshots and ids need a name, and it must not come from a position: the kind, or else the parameters too."""
    taken = Counter(part.name if part.named else part.kind for part in parts if isinstance(part, Block))
    twins: Counter[str] = Counter()
    for slot, part in enumerate(parts):
        if isinstance(part, Block) and not part.named:
            name = (
                part.kind if taken[part.kind] == 1 else f"{part.kind}-{digest(repr(_without_words(part)).encode())[:6]}"
            )
            twins[name] += 1
            parts[slot] = replace(part, name=name if twins[name] == 1 else f"{name}-{twins[name]}")


def _without_words(block: Block) -> list[object]:
    """A block's parameters, but for the labels that an author may reword."""
    kept: list[object] = []
    for key, node in block.parameters.entries.items() if block.parameters else ():
        with suppress(Mistake):
            if not key.endswith("label"):
                kept += [key, list(as_entries(node).values()) if is_mapping(node) else node]
    return kept
