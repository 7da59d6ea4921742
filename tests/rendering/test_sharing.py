"""What a built site holds for search engines, social sites and feed readers."""

import io
import re

import pytest
from PIL import Image

URL = "https://example.org/notes/"


def picture_of(files, page):
    return re.search(r'property="og:image" content="([^"]*)"', files[f"{page}index.html"].decode())[1]


def test_every_page_has_a_real_picture(site):
    files = site.write("---\ntags: [x]\n---\nText").files(url=URL)
    (address,) = {picture_of(files, page) for page in ("", "a/", "tags/x/")}
    picture = Image.open(io.BytesIO(files[address.removeprefix(URL)]))
    assert (picture.format, picture.size) == ("PNG", (1200, 630))


@pytest.mark.parametrize(
    ("image", "shown"),
    [
        ("my coin.png", f"{URL}x/my%20coin.png"),
        ("/img/logo.jpg", f"{URL}img/logo.jpg"),
        ("https://example.org/far.png", "https://example.org/far.png"),
        ("drawing.svg", f"{URL}social.png"),
        ("private.csv", f"{URL}social.png"),
        ("../../../elsewhere.png", f"{URL}social.png"),
    ],
)
def test_an_article_and_a_site_may_have_their_own(site, image, shown):
    others = ["content/x/my coin.png", "content/x/drawing.svg", "content/x/private.csv"]
    others += ["static/img/logo.jpg", "static/social.png"]
    files = site.write({"content/x/a.md": f"---\nimage: {image}\n---\n"} | dict.fromkeys(others, "")).files(url=URL)
    assert (picture_of(files, "x/a/"), picture_of(files, "")) == (shown, f"{URL}social.png")
    assert ("x/my coin.png" in files) == (image == "my coin.png")
    assert "x/private.csv" not in files


def test_a_misspelt_picture_is_told(site):
    files = {"content/a.md": "---\nimage: Coin.png\n---\n", "content/coin.png": ""}
    assert "did you mean `coin.png`?" in site.problems(files)


def test_robots_are_shown_the_sitemap_unless_the_site_has_its_own_rules(site):
    assert f"Sitemap: {URL}sitemap.xml\n".encode() in site.write("Text").files(url=URL)["robots.txt"]
    assert site.write({"static/robots.txt": "Disallow: /"}).files(url=URL)["robots.txt"] == b"Disallow: /"


def test_an_empty_feed_is_not_offered(site):
    undated = site.write("Text").files(url=URL)
    assert "feed.xml" not in undated
    assert b"feed.xml" not in undated["index.html"]
    assert b"feed.xml" in site.write("---\ndate: 2027-01-02\n---\nText").files(url=URL)["index.html"]


def test_the_search_comes_with_its_licence(site):
    site.write("Text").run("build")
    assert b"Copyright 2022 Pagefind" in site.tree()["pagefind/LICENSE.txt"]
