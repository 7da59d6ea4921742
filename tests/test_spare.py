"""Long loops that spare processors help with."""

import os
import sys
import time
from contextlib import contextmanager
from functools import partial

import pytest

from sitegen.pipeline import spare
from sitegen.pipeline.spare import shared_out, spare_exactly, spare_one

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="only there does a build fork"),
    pytest.mark.filterwarnings("ignore:.*multi-threaded"),
]

AT_ONCE = "from sitegen.pipeline import spare\nspare._SECONDS_WORTH_SHARING = 0\n"
STATES = """---
params: {heads: 5}
lang: de
---
```{controls}
heads: range(12)
```
```{posterior} coin
successes: heads
trials: 2000
show: [density, summary]
```
"""


@pytest.fixture
def at_once(monkeypatch):
    monkeypatch.setattr(spare, "_SECONDS_WORTH_SHARING", 0)


@contextmanager
def sparing(processors):
    with spare.sparing():
        spare_one()  # left from an earlier round
        spare_exactly(processors)
        yield


def with_its_maker(item):
    return item, os.getpid()


@pytest.mark.parametrize("processors", [0, 1, 3])
@pytest.mark.parametrize("count", [0, 1, 2, 3, 101])
def test_each_item_is_made_once_and_in_order(at_once, processors, count):
    with sparing(processors):
        made = shared_out(with_its_maker, range(count), "item")
    assert [item for item, _ in made] == list(range(count))
    assert (len({maker for _, maker in made}) > 1) == (processors > 0 and count > 2)


def test_a_short_loop_is_not_shared(monkeypatch):
    monkeypatch.setattr(spare, "_SECONDS_WORTH_SHARING", 1000)
    with sparing(3):
        assert {maker for _, maker in shared_out(with_its_maker, range(100), "item")} == {os.getpid()}


def test_a_processor_that_becomes_spare_helps_every_later_loop(at_once):
    with sparing(0):
        spare_one()
        for _ in range(2):
            assert shared_out(with_its_maker, range(10), "item")[-1][1] != os.getpid()


def test_the_first_mistake_is_the_one_raised(at_once):
    def make(item):
        if item in (70, 90):
            raise ValueError(item)

    with sparing(3), pytest.raises(ValueError, match="70"):
        shared_out(make, range(100), "item")


def test_the_part_of_a_helper_that_dies_is_made_again(at_once):
    def make(parent, item):
        return item if os.getpid() == parent else os._exit(1)

    with sparing(1):
        assert shared_out(partial(make, os.getpid()), range(10), "item") == list(range(10))


def test_a_mistake_does_not_wait_for_the_helpers(at_once):
    def make(item):
        time.sleep(10_000 * (item > 4))
        return 1 / (item - 2)

    with sparing(1), pytest.raises(ZeroDivisionError):
        shared_out(make, range(10), "item")


@pytest.mark.parametrize("others", [{}, {"content/b.md": "Text"}])
def test_shared_states_give_the_same_site(site, others):
    build = site.write({"content/a.md": STATES} | others).start("build", "--jobs", 4, prelude=AT_ONCE)
    assert (build.communicate()[1], build.returncode) == ("", 0)
    site.run("build", "--no-cache", "--jobs", 1, "--out", site.root / "clean")
    assert site.tree() == site.tree("clean")
