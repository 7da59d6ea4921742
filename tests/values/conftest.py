import pytest

from sitegen.compute.definitions import defined, definitions_in
from sitegen.compute.evaluator import Evaluator
from sitegen.compute.explaining import explained
from sitegen.problems import Mistake, Place
from sitegen.reading.yaml import read_yaml
from sitegen.values import budget
from sitegen.values.registry import built_ins


def _value(source, let="", **given):
    names = dict(given)

    def look_up(name):
        name = name.removesuffix("()")
        if name not in names and name not in built_ins():
            raise Mistake(f"nothing is named `{name}`")
        return names[name] if name in names else built_ins()[name].value

    evaluator = Evaluator(look_up)
    with budget.fresh(), explained():
        for definition in definitions_in(read_yaml(let.replace("; ", "\n"), Place("a.md"))):
            names[definition.name] = defined(definition, evaluator)
        return evaluator.evaluate(source)[0]


@pytest.fixture(scope="session")
def value():
    """An expression's value, after some `let` lines that are parted by semicolons."""
    return _value
