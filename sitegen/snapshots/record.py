"""All that a reader can see of a page's answers, in every state of its controls, under keys that prose cannot move."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial, reduce
from typing import NamedTuple, TypeAlias

from sitegen.model.answers import Answer, Answers, Choices, Exhibit, Shown
from sitegen.model.article import Block, Controls, Question
from sitegen.model.outline import is_mapping
from sitegen.model.review import Subject
from sitegen.model.slots import When
from sitegen.model.tables import Table
from sitegen.snapshots.entries import Fact
from sitegen.snapshots.listings import ListedRows, fingerprint, in_parts, listing_of
from sitegen.snapshots.wording import OWN_WORDS, Wording

IN_STATE = " @ "  # stands between a key and the state of the controls
_MOST_STATES = 24  # that are listed one by one
_MOST_CELLS_IN_STATES = 400  # of one view; beyond that each state gets a fingerprint
_PARTS_OF_STATES = 4
_LITERAL = re.compile(r""""((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|“([^”]*)”""")

_Content: TypeAlias = Fact | Callable[..., ListedRows]


class RecordedState(NamedTuple):
    """A choice for each control that something depends on. `State()` is the page as it opens."""

    order: tuple[tuple[str, int], ...] = ()
    key: str = ""
    title: str = ""  # with the labels that the reader sees
    is_default: bool = False


class Provenance(NamedTuple):
    subject: Subject
    state: str


@dataclass
class Record:
    values: dict[str, Fact] = field(default_factory=dict)
    views: dict[str, ListedRows] = field(default_factory=dict)
    origins: dict[str, Provenance] = field(default_factory=dict)

    def facts(self) -> Iterator[Fact]:
        yield from self.values.values()
        for listing in self.views.values():
            for row in listing.rows:
                yield from row

    def add(self, subject: Subject, state: RecordedState, content: Fact | ListedRows) -> None:
        key = subject.name + (IN_STATE + state.key if state.key else "")
        self.origins[key] = Provenance(subject, state.title)
        if isinstance(content, Fact):
            self.values[key] = content
        else:
            self.views[key] = content


def record_of(answers: Answers, questions: Sequence[Question]) -> Record:
    record = Record()
    for subject, by_state in _gathered(answers, questions):
        if defaults := [content for state, content in by_state.items() if state.is_default]:
            default = reduce(_fuller, defaults)
            record.add(subject, RecordedState(), default if isinstance(default, Fact) else default())
        for state, content in _in_states(by_state):
            record.add(subject, state, content)
    return record


def items_of(key: str, value: object) -> Iterator[tuple[str, object]]:
    """A value, or each item of a list under a key of its own."""
    if isinstance(value, Sequence) and not isinstance(value, str):
        for i, item in enumerate(value):
            yield from items_of(f"{key}[{i}]", item)
    else:
        yield key, value


def one_line(text: str) -> str:
    return " ".join(text.split())


def _gathered(answers: Answers, questions: Sequence[Question]) -> list[tuple[Subject, dict[RecordedState, _Content]]]:
    """What stands in several places is recorded once, unless it differs between them."""
    parts = [question.part for question in questions]
    blocks = {part.name: part for part in parts if isinstance(part, Block)}
    worded = {name for p in parts if isinstance(p, Controls) for name, node in p.offers.items() if is_mapping(node)}
    found: dict[str, tuple[Subject, dict[RecordedState, _Content]]] = {}
    for position, varying in sorted(answers.questions.items()):
        for choices, answer in varying.answers.items():
            state = _state(answers, varying.controls, choices, worded)
            for subject, content in _contents(answer, questions[position], blocks):
                name, repeat = subject.name, 1
                while name in found and state in found[name][1] and _differ(found[name][1][state], content):
                    repeat += 1
                    name = f"{subject.name} #{repeat}"
                _, by_state = found.setdefault(name, (subject._replace(name=name), {}))
                by_state[state] = _fuller(by_state.get(state, content), content)
    return list(found.values())


def _state(answers: Answers, names: Sequence[str], choices: Choices, worded: set[str]) -> RecordedState:
    chosen = [(answers.controls[name], choice) for name, choice in zip(names, choices, strict=True)]
    is_default = all(choice == control.default for control, choice in chosen)
    titles = [f"{control.name} = {control.labels[choice]}" for control, choice in chosen]
    keys = [
        f"{control.name} = choice {choice + 1}" if control.name in worded else title
        for (control, choice), title in zip(chosen, titles, strict=True)
    ]
    return RecordedState(tuple(zip(names, choices, strict=True)), ", ".join(keys), ", ".join(titles), is_default)


def _differ(one: _Content, other: _Content) -> bool:
    if isinstance(one, Fact) and isinstance(other, Fact):
        return one is not other and Fact(one.value).entry != Fact(other.value).entry
    if isinstance(one, partial) and isinstance(other, partial):  # a `show` may add formats or a total
        first, second = one.args[0], other.args[0]
        return isinstance(first.view, Table) and _dress(first) != _dress(second)
    return True


def _dress(exhibit: Exhibit) -> object:
    assert isinstance(exhibit.view, Table)
    return exhibit.format, exhibit.view.formats, exhibit.view.total


def _fuller(one: _Content, other: _Content) -> _Content:
    if isinstance(one, Fact) and isinstance(other, Fact) and one is not other:
        return other if other.printed_digits > one.printed_digits else one
    return one


def _contents(answer: Answer, question: Question, blocks: dict[str, Block]) -> Iterator[tuple[Subject, _Content]]:
    place = question.part.place
    if isinstance(question.part, When) and answer is not None:
        yield Subject(f"when {one_line(question.part.test)}", place=place), Fact(answer)
    elif isinstance(answer, Shown):
        for key, fact in _shown(answer):
            yield Subject(key, place=place), fact
    for exhibit in answer if isinstance(answer, list) else []:
        parameters = blocks[exhibit.block].parameters
        wording = Wording(parameters.entries.values() if parameters else (), exhibit.in_labels)
        name = f"{exhibit.block}.{exhibit.name}"
        yield (
            Subject(name, "table" if isinstance(exhibit.view, Table) else "figure", place),
            partial(listing_of, exhibit, wording),
        )
        for shown in exhibit.in_labels:
            for key, fact in _shown(shown):
                yield Subject(f"{exhibit.block}: {key}", place=place), fact


def _shown(shown: Shown) -> Iterator[tuple[str, Fact]]:
    """Of words that the expression itself holds, only the choice among them is recorded."""
    expression = one_line(shown.expression)
    literals = ["".join(groups) for groups in _LITERAL.findall(shown.expression)]
    tests = {key: verdict for key, verdict in shown.verdicts.items() if key != shown.expression}
    for key, verdict in tests.items():
        yield one_line(key), Fact(verdict)
    is_looked_up = shown.expression in shown.verdicts and not expression.startswith(("[", "(", "{"))
    if isinstance(shown.value, str) and shown.value in literals and not is_looked_up:
        if len(literals) > 1:
            yield _LITERAL.sub(f'"{OWN_WORDS}"', expression), Fact(f"text {literals.index(shown.value) + 1}")
    else:
        for key, item in items_of(expression, shown.value):
            yield key, Fact(item, shown.format)


def _in_states(by_state: dict[RecordedState, _Content]) -> Iterator[tuple[RecordedState, Fact | ListedRows]]:
    states = sorted(state for state in by_state if state.key)
    if len(states) > _MOST_STATES:
        for part in in_parts(states, _PARTS_OF_STATES):
            facts = (fact for state in part for fact in (Fact(state.key), *_facts_in(by_state[state])))
            span = RecordedState((), f"{part[0].key} to {part[-1].key}", f"{part[0].title} to {part[-1].title}")
            yield span, Fact(fingerprint(facts))
        return
    # A value is listed in the default state too, so that another default adds and drops no entry.
    states = [state for state in states if isinstance(by_state[state], Fact) or not state.is_default]
    contents = [content if isinstance(content, Fact) else content() for content in map(by_state.__getitem__, states)]
    if sum(content.size for content in contents if isinstance(content, ListedRows)) > _MOST_CELLS_IN_STATES:
        contents = [Fact(fingerprint(_facts_in(by_state[state]))) for state in states]
    yield from zip(states, contents, strict=True)


def _facts_in(content: _Content) -> Iterator[Fact]:
    return iter([content]) if isinstance(content, Fact) else content(points=False).facts()
