"""A chart as a view: marks between two axes, and the data that they stand for."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY
from typing import NamedTuple

from sitegen.model.axes import Axis as Axis
from sitegen.model.marks import Channel, Mark
from sitegen.model.shapes import Coordinates as Coordinates
from sitegen.problems import Mistake
from sitegen.structs import Struct

MOST_PANELS = 30


class Chart(Struct):
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    caption: str = ""
    description: str = ""  # the alternative text, if the caption does not say what the picture shows
    aspect: float = 0.58  # height over width; a chart with names down its side grows to hold them
    _: KW_ONLY
    horizontal: bool = False  # it lies on its side: x runs down, and y to the right
    below: Sequence["Chart"] = ()  # further charts in the same figure, each with axes of its own


class Dataset(NamedTuple):
    """What one mark stands for."""

    title: str
    key: str
    label: str
    panel: str
    is_guide: bool
    is_sampled: bool
    channels: Sequence[Channel]


def datasets_of(chart: Chart) -> Iterator[Dataset]:
    for number, part in enumerate([chart, *chart.below], 1):
        for mark in part.marks:
            channels = list(map(with_meanings, channels_of(mark, part)))
            panel = mark.panel or (part.x.label or str(number) if chart.below else "")
            if channels:
                title = mark.title
                yield Dataset(title, mark.key or title, mark.label, panel, mark.is_guide, mark.is_sampled, channels)


def channels_of(mark: Mark, chart: Chart) -> list[Channel]:
    """A mark's data, each column with its heading and axis. Names and dates are still places on that axis."""
    given = mark.channels()
    lengths = {len(channel.values) for channel in given}
    if len(lengths) > 1:
        raise Mistake(f"a `{type(mark).__name__}` needs lists of one length, not {min(lengths)} and {max(lengths)}")
    if mark.stands_for is not None:
        return [Channel(heading, values, heading=heading) for heading, values in mark.stands_for.items()]
    channels = []
    for role, values, along, heading, axis in given:
        axis = axis or (getattr(chart, along) if along else None)
        label = axis.label if axis and role in ("x", "y") else ""
        channels.append(Channel(role, values, along, heading or label or role, axis))
    return channels


def with_meanings(channel: Channel) -> Channel:
    if not channel.axis or channel.axis.holds_numbers:
        return channel
    return channel._replace(values=channel.axis.meanings(list(map(float, channel.values))))


def points_in(chart: Chart) -> int:
    marks = [mark for part in (chart, *chart.below) for mark in part.marks]
    return sum(len(channel.values) for mark in marks for channel in mark.channels()[:1])


def former_curves(chart: Chart) -> Iterator[tuple[str, dict[str, Coordinates]]]:
    """The coordinates that a snapshot of format 1 sampled, under the key of each mark."""
    for mark in chart.marks:
        for former in mark.former() if mark.former else [mark]:
            if not former.is_guide:
                yield former.key or former.title, {channel.role: channel.values for channel in former.channels()}
