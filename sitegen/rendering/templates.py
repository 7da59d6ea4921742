"""The built-in theme, with a site's own templates laid over it."""

import re
from contextlib import suppress
from datetime import date
from pathlib import Path
from traceback import walk_tb
from typing import Any

import jinja2
from jinja2.bccache import Bucket

from sitegen.problems import Mistake, Place, hint
from sitegen.rendering.template_blocks import refuse_unknown_blocks
from sitegen.storage.cache import toolchain
from sitegen.storage.files import SiteFiles, digest
from sitegen.values.formats import Format, reads
from sitegen.values.languages import local, spoken, word

THEME = Path(__file__).parent.parent / "theme"


class _Unprintable(jinja2.ChainableUndefined):
    """A template may test for a missing value, but printing one is a slip."""

    __str__ = jinja2.StrictUndefined.__str__  # which escaping calls too


class _Compiled(jinja2.FileSystemBytecodeCache):
    """Keeps the theme's compiled templates as Python keeps its modules: beside them, where that can be written."""

    def __init__(self) -> None:
        super().__init__(str(THEME / "__pycache__"))

    def get_source_checksum(self, source: str) -> str:
        return digest(f"{toolchain()} {source}".encode())

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        if bucket.code and bucket.code.co_filename.startswith("theme/"):
            with suppress(OSError):
                Path(self.directory).mkdir(exist_ok=True)
                super().dump_bytecode(bucket)


class _Environment(jinja2.Environment):
    def join_path(self, template: str, parent: str) -> str:
        """A template that extends its own name means the theme's."""
        return f"theme/{template}" if template == parent else template


class Templates:
    def __init__(self, files: SiteFiles) -> None:
        self._own = {path.removeprefix("templates/"): path for path in files.listing("templates")}
        self._files = files
        self._slips: dict[Place, str] = {}  # as first met, so that each is told once however many pages it spoils
        self._jinja = _Environment(
            loader=jinja2.FunctionLoader(self._load),
            autoescape=True,
            undefined=_Unprintable,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
            auto_reload=False,
            bytecode_cache=_Compiled(),
        )
        self._jinja.filters["long_date"] = _long_date
        self._jinja.globals["word"] = word

    def render(self, name: str, **context: Any) -> bytes:
        try:
            return b"".join(map(str.encode, self._jinja.get_template(name).generate(context)))
        except Exception as error:  # a template is the author's code, and can raise anything
            if isinstance(error, Mistake) and error.place:
                raise
            places = [Place(frame.f_code.co_filename, line) for frame, line in walk_tb(error.__traceback__)]
            own = [place for place in places if place.file in self._own.values()]
            if isinstance(error, Mistake) and not own:
                raise
            place = own[-1] if own else Place(f"templates/{name}")
            raise Mistake(self._slips.setdefault(place, _cause(error, context.get("page"))), place) from None

    def _load(self, name: str) -> tuple[str, str, None] | None:
        source = self._source(name)
        if source and name in self._own:
            refuse_unknown_blocks(name, self._jinja.parse(source[0], name, source[1]), source[1], self._parent)
        return source

    def _parent(self, extended: str, child: str) -> tuple[str, jinja2.nodes.Template] | None:
        name = self._jinja.join_path(extended, child)
        source = self._source(name)
        return (name, self._jinja.parse(source[0], name, source[1])) if source else None

    def _source(self, name: str) -> tuple[str, str, None] | None:
        if name in self._own:
            return self._files.text(self._own[name]), self._own[name], None
        file = THEME / "templates" / name.removeprefix("theme/")
        return (file.read_text("utf-8"), f"theme/{file.name}", None) if file.is_file() else None


def _cause(error: Exception, page: Any) -> str:
    if isinstance(error, jinja2.TemplateNotFound):
        return f"there is no template `{error}`"
    if page and (missing := re.fullmatch(r"'\S+PageInfo object' has no attribute '(\w+)'", str(error))):
        key = missing[1]
        mend = hint(key, [*vars(page), *page.extra], listed=False) or f"; test with `{{% if page.{key} %}}`"
        return f"the page “{page.title}” has no `{key}`{mend}"
    return str(error).partition("\n")[0]


def _long_date(moment: str) -> str:
    if not moment or not (spoken().is_english or spoken().spelling):
        return moment[:10]
    return local(reads(date.fromisoformat(moment[:10]), Format("date")))
