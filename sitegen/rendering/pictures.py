"""The picture that social sites show beside a link to a page."""

import posixpath
import re
from collections.abc import Collection
from contextlib import suppress
from urllib.parse import quote, unquote

from sitegen.model.page import Page
from sitegen.problems import Mistake, closest
from sitegen.storage.files import SiteFiles, beside, is_hidden

_ACCEPTED = (".png", ".jpg", ".jpeg", ".gif", ".webp")  # they take no SVG
_SITE_WIDE = [f"social{suffix}" for suffix in _ACCEPTED]


class Pictures:
    def __init__(self, files: SiteFiles, site_url: str, static: Collection[str]) -> None:
        """`static` are the output paths of the files in static/."""
        self.linked_files: dict[str, str] = {}  # output path: source
        self._url = site_url
        content = [path for path in files.listing("content") if not is_hidden(path)]
        sources = [*content, *(f"static/{path}" for path in static)]
        self._sources = {source for source in sources if source.lower().endswith(_ACCEPTED)}
        self.site_wide = site_url + next((name for name in _SITE_WIDE if name in static), "theme/social.png")

    def of(self, page: Page) -> str:
        """An `image` that names no picture may be a key for the site's own templates, so only a slip is refused."""
        image = page.extra.get("image")
        if not isinstance(image, str):
            return self.site_wide
        if re.match("https?://", image):
            return image
        places = _places_for(unquote(image), page.source) if image.lower().endswith(_ACCEPTED) else []
        if source := next((place for place in places if place in self._sources), None):
            folder, _, output = source.partition("/")
            if folder == "content" and self._url:  # without the address, nothing would lead to it
                self.linked_files[output] = source
            return self._url + quote(output)
        neighbours = {posixpath.basename(file) for file in self._sources if _is_beside(file, places)}
        if likely := closest(posixpath.basename(image), neighbours, cutoff=0.85):
            raise Mistake(f"the `image` {image} does not exist; did you mean `{likely}`?")
        return self.site_wide


def _places_for(image: str, article: str) -> list[str]:
    places = []
    for origin in [article] * (not image.startswith("/")) + ["content/", "static/"]:
        with suppress(Mistake):
            places.append(beside(origin, image.lstrip("/")))
    return places


def _is_beside(file: str, places: list[str]) -> bool:
    return any(posixpath.dirname(file) == posixpath.dirname(place) for place in places)
