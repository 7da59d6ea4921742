import re
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

import sitegen
from sitegen.rendering.figures.surface import COLOURS

CSS = (Path(sitegen.__file__).parent / "theme/assets/figures.css").read_text(encoding="utf-8")
LIGHT, DARK = zip(*re.findall(r"--series-\d: light-dark\(#(\w+), #(\w+)\)", CSS), strict=True)
# Approximate simulations of colour blindness, on linear RGB.
EYES = {
    "typical": np.eye(3),
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}


def linear(colour):
    rgb = np.array(list(bytes.fromhex(colour))) / 255
    return np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)


def oklab(rgb):
    cones = np.dot([[0.412, 0.536, 0.051], [0.212, 0.681, 0.107], [0.088, 0.282, 0.630]], rgb.clip(0, 1))
    return np.dot([[0.210, 0.794, -0.004], [1.978, -2.429, 0.451], [0.026, 0.783, -0.809]], np.cbrt(cones))


@pytest.mark.parametrize(("palette", "paper"), [(LIGHT, "fffdf9"), (DARK, "16181d")])
def test_every_colour_is_legible_as_text(palette, paper):
    assert len(palette) == COLOURS
    for colour in palette:
        darker, lighter = sorted(linear(c) @ [0.2126, 0.7152, 0.0722] + 0.05 for c in (colour, paper))
        assert lighter / darker >= 4.5, colour


@pytest.mark.parametrize("palette", [LIGHT, DARK])
@pytest.mark.parametrize("eye", EYES)
def test_colours_stay_apart(palette, eye):
    seen = {colour: oklab(np.dot(EYES[eye], linear(colour))) for colour in palette}
    for one, other in combinations(palette, 2):
        assert np.linalg.norm(seen[one] - seen[other]) > 0.07, (one, other)
