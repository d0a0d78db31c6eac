/* From a scene's units to pixels. A flat scene is one sheet. A globe is two, its near and its far
   side, in Lambert's equal-area projection, which keeps tiles at the rim as large as the others. */
"use strict";
{
  /* Each side reaches a little past the equator, so that no tile is cut in half on both. */
  const RIM = -0.14;
  const REACH = Math.sqrt(2 * (1 - RIM));
  const GAP = 0.06;

  const span = (points, axis) =>
    points.reduce((most, p) => Math.max(most, p[axis]), -Infinity) -
    points.reduce((least, p) => Math.min(least, p[axis]), Infinity);

  const inPixels = (shape, project, scale) => {
    const shifted = (point) => {
      const [x, y] = project(point);
      return [x + shape.shiftX * scale, y + shape.shiftY * scale];
    };
    const [x, y] = shifted([shape.x, shape.y, shape.z]);
    const points = shape.points.map(shifted);
    const width = points.length ? span(points, 0) : shape.width * scale;
    const height = points.length ? span(points, 1) : shape.height * scale;
    return { ...shape, x, y, points, width, height, lineWidth: shape.lineWidth * scale };
  };

  const flatSheet = (shapes, bounds, lens, isCut) => {
    const project = ([x, y]) => [lens.x + x * lens.scale, lens.y + y * lens.scale];
    const edge = new Path2D();
    edge.rect(
      ...project([bounds.left, bounds.top]),
      bounds.width * lens.scale,
      bounds.height * lens.scale
    );
    return {
      edge: isCut ? edge : null,
      shapes: shapes.map((s) => inPixels(s, project, lens.scale)),
    };
  };

  const turned = ([x, y, z], { yaw, pitch }, side) => {
    const length = Math.hypot(x, y, z) || 1;
    const across = x * Math.cos(yaw) + z * Math.sin(yaw);
    const towards = z * Math.cos(yaw) - x * Math.sin(yaw);
    return [
      (side * across) / length,
      (y * Math.cos(pitch) + towards * Math.sin(pitch)) / length,
      (side * (towards * Math.cos(pitch) - y * Math.sin(pitch))) / length,
    ];
  };

  /* An edge follows its great circle, so a long one is cut into short ones. */
  const curved = (shape) => {
    const corners = shape.points.map((point) => turned(point, { yaw: 0, pitch: 0 }, 1));
    const points = corners.flatMap((from, i) => {
      const to = corners[i + 1] || (shape.form === "polygon" ? corners[0] : from);
      const count = 1 + Math.floor(4 * Math.hypot(...to.map((value, axis) => value - from[axis])));
      return Array.from({ length: count }, (_, k) =>
        from.map((value, axis) => value + ((to[axis] - value) * k) / count)
      );
    });
    return { ...shape, points };
  };

  const globeSheet = (shapes, radius, lens, turn, side) => {
    const size = radius * lens.scale;
    const centre = [lens.x - side * (REACH + GAP) * size, lens.y];
    const project = (point) => {
      const [x, y, z] = turned(point, turn, side);
      const stretch = size * Math.sqrt(2 / Math.max(1 + z, 0.05));
      return [centre[0] + x * stretch, centre[1] + y * stretch];
    };
    const isNear = (point) => turned(point, turn, side)[2] > RIM - 0.05;
    const faces = (shape) => isNear([shape.x, shape.y, shape.z]) || shape.points.some(isNear);
    const edge = new Path2D();
    edge.arc(...centre, REACH * size, 0, 2 * Math.PI);
    return {
      edge,
      title: side > 0 ? "near side (drag to turn)" : "far side",
      ball: [...centre, REACH * size],
      shapes: shapes.filter(faces).map((shape) => inPixels(curved(shape), project, lens.scale)),
    };
  };

  spar.viewer.globeBounds = (radius) => {
    const [across, down] = [(2 * REACH + 2 * GAP) * radius, (REACH + GAP) * radius];
    return { left: -across, top: -down, width: 2 * across, height: 2 * down + 2 * GAP * radius };
  };

  spar.viewer.sheets = (shapes, head, bounds, lens, turn) =>
    head.globe
      ? [1, -1].map((side) => globeSheet(shapes, head.globe, lens, turn, side))
      : [flatSheet(shapes, bounds, lens, Boolean(head.bounds))];
}
