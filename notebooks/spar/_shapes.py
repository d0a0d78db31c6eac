"""The shapes of a scene, and their places in pixels. spar/scene.h says what the fields mean."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]

BOX, DISC, HEX, TRIANGLE, DIAMOND, STAR, CROSS, BURST, STORM, LABEL = range(1, 11)
POLYGON, PATH, ARROW, BOLT = range(11, 15)
DASHED, FLOWING, HATCHED, ROUNDED, ALIGN_LEFT, ALIGN_RIGHT = (1 << bit for bit in range(6))

# A side of a globe ends a little beyond the equator, so that each tile is whole on one of the two.
_RIM = -0.14
_REACH = math.sqrt(2 * (1 - _RIM))
_GAP = 0.06
_BEHIND = -0.6


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def union(self, other: "Box") -> "Box":
        return Box(*np.minimum(self[:2], other[:2]), *np.maximum(self[2:], other[2:]))


@dataclass
class Shape:
    form: int
    at: Points
    width: float
    height: float
    angle: float
    points: Points
    fill: int
    pale: int
    fade: int
    line: int
    line_width: float
    flags: int
    text: str
    badge: str
    bar: int
    bar_max: int
    shift_x: float
    shift_y: float


class Sheet(NamedTuple):
    """Shapes in pixels, and the outline beyond which they are cut off, if any."""

    shapes: list[Shape]
    edge: Points | None


def read(fields: dict[str, Any]) -> Shape:
    shape = Shape(**{name: fields[name] for name in Shape.__annotations__})
    shape.at = np.array(shape.at, float)
    shape.points = np.array(shape.points, float).reshape(-1, 3)
    if not shape.height:
        shape.height = shape.width * (2 / math.sqrt(3) if shape.form == HEX else 1)
    return shape


def _ring(count: int, inner: float = 1) -> Points:
    """Corners round the origin from the top, with every other one at the radius `inner`."""
    turns = np.linspace(0, 2 * math.pi, count, endpoint=False)
    radii = np.resize([1, inner], count)
    return np.column_stack([radii * np.sin(turns), -radii * np.cos(turns)])


_SQUARE = np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1]])
_ARM = np.array([[-0.36, -1], [0.36, -1], [0.36, -0.36]])
_QUARTER_TURN = np.array([[0, 1], [-1, 0]])
_CORNERS = {
    DISC: _ring(48),
    HEX: _ring(6) / [math.sqrt(3) / 2, 1],
    TRIANGLE: np.array([[0, -1], [1, 0.8], [-1, 0.8]]),
    DIAMOND: _ring(4),
    STAR: _ring(10, 0.52),
    BURST: _ring(20, 0.55),
    CROSS: np.vstack([_ARM @ np.linalg.matrix_power(_QUARTER_TURN, n) for n in range(4)]),
}


def outline(shape: Shape) -> Points:
    """Of a shape in pixels."""
    if len(shape.points):
        return shape.points
    half = np.array([shape.width, shape.height]) / 2
    corners = _CORNERS.get(shape.form, _SQUARE) * half
    if shape.form == BOX and shape.flags & ROUNDED:
        radius = min(14, half.min() / 2)
        arcs = _ring(24)[[(6 * corner + step) % 24 for corner in range(4) for step in range(7)]]
        corners = arcs * radius + np.repeat(np.roll(_SQUARE, -1, 0), 7, 0) * (half - radius)
    sine, cosine = math.sin(math.radians(shape.angle)), math.cos(math.radians(shape.angle))
    placed: Points = corners @ np.array([[cosine, sine], [-sine, cosine]]) + shape.at
    return placed


def _extents(shapes: list[Shape]) -> Iterator[Points]:
    for shape in shapes:
        centre = shape.at[:2] + np.array([shape.shift_x, shape.shift_y])
        half = np.array([shape.width, shape.height]) / 2
        if shape.form == LABEL:
            half[0] = 0.3 * shape.height * len(shape.text)
            side = bool(shape.flags & ALIGN_LEFT) - bool(shape.flags & ALIGN_RIGHT)
            centre[0] += side * half[0]
        if len(shape.points):
            yield shape.points[:, :2]
        elif shape.form != STORM:
            yield np.array([centre - half, centre + half])


def bounds(scene: dict[str, Any], shapes: list[Shape]) -> Box:
    """The part to show, in the scene's units."""
    if scene["globe"]:
        reach = (_REACH + _GAP) * scene["globe"]
        return Box(-2 * reach, -reach, 2 * reach, reach)
    left, top, width, height = scene["bounds"]
    if width:
        return Box(left, top, left + width, top + height)
    corners = np.vstack(list(_extents(shapes)) or [_SQUARE])
    return Box(*corners.min(0) - 1, *corners.max(0) + 1)


def _placed(shape: Shape, project: Callable[[Points], Points], scale: float) -> Shape:
    shift = np.array([shape.shift_x, shape.shift_y]) * scale
    points = project(shape.points) + shift
    size = np.ptp(points, axis=0) if len(points) else (shape.width * scale, shape.height * scale)
    return replace(
        shape,
        at=project(shape.at[None])[0] + shift,
        points=points,
        width=size[0],
        height=size[1],
        line_width=shape.line_width * scale,
    )


def _directions(points: Points) -> Points:
    lengths = np.linalg.norm(points, axis=1, keepdims=True)
    directions: Points = points / np.maximum(lengths, 1e-9)
    return directions


def _cut_behind(shape: Shape, side: int) -> list[Shape]:
    """A line's parts, without what lies so far behind the globe that it would cross the picture."""
    is_behind = side * _directions(shape.points)[:, 2] < _BEHIND
    if not is_behind.any() or (shape.form == POLYGON and shape.fill):
        return [shape]
    points = shape.points
    if shape.form == POLYGON:
        points, is_behind = np.vstack([points, points[:1]]), np.append(is_behind, is_behind[0])
    runs = np.split(np.arange(len(points)), np.flatnonzero(is_behind))
    kept = [points[run[~is_behind[run]]] for run in runs]
    return [replace(shape, form=PATH, points=part) for part in kept if len(part) > 1]


def _hemisphere(shapes: list[Shape], side: int, radius: int, origin: Points, scale: float) -> Sheet:
    """In Lambert's equal-area projection, as in the viewer. The near side is 1, and the far -1."""
    size = radius * scale
    centre = origin - [side * (_REACH + _GAP) * size, 0]

    def project(points: Points) -> Points:
        turned = _directions(points) * [side, 1, side]
        stretch = size * np.sqrt(2 / np.maximum(1 + turned[:, 2:], 0.05))
        projected: Points = centre + turned[:, :2] * stretch
        return projected

    def faces(shape: Shape) -> bool:
        depths = side * _directions(np.vstack([shape.at, shape.points]))[:, 2]
        return bool(depths.max() > _RIM - 0.05)

    parts = (part for shape in shapes if faces(shape) for part in _cut_behind(shape, side))
    seen = [_placed(part, project, scale) for part in parts]
    return Sheet(seen, centre + _ring(96) * _REACH * size)


def sheets(scene: dict[str, Any], shapes: list[Shape], shown: Box, frame: Box) -> list[Sheet]:
    """Fits the part that is `shown` into a `frame` of pixels."""
    inner, outer = np.reshape(shown, (2, 2)), np.reshape(frame, (2, 2))
    scale = float(((outer[1] - outer[0]) / (inner[1] - inner[0])).min())
    origin = outer.mean(0) - inner.mean(0) * scale
    if scene["globe"]:
        return [_hemisphere(shapes, side, scene["globe"], origin, scale) for side in (1, -1)]
    flat = [
        _placed(shape, lambda points: origin + points[:, :2] * scale, scale) for shape in shapes
    ]
    edge = outer.mean(0) + _SQUARE * (inner[1] - inner[0]) * scale / 2
    return [Sheet(flat, edge if scene["bounds"][2] else None)]
