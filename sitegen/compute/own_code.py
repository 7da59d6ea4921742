"""The Python files in a site's `blocks/`: its own kinds, and its functions for expressions.

They are read through `SiteFiles` and run afresh for each page, so the preview never holds on to old code.
"""

import ast
import builtins
import re
import sys
from collections.abc import Iterable, Sequence
from functools import cached_property
from types import ModuleType
from typing import Any

from sitegen.problems import Mistake
from sitegen.storage.files import SiteFiles

OWN_FOLDER = "blocks"


def module_names(files: Iterable[str]) -> list[str]:
    return [name.removesuffix(".py") for name in files if name.endswith(".py") and "/" not in name and name[0] != "."]


class OwnCode:
    def __init__(self, files: SiteFiles) -> None:
        self._files = files
        self._modules: dict[str, ModuleType] = {}

    @cached_property
    def names(self) -> list[str]:
        return module_names(path.removeprefix(f"{OWN_FOLDER}/") for path in self._files.listing(OWN_FOLDER))

    @cached_property
    def functions(self) -> dict[str, list[str]]:
        """The files that offer each function. None is run to find that out, so other pages stay in the cache."""
        offered: dict[str, list[str]] = {}
        for name in self.names:
            for function in [] if name.startswith("_") else _offered_by(self._source(name)):
                offered.setdefault(function, []).append(name)
        return offered

    def is_a_kind(self, name: str) -> bool:
        """Any file but one of plain functions, so that a kind that lacks `compute` is told so."""
        source = self._source(name)
        return not _offered_by(source) or re.search(r"\b(compute|Parameters)\b", source) is not None

    def function(self, name: str) -> object:
        first, *others = self.functions[name]
        if others:
            raise Mistake(f"{OWN_FOLDER}/{first}.py and {OWN_FOLDER}/{others[0]}.py both offer `{name}`; rename one")
        return getattr(self.module(first), name)

    def module(self, name: str) -> ModuleType:
        self._files.note_unrepeatable()  # Python can read anything
        if name not in self._modules:
            module = self._modules[name] = ModuleType(f"sitegen_own_{name}")
            sys.modules[module.__name__] = module  # where dataclasses and annotations look for it
            vars(module)["__builtins__"] = vars(builtins) | {"__import__": self._import}
            try:
                exec(compile(self._source(name), f"{OWN_FOLDER}/{name}.py", "exec", dont_inherit=True), vars(module))
            except BaseException:
                del self._modules[name]
                raise
        return self._modules[name]

    def _source(self, name: str) -> str:
        return self._files.text(f"{OWN_FOLDER}/{name}.py")

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Sequence[str] = (), level: int = 0
    ) -> ModuleType:
        """A neighbour is `helpers`, `.helpers` or `blocks.helpers`. It never hides Python's own modules."""
        folder, _, inner = name.partition(".")
        if level or folder == OWN_FOLDER:
            neighbour = name if level else inner
            if neighbour and fromlist:
                return self.module(neighbour)
            package = ModuleType(OWN_FOLDER)
            vars(package).update({each: self.module(each) for each in fromlist or [neighbour]})
            return package
        is_itself = globals and globals.get("__name__") == f"sitegen_own_{name}"
        if name in self.names and name not in sys.stdlib_module_names and not is_itself:
            return self.module(name)
        return builtins.__import__(name, globals, locals, fromlist, level)


def _offered_by(source: str) -> list[str]:
    """A file without `compute` offers all its public functions, and a kind's file those marked `@function`."""
    try:
        definitions = [node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
    except SyntaxError:  # told when one of them is used
        return re.findall(r"(?m)^def ([^\W_]\w*)", source)
    if any(definition.name == "compute" for definition in definitions):
        definitions = [node for node in definitions if "function" in map(ast.unparse, node.decorator_list)]
    return [definition.name for definition in definitions if not definition.name.startswith("_")]
