"""A book's sidebar and boxes, as a reader meets them."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from sitegen.model.slots import ALERTS, ARGUMENTS, STATEMENTS

BOXES = "".join(f"```{{{box}}}\nInside the {box}, [a link](1.md).\n```\n\n" for box in ALERTS + STATEMENTS + ARGUMENTS)
NAMES = [f"{number}.md" for number in range(1, 41)]


@pytest.fixture(scope="module")
def book(new_site):
    site = new_site().write({f"content/b/{name}": f"# Topic {name[:-3]}\n" for name in NAMES})
    site.write({"content/b/index.md": f"---\nchapters:\n  All: [{', '.join(NAMES)}]\n---\n"})
    site.write({"content/b/39.md": f"# Late\n\n## Start\n\n{BOXES}## End\n\n" + "Words.\n\n" * 30})
    assert site.run("build").status == 0
    return site.root / "site/b"


@pytest.fixture
def visit(browser, book):
    with browser.new_context() as context:

        def open_page(path, width):
            page = context.new_page()
            page.set_viewport_size({"width": width, "height": 700})
            page.goto((book / path).as_uri())
            return page

        yield open_page


@pytest.mark.parametrize(
    ("path", "width", "scheme"),
    [("39/index.html", 1024, "light"), ("39/index.html", 360, "dark"), ("index.html", 1280, "light")],
)
def test_accessible_and_within_the_screen(visit, path, width, scheme):
    page = visit(path, width)
    page.emulate_media(color_scheme=scheme)
    page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
    results = Axe().run(page)
    assert results.violations_count == 0, results.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.locator(".book").bounding_box()["x"] >= 0


def test_a_long_sidebar_shows_the_current_chapter(visit):
    expect(visit("39/index.html", 1280).get_by_role("link", name="39 Late")).to_be_in_viewport()


def test_on_a_phone_the_chapters_are_a_menu_that_gets_out_of_the_way(visit):
    page = visit("39/index.html", 360)
    end = page.locator(".book").get_by_role("link", name="End")
    expect(end).to_be_hidden()
    page.click(".book summary")
    expect(end).to_be_in_viewport()
    end.click()
    expect(end).to_be_hidden()
    expect(page.locator(".book summary")).to_be_in_viewport()
    bar = page.locator(".book").bounding_box()
    assert page.locator("#end").bounding_box()["y"] >= bar["y"] + bar["height"]


def test_a_solution_is_folded_until_it_is_asked_for(visit):
    page = visit("39/index.html", 360)
    expect(page.get_by_text("Inside the solution")).to_be_hidden()
    page.click(".solution summary")
    expect(page.get_by_text("Inside the solution")).to_be_visible()


def test_a_reference_stays_on_one_line_and_text_stands_clear_of_a_number(browser, site):
    table = "```{table} t\nfor: n\nin: [1]\nvalues: {a: n, b: n > 0}\n```\n\n"
    references = " ".join(f"{'i' * n} [](#t-table)" for n in range(40))
    assert site.write(table + references).run("build").status == 0
    with browser.new_context(viewport={"width": 360, "height": 700}) as context:
        page = context.new_page()
        page.goto((site.root / "site/a/index.html").as_uri())
        assert page.locator("article > p a").evaluate_all("all => all.map(a => a.getClientRects().length)") == [1] * 40
        paddings = page.locator("td").evaluate_all("all => all.map(td => parseFloat(getComputedStyle(td).paddingLeft))")
        assert paddings[1] > 2 * paddings[0]
