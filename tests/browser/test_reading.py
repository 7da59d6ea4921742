"""Search, controls, digits and notes, in all three engines."""

import pytest

PROSE = "We may be able to pin it down. " * 30 + "\n\n"
ESSAY = f"""---
title: Essay
tags: [zoology]
params:
  n: 2
  seed: 1
---
```{{controls}}
n: range(1, 6)
seed: range(1, 6)
```

A seventh of it is {{{{ n / 7 }}}}, see [below](#far). Tiny: {{{{ (2/3) ** 30 }}}}.

{PROSE * 3}A note.[^a]

[^a]: {"It runs over some lines. " * 6}

## Far

{PROSE * 6}
```{{table}}
for: country
in: ["Austria", "Chile"]
values: {{share: n / 3, count: 12}}
caption: On a logarithmic scale.
```

{PROSE * 3}
```{{billiards}}
throws: 3
seed: seed
show: table_top
```
"""
# Enough pages for the index to come in parts.
FILLERS = {f"content/filler{n}.md": "Filler, to be a pin. `<img src=x onerror=fail()>`" for n in range(30)}
STATUS = "$('dialog [role=status]').textContent"
SEVENTH = "$('.number').textContent"
IN_VIEW = "$('{0}') && box('{0}').top >= 0 && box('{0}').bottom <= innerHeight".format


@pytest.fixture(scope="session")
def host(publish):
    return publish({"content/essay.md": ESSAY, "content/zh.md": "## 方法\n\n我们用贝叶斯方法估计概率。", **FILLERS})


def search(engine, words):
    """What the dialog says to them."""
    engine.value(f"""
        $('dialog').open || $('.open-search').click(),
        {STATUS} = '',
        $('dialog input').value = '{words}',
        $('dialog input').dispatchEvent(new Event('input'))""")
    return engine.until(STATUS)


def test_search_finds_the_words_that_are_there_and_no_others(engine, host):
    engine.open(host.url)
    for words in "Bernoulli", "pineapple", "pin Bernoulli", "Australia", "叶贝":
        assert search(engine, words) == "No pages found", words
    for words in "Austria", "zoology", "logar", "logarithmi", "scales", "pin Chile", "贝叶斯", '"logarithmic scale"':
        assert search(engine, words) == "1 page found", words

    assert search(engine, "filler") == "30 pages found"
    assert "<img src=x onerror=fail()>" in engine.value("$('dialog li p').textContent")
    engine.click("dialog .more")
    engine.until("new Set($$('dialog li a').map((link) => link.pathname)).size == 30 && $('dialog .more').hidden")


def test_a_result_opens_at_its_words(engine, host):
    engine.open(host.url + "essay/?n=4")
    engine.click(".open-search")
    engine.type("dialog input", "logarithmic\n")
    engine.until(IN_VIEW("figcaption mark"))
    assert engine.value(f"[location.search, {SEVENTH}, $('dialog').open]") == ["?n=4", "0.571", False]

    engine.open(host.url)
    search(engine, "chile")
    engine.open(engine.value("$('dialog li a').href"))
    engine.until(IN_VIEW("tbody mark"))
    assert engine.value("[$('mark').textContent, location.href]") == ["Chile", host.url + "essay/"]


def test_a_search_that_cannot_load_says_so_and_tries_again(engine, host):
    for part in ".pf_index", "1/pagefind.", "wasm", "pagefind.js", ".pf_fragment":
        engine.open(host.url)
        with host.failing(part):
            assert search(engine, "filler") == "The search could not be loaded.", part
        assert search(engine, "filler") == "30 pages found", part


def test_back_restores_the_state_and_the_bubble_never_lags(engine, host):
    engine.open(host.url + "essay/")
    engine.click(".number")
    assert engine.value("$('.fuller').textContent") == "2/7 ≈ 0.285714285714"
    engine.slide("[type=range]", 2)
    engine.until(f"{SEVENTH} == '0.429' && !$('.fuller')")

    engine.click("p a[href='#far']")
    engine.slide("[type=range]", 4)
    engine.until(f"{SEVENTH} == '0.714'")
    engine.value("history.back()")
    engine.until(f"location.search == '?n=3' && {SEVENTH} == '0.429' && $('[type=range]').value == 2")

    engine.click("p > .number")
    assert engine.value("$('.fuller').textContent") == "≈ 0.00000521509505085"
    engine.slide("[type=range]", 1)
    engine.until("$('td .number')?.title == '2/3 ≈ 0.666666666667' && $$('td .number').length == 2")


def test_states_that_are_slow_or_fail(engine, host):
    notice = "$('.controls [role=status]').textContent"
    with host.failing("states-"):
        engine.open(host.url + "essay/?n=4")
        engine.until(f"{notice} == 'The other values could not be loaded.'")
        assert engine.value(f"[location.search, $('[type=range]').value, {SEVENTH}]") == ["", "1", "0.286"]
    with host.stalling("states-"):
        engine.slide("[type=range]", 4)
        engine.until(f"{notice} == 'Loading…' && getComputedStyle($('p [data-swap]')).opacity < 0.5")
    engine.until(f"{SEVENTH} == '0.714' && !{notice} && !$('[aria-busy]') && location.search == '?n=5'")


def test_a_tapped_note_and_its_line_are_both_in_view(engine, host):
    engine.open(host.url + "essay/", 360)
    engine.value("scrollBy(0, box('.note-mark').bottom - innerHeight + 30), $('.note-mark a').click(), await frame()")
    assert engine.value(IN_VIEW(".sidenote:target") + " && " + IN_VIEW(".note-mark"))


def test_a_printout_names_its_seed(browser, host):
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(host.url + "essay/?seed=3")
        page.emulate_media(media="print")
        assert page.locator(".controls").inner_text().split() == ["n", "2", "Seed", "3"]
