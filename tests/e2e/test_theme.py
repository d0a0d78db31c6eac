"""The pages' colours, in both themes, as readers with and without colour blindness see them."""

import itertools
import re

import numpy as np
import pytest
from harness import TOP

HUES = ["blue", "orange", "green", "pink", "sky", "red", "yellow", "brown"]

# On linear RGB, for the full loss of each cone: Machado, Oliveira and Fernandes (2009).
SIGHTS = {
    "typical": np.eye(3),
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def linear(digits):
    rgb = np.array(list(bytes.fromhex(digits))) / 255
    return np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)


def lab(rgb):
    xyz = TO_XYZ @ np.clip(rgb, 0, 1) / TO_XYZ.sum(axis=1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.fixture(params=["light", "dark"])
def theme(request):
    css = (TOP / "tournaments/report/page/theme.css").read_text()
    block = re.search(rf"color-scheme: {request.param};(.*?)}}", css, re.DOTALL)[1]
    return {name: linear(digits) for name, digits in re.findall(r"--(\w+): #(\w+);", block)}


@pytest.mark.parametrize("sight", SIGHTS)
def test_every_two_hues_stay_apart(theme, sight):
    seen = {name: lab(np.array(SIGHTS[sight]) @ theme[name]) for name in [*HUES, "paper"]}
    gaps = {(a, b): np.linalg.norm(seen[a] - seen[b]) for a, b in itertools.combinations(seen, 2)}
    assert {pair: gap for pair, gap in gaps.items() if gap < 15} == {}


def test_text_has_the_contrast_that_wcag_asks(theme):
    for text, ground in itertools.product(["ink", "soft", "accent"], ["paper", "panel"]):
        darker, lighter = sorted(TO_XYZ[1] @ theme[name] + 0.05 for name in (text, ground))
        assert lighter / darker >= 4.5, (text, ground)
