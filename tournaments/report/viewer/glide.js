/* The shapes part of the way from one frame to the next. */
"use strict";
{
  const GLIDING = ["x", "y", "z", "width", "height", "fade", "bar", "shiftX", "shiftY"];
  const mix = (from, to, share) => from + (to - from) * share;
  const clamp = (share) => Math.max(0, Math.min(1, share));
  const byId = (shapes) => new Map(shapes.filter((s) => s.id).map((s) => [s.id, s]));
  const faded = (shape, left) => ({ ...shape, fade: mix(100, shape.fade, clamp(left)) });

  const between = (from, to, share) => {
    const shape = { ...to };
    for (const name of GLIDING) {
      shape[name] = mix(from[name], to[name], share);
    }
    shape.angle = to.angle - (1 - share) * (((((to.angle - from.angle) % 360) + 540) % 360) - 180);
    if (from.points.length === to.points.length) {
      shape.points = to.points.map((point, i) =>
        point.map((value, axis) => mix(from.points[i][axis], value, share))
      );
    }
    return shape;
  };

  /* Once the frame has ended, a shape that is gone has no place in the order. It keeps that of the
     next one which stays. */
  const leavers = (before, now) => {
    const ahead = new Map();
    let waiting = [];
    for (const shape of before.filter((s) => s.id)) {
      if (!now.has(shape.id)) {
        waiting.push(shape);
      } else if (waiting.length) {
        ahead.set(shape.id, waiting);
        waiting = [];
      }
    }
    return ahead.set("end", waiting);
  };

  /* What leaves stays for the first half of the frame, so that its killer is seen to reach it. */
  spar.viewer.glide = (before, after, share) => {
    if (share >= 1) {
      return after;
    }
    const was = byId(before);
    const now = byId(after);
    const ahead = leavers(before, now);
    const leave = (key) =>
      (ahead.get(key) || [])
        .filter((shape) => shape.form !== "burst")
        .map((shape) => faded(shape, 2 - 2 * share));
    const move = (shape) => {
      const source = was.get(shape.from) || now.get(shape.from);
      const old = was.get(shape.id);
      if (source) {
        return between({ ...shape, x: source.x, y: source.y, z: source.z }, shape, share);
      }
      if (old) {
        return old === shape ? shape : between(old, shape, share);
      }
      return shape.id ? faded(shape, 3 * share) : shape;
    };
    return [...after.flatMap((shape) => [...leave(shape.id), move(shape)]), ...leave("end")];
  };
}
