from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe

import sitegen
from sitegen.model.slots import Math
from sitegen.problems import Place
from sitegen.rendering.tex import Typesetter

CSS = Path(sitegen.__file__).parent / "theme" / "assets" / "math.css"
WIDE = "+".join([r"P(A \mid B)"] * 12)
FORMULAS = [
    Math(Place("a.md", 1), r"\eqref{wide}", False),
    Math(Place("a.md", 2), WIDE, False),
    Math(
        Place("a.md", 3),
        r"\begin{align} a+b+c &= \left(\frac{\sum_i x_i}{n}\right) \\ d &= \hat\theta' \end{align}",
        True,
    ),
    Math(
        Place("a.md", 4),
        r"\mathcal N(\bm\mu, \Sigma) \propto \mathbb E[\log \bar X] \sqrt{\pi} \binom nk \int_0^\infty",
        True,
    ),
    Math(Place("a.md", 5), r"\Bigl[ x \Bigr]_0^1", False),
    Math(Place("a.md", 6), WIDE + r"\label{wide}", True),
]


@pytest.fixture(scope="module")
def phone(browser, tmp_path_factory):
    typesetter = Typesetter(FORMULAS, {})
    file = tmp_path_factory.mktemp("math") / "index.html"
    file.write_text(
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>Math</title><link rel="stylesheet" '
        f'href="{CSS.as_uri()}"><main style="font-size:19px"><h1>Math</h1>'
        + "".join(f"<p>See {typesetter.html(formula, [])}</p>" for formula in FORMULAS),
        "utf-8",
    )
    page = browser.new_page(viewport={"width": 360, "height": 640})
    page.goto(file.as_uri())
    page.evaluate("document.fonts.ready")
    yield page
    page.close()


def boxes(page, selector):
    return [element.bounding_box() for element in page.locator(selector).all()]


def test_wide_formulas_wrap_or_scroll_accessibly(phone):
    assert phone.evaluate("document.documentElement.scrollWidth") == 360
    assert phone.locator(".equation").last.evaluate("box => box.scrollWidth > box.clientWidth")
    assert Axe().run(phone).violations_count == 0


def test_rows_align_and_brackets_stretch(phone):
    for selector in ".aligned mo:text-is('=')", ".aligned .margin mtext":
        first, second = boxes(phone, selector)
        assert first["x"] == pytest.approx(second["x"], abs=1)
    assert boxes(phone, ".aligned mo:text-is('(')")[0]["height"] > 38
    opening, closing = boxes(phone, "mo[minsize]")
    assert opening["height"] == pytest.approx(closing["height"], abs=1)


def test_ordinary_formulas_load_only_the_small_font(phone):
    assert phone.evaluate("[...document.fonts].map(face => face.status)") == ["loaded", "unloaded"]
    assert (CSS.parent / "fonts" / "stix-two-math-common.woff2").stat().st_size < 45_000


def test_a_reference_leads_to_its_equation(phone):
    phone.get_by_text("(3)").first.click()
    assert phone.locator(":target").get_attribute("id") == "wide"
