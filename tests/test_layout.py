"""Rules of the source that no linter holds."""

import ast
from collections import Counter


def test_no_two_classes_have_one_name(repository):
    trees = (ast.parse(file.read_text("utf-8")) for file in (repository.root / "sitegen").rglob("*.py"))
    names = Counter(node.name for tree in trees for node in tree.body if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1 and not name.startswith("_")] == []
