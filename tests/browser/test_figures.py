"""Figures in a real browser, measured by the boxes that their text really takes."""

from itertools import combinations
from pathlib import Path

import pytest

import sitegen
from sitegen.rendering.figures import draw
from tests.rendering.figures.gallery import GALLERY

CSS = (Path(sitegen.__file__).parent / "theme/assets/figures.css").read_text(encoding="utf-8")
MEASURE = """() => [...document.querySelectorAll("svg")].map(svg => {
    const edges = element => { const b = element.getBoundingClientRect(); return [b.left, b.top, b.right, b.bottom] }
    const shown = [...svg.querySelectorAll("text")].filter(text => getComputedStyle(text).display != "none")
    const isUnslanted = text => !text.getAttribute("transform")?.includes("-45")
    const lines = [...svg.querySelectorAll("path.line")].flatMap(path => {
        const length = path.getTotalLength(), toScreen = path.getScreenCTM()
        return Array.from({length: 40}, (_, i) => path.getPointAtLength(length * i / 39).matrixTransform(toScreen))
    })
    const crossed = text => {
        const [left, top, right, bottom] = edges(text)
        return lines.some(({x, y}) => x > left && x < right && y > top + 3 && y < bottom - 3)
    }
    return {
        id: svg.id,
        edges: edges(svg),
        size: parseFloat(getComputedStyle(shown[0]).fontSize) * svg.getScreenCTM().a,
        texts: shown.filter(isUnslanted).map(text => [text.textContent, edges(text)]),
        crossed: shown.filter(text => text.matches(".c0, .c1, .c2, .grey") && crossed(text)).map(t => t.textContent),
    }
})"""


@pytest.fixture(scope="module")
def figures():
    return "".join(draw(chart, name.replace(" ", "-")) for name, chart in GALLERY.items())


@pytest.fixture(scope="module", params=[(360, "DejaVu Sans"), (480, "Arial"), (1200, "DejaVu Sans")], ids=str)
def measured(request, browser, figures):
    screen, font = request.param
    page = browser.new_page(viewport={"width": screen, "height": 800})
    style = f"body {{ margin: 0 12px; max-width: 680px; --sans: '{font}', sans-serif; --paper: white }} {CSS}"
    page.set_content(f"<!doctype html><style>{style}</style>{figures}")
    yield page.evaluate(MEASURE)
    page.close()


def test_text_is_at_least_11_pixels_and_smaller_than_prose(measured):
    assert len(measured) == len(GALLERY)
    assert all(11 <= figure["size"] <= 16 for figure in measured)


def test_no_text_is_clipped(measured):
    for figure in measured:
        left, top, right, bottom = figure["edges"]
        for words, box in figure["texts"]:
            assert min(box[0] - left, box[1] - top, right - box[2], bottom - box[3]) > -1, (figure["id"], words)


def test_no_text_overlaps(measured):
    for figure in measured:
        for (one, a), (other, b) in combinations(figure["texts"], 2):
            across, down = min(a[2], b[2]) - max(a[0], b[0]), min(a[3], b[3]) - max(a[1], b[1])
            assert min(across, down) < 1, (figure["id"], one, other)


def test_no_line_runs_through_a_label(measured):
    assert {figure["id"]: figure["crossed"] for figure in measured if figure["crossed"]} == {}


POINTED = """```{plot}
mark: bars
x: ["Tea", "<b>Coffee</b>"]
y: [1234.5, 19.99]
y_label: Takings
y_format: money("$")
```
"""


@pytest.mark.parametrize("is_touch", [False, True])
def test_pointing_at_or_tapping_a_mark_shows_its_value(site, browser, is_touch):
    assert site.write(POINTED).run("build").status == 0
    page = browser.new_page(viewport={"width": 360, "height": 700}, has_touch=is_touch)
    page.goto((site.root / "site/a/index.html").as_uri())
    point = page.touchscreen.tap if is_touch else page.mouse.move
    bars = page.locator("path.bars").bounding_box()

    point(bars["x"] + 5, bars["y"] + 20)
    assert page.locator(".reading").inner_text().split() == ["Tea", "Takings", "$1,234.50"]
    point(bars["x"] + bars["width"] - 5, bars["y"] + bars["height"] - 8)
    assert page.locator(".reading").inner_text().split() == ["<b>Coffee</b>", "Takings", "$19.99"]
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    point(180, 690)
    assert page.locator(".reading").count() == 0
    page.close()
