import os
import sys

from hypothesis import given, settings
from hypothesis import strategies as st

from sitegen.compute.scope import Scope
from sitegen.model.page import Page
from sitegen.pipeline import one_article, recomputing
from sitegen.pipeline.jobs import Job
from sitegen.rendering.templates import Templates
from sitegen.storage import cache
from sitegen.storage.files import digest

KIND = """from sitegen.blocks import Parameters, Values, value
class Own(Values):
    @value
    def x(self): return %d
def compute(given: Parameters) -> Own: return Own()
"""
ARTICLE = """---
bibliography: r.bib
params:
  n: {parameter}
---
Prose {prose} [@k] [](b.md#h) ![p](p.svg) {{{{ sum(d.x) * n }}}} $\\m$

```{{data}} d
file: d.csv
```
"""
REPORTS = "---\neach: {file: d.csv, by: x}\n---\n{{ x }}"
SOURCES = [
    "prose",
    "parameter",
    "data",
    "image",
    "bibliography",
    "template",
    "title",
    "macro",
    "kind",
    "heading",
    "static",
]


def sources(v):
    """Every version of a file has the same size."""
    return {
        "content/a.md": ARTICLE.format(**v),
        "content/b.md": f"## Heading {v['heading']} {{#h}}",
        "content/reports.md": REPORTS,
        "content/d.csv": f"x\n{v['data']}\n",
        "content/p.svg": f"<svg>{v['image']}</svg>",
        "content/r.bib": f"@book{{k, title={{T}}, year={{190{v['bibliography']}}}}}",
        "pyproject.toml": f"[tool.sitegen]\ntitle = '{v['title']}'\nmacros = {{m = '{v['macro']}'}}",
        "templates/base.html": f'{{% extends "base.html" %}}{{% block footer %}}{v["template"]}{{% endblock %}}',
        "blocks/own.py": KIND % v["kind"],
        "static/s.txt": str(v["static"]),
    }


def rewrite_keeping_times(site, files):
    site.write(files)
    for name in files:
        os.utime(site.root / name, (10**9, 10**9))


def toggle(file, text):
    file.unlink() if file.exists() else file.write_text(text)


def rename(site):
    old, new = sorted([site.root / "content/c.md", site.root / "content/e.md"], key=lambda file: not file.exists())
    old.rename(new)


def damage_cache(site):
    for file in sorted((site.root / cache.FOLDER).iterdir())[1::2]:
        file.write_bytes(file.read_bytes().replace(b"1", b"2"))


UPSETS = {
    "rename": rename,
    "add or delete": lambda site: toggle(site.root / "content/f.md", "New."),
    "use the own kind": lambda site: toggle(site.root / "content/g.md", "```{own} o\n```\n{{ o.x }}"),
    "delete an output": lambda site: (site.root / "site/a/index.html").unlink(missing_ok=True),
    "edit an output": lambda site: site.write({"site/b/index.html": "edited"}),
    "damage the cache": damage_cache,
}


@settings(max_examples=12)
@given(st.lists(st.sampled_from([*SOURCES, *UPSETS]), min_size=4, max_size=8))
def test_a_cached_build_equals_a_clean_one(new_site, changes):
    site, versions = new_site(), dict.fromkeys(SOURCES, 1)
    rewrite_keeping_times(site, sources(versions) | {"content/c.md": "{{ 1/3 }}"})
    assert site.run("build").status == 0
    for step, change in enumerate(changes):
        if change in UPSETS:
            UPSETS[change](site)
        else:
            versions[change] += 1
            rewrite_keeping_times(site, sources(versions))
        assert site.run("build").status == 0
        assert site.run("build", "--no-cache", "--out", site.root / f"clean{step}").status == 0
        assert site.tree() == site.tree(f"clean{step}")


def test_each_source_alone_reaches_the_output(site):
    versions = dict.fromkeys(SOURCES, 1)
    rewrite_keeping_times(site, sources(versions))
    site.run("build")
    for source in sorted(SOURCES, key="kind".__eq__):
        if source == "kind":
            site.write({"content/g.md": "```{own} o\n```\n{{ o.x }}"}).run("build")
        before, versions[source] = site.tree(), 2
        rewrite_keeping_times(site, sources(versions))
        assert site.run("build").status == 0
        assert site.tree() != before, source


def calls_to(module, name, monkeypatch):
    calls, original = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *given, **named: calls.append(given) or original(*given, **named))
    return calls


def test_only_what_changed_is_done_again(site, monkeypatch):
    site.write({"content/a.md": "One {{ 1/3 }}", "content/b.md": "Two {{ 1/4 }}"}).run("build")
    read, computed = calls_to(one_article, "read_article", monkeypatch), calls_to(recomputing, "evaluate", monkeypatch)
    times = [file.stat().st_mtime_ns for file in sorted(site.root.rglob("*"))]
    assert "nothing had changed" in site.run("build").out
    assert [file.stat().st_mtime_ns for file in sorted(site.root.rglob("*"))] == times
    site.write("Other\n\nwords {{ 1/3 }}").run("build")
    assert (len(read), len(computed)) == (1, 0)


def test_another_version_of_a_library_recomputes_everything(site, monkeypatch, tmp_path, request):
    site.write("{{ 1/3 }}").run("build")
    computed = calls_to(recomputing, "evaluate", monkeypatch)
    (tmp_path / "scipy-99.dist-info").mkdir()
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path)])
    cache.toolchain.cache_clear()
    request.addfinalizer(cache.toolchain.cache_clear)
    site.run("build")
    assert len(computed) == 1


def test_a_page_whose_content_has_left_the_cache_is_made_again(site):
    site.write({"content/a.md": "One {{ 1 + 1 }}", "content/b.md": "Two"}).run("build")
    before = site.tree()
    (site.root / cache.FOLDER / digest(Job("content/a.md", None).content_entry.encode())).unlink()
    (site.root / "site/a/index.html").unlink()
    assert (site.run("build").status, site.tree()) == (0, before)


def test_so_is_one_whose_numbers_once_needed_another_file(site):
    site.write({"content/a.md": "```{data} d\nfile: d.csv\n```", "content/d.csv": "x\n1"}).run("build")
    site.write("{{ 1 + 1 }}").run("build")
    before = site.tree()
    for entry in (Job("content/a.md", None).content_entry, Page("content/a.md").numbers_entry):
        (site.root / cache.FOLDER / digest(entry.encode())).unlink()
    (site.root / "site/a/index.html").unlink()
    assert (site.run("build").err, site.tree()) == ("", before)


def test_the_cache_is_bounded_and_ignored_by_git(site):
    sizes = set()
    for number in range(3):
        site.write({f"content/{number}.md": f"{{{{ {number} }}}}"}).run("build")
        (site.root / f"content/{number}.md").unlink()
        sizes.add(len(site.tree(cache.FOLDER)))
    assert len(sizes) == 1
    assert site.tree(cache.FOLDER)[".gitignore"] == b"*\n"


def test_only_pages_that_show_a_change_are_rendered_again(site, monkeypatch):
    book = "---\nchapters: [a.md, b.md]\n---"
    site.write({"content/index.md": book, "content/a.md": "# A\n\n## One", "content/b.md": "# B"}).run("build")
    rendered = calls_to(Templates, "render", monkeypatch)
    site.write({"content/a.md": "# A\n\n## Two"}).run("build")
    assert len(rendered) == 1
    site.write({"content/a.md": "# Renamed"}).run("build")
    assert b"Renamed" in site.tree()["b/index.html"]


def test_an_own_template_may_show_the_headings_of_other_pages(site):
    footer = "{% for other in site.articles %}{{ other.contents | map(attribute='html') | join }}{% endfor %}"
    template = f'{{% extends "base.html" %}}{{% block footer %}}{footer}{{% endblock %}}'
    site.write({"templates/base.html": template, "content/a.md": "# A\n\n## One", "content/b.md": "# B"}).run("build")
    site.write({"content/a.md": "# A\n\n## Another"}).run("build")
    assert b"Another" in site.tree()["b/index.html"]


# Each piece of an article in two versions.
PIECES = [
    ("---\nparams: {{n: 2, m: n + {}, k: 1}}\n---", 1, 2),
    ("{}", "", "{{ 1/7 }}"),
    ("```{{controls}}\nn: [2, {}]\n```", 3, 4),
    ("```{{let}}\nbase: {}\ntwice(x): 2 * x + base\n```", 1, 2),
    ("{}", "", "```{let}\nsqrt(x): x\n```"),
    ("```{{posterior}} coin\nsuccesses: base\ntrials: m + {}\nshow: summary\n```", 5, 6),
    ("```{{streaks}} run\nprior: beta({}, 2)\n```", 1, 2),
    ("```{{simulate}} s\nruns: 20\nvalues:\n  x: roll(6) + twice({})\nshow: summary\n```", 1, 2),
    ("{{{{ coin.{} }}}} {{{{ mean(s.x) }}}} {{{{ sqrt(4) }}}} {{{{ twice(k) }}}}", "mean", "upper"),
    ("```{{when}} coin.mean > {}\nIt is {{{{ m }}}}.\n```", 0.25, 0.9),
    ("```{{show}} coin.{}\n```", "density", "summary"),
]


def pieced(changed):
    return "\n\n".join(text.format(versions[at in changed]) for at, (text, *versions) in enumerate(PIECES))


def test_an_article_that_is_computed_in_part_equals_a_clean_one(site):
    for count in range(len(PIECES) + 1):
        assert site.write(pieced(range(count))).run("build").status == 0
        assert site.run("build", "--no-cache", "--out", site.root / "clean").status == 0
        assert site.tree() == site.tree("clean"), count


def test_an_edit_to_a_block_computes_only_what_depends_on_it(site, monkeypatch):
    site.write(pieced([])).run("build")
    computed = calls_to(Scope, "_compute", monkeypatch)
    site.write(pieced([1, 6])).run("build")
    assert [scope.questions[position].part.name for scope, position in computed] == ["run"]
