"""What the processors of one conversion share."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, TypeAlias
from xml.etree.ElementTree import Element, SubElement

from markdown import Markdown
from markdown.util import STX

from sitegen.model.slots import TOKEN, Anchor, Citation, Container, Expression, Flow, Footnote, Math, Note, Slot, token
from sitegen.patterns import lazy_pattern
from sitegen.problems import Mistake, Place, Problems
from sitegen.structs import Struct

# Tags of the tree that never reach the HTML.
BARE = "bare"  # only its content is written
PASSAGE = "passage"  # its content moves into a `Container` or a `Note`
TITLE = "box-title"  # its content is the title of the `Container` around it

HEADING_TAGS = frozenset(f"h{level}" for level in range(1, 7))

_LINES_OF_A_FILE = 10**7  # more than the largest text can have
_SURELY_MYST = (
    r"(?m)\{(?:eq|ref|numref|doc|cite(?::\w+)?)\}`|^\([\w:.-]+\)=$"
    r"|^(?:```+|:::+)\{(?:code-cell|note|warning|tip|admonition|figure|math|prf:\w+)\}"
)
_IN_WORDS = (str, Expression, Math, Footnote, Citation)
_LINK_OR_IMAGE = lazy_pattern(r"</?a\b[^<>]*>|<img\b[^<>]*>", re.IGNORECASE)


class Fence(Slot):
    """A block as written: ```` ```{kind} argument ```` at its place, and its body from the next line on."""

    kind: str
    argument: str
    body: str


class Target(NamedTuple):
    """Where a link leads, and the line that says so."""

    address: str
    title: str
    line: int


# From a path as written, the open includes and whether it is in a solution: the file's text and where it starts.
Include: TypeAlias = Callable[[str, Sequence[Place], bool], tuple[str, Place]]


def no_include(path: str, within: Sequence[Place], in_solution: bool) -> tuple[str, Place]:
    raise Mistake(f"`{path}` cannot be included here")


class Context(Struct):
    """What reading a text needs to know about the article and the site around it."""

    cites: bool = False  # whether there is a bibliography
    shows_cells: bool = False
    own_kinds: Collection[str] = ()
    include: Include = no_include
    cell_defaults: Collection[tuple[str, str]] = ()  # options that the front matter gives to all code cells


class InlineForm(NamedTuple):
    """Text that starts with `opener` and matches `pattern`. `read` gives its HTML, or None to leave it to others."""

    opener: str
    pattern: str
    read: Callable[["Document", re.Match[str], int], str | None]


class Document(Markdown):
    """A `line` in this package also tells the file: those of each included one are counted from a far higher number."""

    inline_forms: Mapping[str, Sequence[InlineForm]]  # those of other generators, by their first signs

    def __init__(self, text: str, start: Place, problems: Problems, context: Context) -> None:
        self.text = text
        self.is_bookdown = start.file.lower().endswith((".rmd", ".rmarkdown"))
        self.is_pandoc = self.is_bookdown or start.file.lower().endswith(".qmd")
        self.has_refused_cells = False
        self.cell_defaults = dict(context.cell_defaults)
        self.literal_lines: set[int] = set()  # where double braces are text
        self.second_names: dict[str, str] = {}  # of boxes: the reference to their id, by that to the other name
        self.named_texts: dict[str, tuple[str, int]] = {}  # Markdown and its line, by label
        self.context = context
        self.open_includes: list[Place] = []
        self._files = [start.file]
        self.start = start
        self.problems = problems
        self.slots: list[Slot] = []  # by the numbers in their tokens
        self.containers: dict[Element, Container] = {}  # still empty, by the element that gathers their content
        self.ids: dict[str, int] = {}  # the line of each heading's and box's id
        self.targets: dict[str, Target] = {}  # link definitions by label
        self.heading_targets: dict[str, Target] = {}  # in Pandoc, `[Its words]` leads to a heading
        self.note_definitions: dict[str, Element] = {}  # by label
        self.notes: dict[str, Note] = {}  # those that have a mark, by label
        self.linked = 0  # characters of all links' addresses and titles so far
        super().__init__(output_format="html")

    @cached_property
    def is_myst(self) -> bool:
        """Whether the text has a form that only MyST has."""
        return re.search(_SURELY_MYST, self.text) is not None

    def plain_address(self, written: str) -> str:
        """An address without the tags of other generators."""
        raise NotImplementedError

    def slot(self, slot: Slot) -> str:
        self.slots.append(slot)
        return token(len(self.slots) - 1)

    def anchor(self, id: str | None, line: int) -> str:
        """What to put beside an element, so that links can lead to its id."""
        return self.slot(Anchor(self.place(line), id)) if id and not TOKEN.search(id) else ""

    def claim_id(self, id: str, line: int) -> None:
        """Record the id that the author gave a heading or a box."""
        if self.ids.setdefault(id, line) != line:
            first = self.place(self.ids[id])
            where = f"on line {first.line}" if first.file == self.place(line).file else f"at {first}"
            self.complain(line, f"the id `{id}` is already used {where}; choose another")

    def flow(self, html: str) -> Flow:
        pieces = TOKEN.split(html)  # HTML and the numbers of slots by turns
        return tuple([self.slots[int(piece)] if i % 2 else piece for i, piece in enumerate(pieces) if piece])

    def words(self, html: str) -> Flow:
        """The flow of a title, which has no links or images because it may come to stand inside a link."""
        flow = self.flow((_LINK_OR_IMAGE.sub("", html) if "<" in html else html).strip())
        return tuple([piece for piece in flow if isinstance(piece, _IN_WORDS)])

    def place(self, line: int) -> Place:
        file, line_in_file = divmod(line, _LINES_OF_A_FILE)
        return Place(self._files[file], line_in_file)

    def line_of(self, place: Place) -> int:
        if place.file not in self._files:
            self._files.append(place.file)
        return self._files.index(place.file) * _LINES_OF_A_FILE + place.line

    def complain(self, line: int, message: str) -> None:
        self.problems.add(self.place(line), message)

    def keep(self, html: str) -> str:
        """A placeholder for finished HTML, which later processors leave alone."""
        return self.htmlStash.store(html)

    def add_html(self, parent: Element, html: str) -> None:
        set_token(SubElement(parent, BARE), self.keep(html))

    def add_container(self, parent: Element, container: Container) -> Element:
        """The element to fill with the container's content."""
        element = SubElement(parent, PASSAGE)
        self.containers[element] = container
        return element

    def inner_html(self, element: Element) -> str:
        content = Element(BARE)
        unwrap(content)
        content.text = element.text
        content.extend(element)
        html = self.serializer(content)
        return self.postprocessors["raw_html"].run(html) if STX in html else html


def add_prose(parent: Element, tag: str, text: str, line: int) -> Element:
    """Add an element whose text is read later, when all link definitions are known."""
    element = SubElement(parent, tag, line=str(line))
    element.text = text
    return element


def set_token(block: Element, token: str) -> None:
    """Leave nothing of the block but a slot's token or a placeholder."""
    block.clear()
    block.tag = BARE
    block.text = token
    block.tail = "\n"


def unwrap(element: Element) -> None:
    element.tag = None  # type: ignore[assignment]  # the serializer then writes only the content


def label_of(text: str) -> str:
    return " ".join(text.split()).casefold()
