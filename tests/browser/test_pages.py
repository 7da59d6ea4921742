"""This repository's site as a reader meets it, served under a sub-path as GitHub Pages does."""

import os
import subprocess
from contextlib import ExitStack

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from benchmarks.articles import article

FIRST = "bayes-billiard-table/"
ESSAYS = [FIRST, "the-hidden-die/", "how-often-intervals-cover/", "the-hot-hand/", "checkout-test/norway/"]
PAGES = ["", *ESSAYS, "checkout-test/", "tags/", "tags/streaks/", "404.html", "everything/"]
PAGES += ["course/", "course/averages/", "course/line/", "summer-report/"]
EVERYTHING = """# Everything $x$
> [!WARNING]
> A [link](the-hot-hand.md) and `code`.[^a]

- [x] Done

```python
def f(x):  # note
    return "text", 1, len(x)
```

| A very long heading that will not fit | Another long heading that will not fit | AndOneMoreWithoutAnySpacesInItAtAll |
|---|--:|:-:|
| $p$ | 1 | https://example.org/a/long/address/that/goes/on/and/on/and/on/and/on |

$$ a + b + c + d + e + f + g + h + i + j + k + l + m + n + o + p + q + r + s + t \\label{long} $$

[^a]: A list:

    - item
"""

NESTED = """---
params:
  k: 0
---
```{controls}
k: range(5)
```

`````{when} k > 0
Outer {{ k }}.
````{when} k != 2
Inner {{ 10 * k }}.
```{table}
for: x
in: [1]
values: {y: 100 * k}
caption: At {{ k }}.
```
````
`````
"""


@pytest.fixture(scope="module")
def published(browser, publish, repository):
    files = {"content/everything.md": EVERYTHING, "content/nested.md": NESTED}
    return publish(files | {"content/typical.md": article(0, for_peer=False)}, repository.root / "content")


@pytest.fixture
def visit(browser, published):
    """Opens a page. No script may fail, and every request must succeed and stay on the site."""
    faults = []

    def open_page(address, width=1280, **options):
        context = stack.enter_context(browser.new_context(viewport={"width": width, "height": 800}, **options))
        page = context.new_page()
        page.fetched = []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url.startswith(published.url) or faults.append(request.url))
        page.on("response", lambda response: (page.fetched if response.status < 400 else faults).append(response))
        page.goto(published.url + address, wait_until="networkidle")
        return page

    with ExitStack() as stack:
        yield open_page
    assert faults == []


@pytest.mark.parametrize("address", PAGES)
def test_accessible_in_both_schemes_and_fits_a_phone(visit, address):
    for width, scheme in [(1280, "light"), (360, "dark")]:
        page = visit(address, width, color_scheme=scheme)
        page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
        results = Axe().run(page)
        assert results.violations_count == 0, results.generate_report()
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        size = "t => parseFloat(getComputedStyle(t).fontSize) * t.ownerSVGElement.getScreenCTM().a"
        assert min(page.locator("svg text").evaluate_all(f"texts => texts.map({size})"), default=11) >= 11


@pytest.mark.skipif("VNU_JAR" not in os.environ, reason="VNU_JAR does not name the Nu HTML checker; .ci/run sets it")
def test_the_html_is_valid(published):
    command = ["java", "-jar", os.environ["VNU_JAR"], "--errors-only", "--skip-non-html", published.folder]
    checked = subprocess.run(command, capture_output=True, text=True, check=False)
    assert checked.returncode == 0, checked.stderr[-3000:]


def test_controls_change_words_formulas_and_figures(visit):
    page = visit(FIRST)
    assert not any("states" in response.url or "pagefind" in response.url for response in page.fetched)
    slider, figure = page.get_by_label("Heads", exact=True), page.locator("#yours-density")
    drawing = figure.locator("svg").inner_html()
    slider.focus()
    top = slider.bounding_box()["y"]
    page.keyboard.press("End")
    expect(figure).to_contain_text("After 20 heads")
    expect(page.locator("p", has_text="The posterior is")).to_contain_text("(21,1)")
    expect(page.locator("article")).to_contain_text("no longer holds")
    assert figure.locator("svg").inner_html() != drawing
    assert slider.bounding_box()["y"] == pytest.approx(top, abs=1)

    page.get_by_label("Strong faith", exact=True).check()
    shared = visit(FIRST + "?" + page.url.partition("?")[2])
    expect(shared.locator("p", has_text="The posterior is")).to_contain_text("(70,50)")
    expect(shared.get_by_label("Strong faith", exact=True)).to_be_checked()


def test_what_stands_in_a_passage_follows_the_controls_too(visit):
    page = visit("nested/")
    for k in (3, 4, 2, 1, 0, 4):
        page.get_by_role("slider").fill(str(k))
        inner = k not in (0, 2)
        expect(page.locator("[data-swap] > p")).to_have_text([f"Outer {k}."] * (k > 0) + [f"Inner {10 * k}."] * inner)
        expect(page.locator("figcaption")).to_have_text([f"Table 1. At {k}."] * inner)
        expect(page.locator("td")).to_have_text([f"{100 * k}"] * inner)


def test_run_it_again_by_touch(visit):
    page = visit(FIRST, 360, has_touch=True)
    caption = page.locator("#balls-table_top figcaption")
    before = caption.inner_text()
    page.get_by_role("button", name="Run it again").first.tap()
    expect(caption).not_to_have_text(before)


def test_a_download_follows_the_controls(visit):
    page = visit("the-hidden-die/")
    figure = page.locator("#game-loss_plot")
    figure.locator("summary").click()
    page.get_by_label("Trials", exact=True).fill("0")
    expect(figure.locator("dl")).to_contain_text("trials = 1")
    with page.expect_download() as download:
        figure.get_by_role("link").click()
    assert "0.5,0.25" in download.value.path().read_text("utf-8")


def test_a_number_reveals_its_exact_value(visit):
    page = visit(FIRST)
    page.locator("data", has_text="0.590909").click()
    expect(page.locator(".fuller")).to_have_text("13/22 ≈ 0.590909090909")


def test_search_leads_to_a_caption_far_down(visit, published):
    page = visit("tags/streaks/")
    page.get_by_role("button", name="Search").click()
    page.keyboard.type("logarithmic")
    expect(page.locator("dialog li").first).to_contain_text("logarithmic")
    assert Axe().run(page).violations_count == 0
    page.keyboard.press("Enter")
    expect(page.locator("figcaption mark")).to_be_in_viewport()


def test_next_follows_the_order_that_the_home_page_advises(visit):
    advised = visit("").locator("article a").evaluate_all("links => links.map(link => link.pathname)")
    second = "/repo/the-hidden-die/"
    assert advised.index(f"/repo/{FIRST}") < advised.index(second)
    assert visit(FIRST).locator(".neighbours [rel=next]").evaluate("link => link.pathname") == second


def test_the_hidden_die_answers_its_question_at_both_ends_of_the_slider(visit):
    for trials in (1, 20):
        expect(visit(f"the-hidden-die/?trials={trials}").get_by_text("wherever you put the slider")).to_be_visible()


def test_the_scheme_follows_the_system_until_switched(visit):
    page = visit(FIRST, color_scheme="dark")
    colours = (
        "[getComputedStyle(document.documentElement).background, getComputedStyle(document.querySelector('.c0')).color]"
    )
    dark = page.evaluate(colours)
    page.get_by_role("button", name="Light or dark").click()
    page.reload()
    assert page.evaluate(colours) == visit(FIRST).evaluate(colours)
    assert not set(page.evaluate(colours)) & set(dark)


def test_notes_are_in_the_margin_only_where_there_is_one(visit):
    for width, in_margin in [(1280, True), (360, False)]:
        page = visit(FIRST, width)
        text, note = (page.locator(selector).first.bounding_box() for selector in ("article > p", ".sidenote"))
        assert (note["x"] > text["x"] + text["width"]) == in_margin


def test_without_javascript_the_default_state_is_shown(visit):
    page = visit(FIRST, java_script_enabled=False)
    expect(page.locator("#yours-density")).to_contain_text("After 12 heads")
    expect(page.get_by_label("Heads", exact=True)).to_be_disabled()
    expect(page.get_by_role("button", name="Search")).to_have_count(0)


def test_print_is_light_and_has_no_navigation(visit):
    page = visit(FIRST, color_scheme="dark")
    page.emulate_media(media="print")
    expect(page.locator("html")).to_have_css("background-color", "rgb(255, 255, 255)")
    expect(page.get_by_role("navigation")).to_have_count(0)
    expect(page.locator("figure svg").first).to_be_visible()
