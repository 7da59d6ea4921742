"""The quick ways with points on the page, each beside a slow and plain one."""

import numpy as np
import pytest

from sitegen.rendering.figures.ink import CELL, ink_at, touches
from sitegen.rendering.figures.thinning import Route, simplified

T = np.linspace(0, 1, 900)
LINES = {
    "wave": np.column_stack([600 * T, 150 + 100 * np.sin(20 * T)]),
    "spiral": np.column_stack([300 + 140 * T * np.cos(30 * T), 150 + 140 * T * np.sin(30 * T)]),
    "there and back": np.column_stack([600 * np.minimum(T, 1.4 - T), np.full(900, 50.0)]),
    "walk": np.column_stack([600 * T, 150 + np.random.default_rng(0).normal(0, 0.3, 900).cumsum()]),
}


@pytest.mark.parametrize("name", LINES)
def test_a_simplified_line_is_shorter_and_strays_by_a_fifth_of_a_pixel_at_most(name):
    line = LINES[name]
    kept = simplified(line)
    starts, steps = kept[:-1], np.diff(kept, axis=0)
    offsets = line[:, None] - starts
    shares = ((offsets * steps).sum(axis=2) / (steps**2).sum(axis=1)).clip(0, 1)
    distances = np.linalg.norm(offsets - shares[:, :, None] * steps, axis=2).min(axis=1)
    assert distances.max() <= 0.2
    assert len(kept) < 0.7 * len(line)


def test_points_along_a_line_skip_its_gaps():
    line = np.array([[0, 0], [10, 0], [np.nan, np.nan], [50, 50], [50, 60], [np.nan, np.nan]])
    points = Route(line).points(3).tolist()
    assert (points[0], points[-1]) == ([0, 0], [50, 60])
    assert all((y == 0 and x <= 10) or (x == 50 and y >= 50) for x, y in points)


def test_a_box_touches_ink_if_one_of_its_cells_holds_a_point():
    dice = np.random.default_rng(0)
    points = dice.uniform(0, [680, 400], (60, 2))
    ink = ink_at(points)
    corners = dice.uniform(-40, [660, 400], (500, 2))
    boxes = np.hstack([corners, corners + dice.uniform(0, [60, 40], (500, 2))])
    cells = points // CELL
    expected = [((box[:2] // CELL <= cells) & (cells <= box[2:] // CELL)).all(axis=1).any() for box in boxes]
    assert [touches(ink, *box) for box in boxes.tolist()] == expected
    assert 50 < sum(expected) < 450
