"""What differs between Chromium, Firefox and WebKit: math, colours, weight and an exported file."""

import gzip
import re
from io import BytesIO

import pytest
from PIL import Image

from benchmarks.articles import article

SUM = "+".join([r"P(A \mid B)"] * 12)
MATH = rf"""# Math

Long ${SUM}$. Unbreakable $\left({SUM}\right)$, and $\text{{été}} + \frac12$.

$$ {SUM} $$

<span id="hat">$\hat x$</span>
<span id="bar">$\bar X$</span>
<span id="box">$\boxed{{\phantom{{x}}}}$</span>
<span id="bars">$\displaystyle \left| \phantom{{\frac ab}} \right|$</span>
<span id="root">$\sqrt n$</span>
"""
LIVE = """---
params:
  n: 2
---
```{controls}
n: range(1, 6)
```

Twice is {{ 2 * n }}, for $x + 1$.

```{plot}
for: x
in: [1, 2]
values: {a: n * x, b: x}
```
"""
FILES = {
    "content/math.md": MATH,
    "content/rare.md": r"$x + 1$ and $\mathfrak g \oplus y$",
    "content/live.md": LIVE,
    "content/typical.md": article(0, for_peer=False),
}


@pytest.fixture(scope="session")
def host(publish):
    return publish(FILES)


def fetched(engine, host, address):
    host.asked.clear()
    engine.open(host.url + address)
    paths = {path.removeprefix("/repo/").partition("?")[0] for path in host.asked if path.startswith("/repo/")}
    return [host.folder / (f"{path}index.html" if path.endswith("/") else path) for path in paths]


def test_a_page_fetches_one_math_font(engine, host):
    def fonts(address):
        return [file.name for file in fetched(engine, host, address) if "two-math" in file.name]

    assert fonts("math/") == ["stix-two-math-common.woff2"]
    assert fonts("rare/") == ["stix-two-math.woff2"]


def test_a_typical_article_weighs_under_100_kb(engine, host, record_property):
    files = fetched(engine, host, "typical/")
    assert engine.value("['article > p math', 'figure svg', 'figure table'].map((s) => $$(s).length)") == [20, 3, 3]
    weight = sum(len(gzip.compress(file.read_bytes())) for file in files)
    record_property("bytes", weight)
    assert 50_000 < weight <= 100_000


def test_long_formulas_fit_a_phone(engine, host):
    engine.open(host.url + "math/", 360)
    assert engine.value("document.documentElement.scrollWidth") <= 360
    pieces = engine.value("[...$('.long-formula').querySelectorAll('math')].map((m) => m.getBoundingClientRect().top)")
    assert len(set(pieces)) > 2
    assert engine.value("$('.wide-formula').scrollWidth > 2 * $('.wide-formula').clientWidth")


def strokes(picture, box, *, down):
    """Where each stretch of ink starts and ends, going down or across a box, in ems."""
    dark = picture.crop([round(box[side]) for side in ("left", "top", "right", "bottom")]).point(lambda v: v < 170)
    lines = "".join(map(str, dark.getprojection()[down]))
    return [(run.start() / 40, run.end() / 40) for run in re.finditer("1+", lines)]


def test_accents_boxes_bars_and_roots_are_drawn_as_in_tex(engine, host):
    engine.open(host.url + "math/")
    large = "font-size: 40px; display: inline-block; padding: 9px"
    engine.value(f"$$('p > span[id]').forEach((span) => (span.style = '{large}')), await frame()")
    picture = Image.open(BytesIO(engine.screenshot())).convert("L")
    for name in "#hat", "#bar":
        accent, letter = strokes(picture, engine.value(f"box('{name}')"), down=True)
        assert letter[0] - accent[1] < 0.2
    box = engine.value("box('#box')")
    [(top, bottom)] = strokes(picture, box, down=True)
    middle = box["top"] + 20 * (top + bottom)
    assert len(strokes(picture, box | {"top": middle, "bottom": middle + 1}, down=False)) == 2
    [(top, bottom)] = strokes(picture, engine.value("box('#bars')"), down=True)
    assert bottom - top > 1.4
    root = engine.value("box('#root math')")
    assert root["width"] / 40 - strokes(picture, root, down=False)[-1][1] < 0.15


def test_colours_are_the_same_without_light_dark(engine, host):
    colours = "['.chart .c0', '.chart .c1', 'body', 'a'].map((s) => getComputedStyle($(s)).color)"
    both = f"['light', 'dark'].map((scheme) => (document.documentElement.dataset.scheme = scheme, {colours}))"
    engine.open(host.url + "live/")
    light, dark = engine.value(both)
    assert len({*light, *dark}) == 8
    engine.value("""
        document.head.appendChild(document.createElement('style')).textContent =
          (await (await fetch($('[rel=stylesheet]').href)).text()).replaceAll('light-dark(', 'unknown('),
        $('[rel=stylesheet]').remove()""")
    assert engine.value(both) == [light, dark]


@pytest.fixture(scope="session")
def exported(new_site):
    site = new_site().write(LIVE)
    site.run("check", "--update")
    assert site.spawn("export", "a", "--out", "a.html").status == 0
    return site.root / "a.html"


def test_an_exported_file_works_from_disk(engine, exported):
    engine.open(exported.as_uri())
    engine.slide("[type=range]", 4)
    engine.until("$('article').textContent.includes('Twice is 10') && location.search == '?n=5'")
    fonts = "[...document.fonts].filter((font) => font.family.includes('Math')).map((font) => font.status)"
    assert engine.value(fonts) == ["loaded"]
