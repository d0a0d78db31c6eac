/* Paints one shape on a canvas. Its place and sizes are in pixels by now. */
"use strict";
{
  const [DASHED, FLOWING, HATCHED, ROUNDED, ALIGN_LEFT, ALIGN_RIGHT] = [1, 2, 4, 8, 16, 32];
  const LINES = ["path", "arrow", "bolt"];
  const GROUND = ["box", "hex", "polygon"];
  const SMALLEST_LETTERS = 6;
  const ICON_GRID = 24;
  const TURN = 2 * Math.PI;

  /* The theme's colours as red, green and blue. A canvas spells any colour as #rrggbb. */
  const palette = new Map();
  const speller = document.createElement("canvas").getContext("2d");
  document.addEventListener("spar-theme", () => palette.clear());
  const channels = (name) => {
    if (!palette.has(name)) {
      speller.fillStyle = spar.colour(name);
      palette.set(
        name,
        [1, 3, 5].map((at) => parseInt(speller.fillStyle.substr(at, 2), 16))
      );
    }
    return palette.get(name);
  };
  const paled = (name, percent) =>
    channels(name).map((value, i) => value + ((channels("paper")[i] - value) * percent) / 100);
  const css = (rgb, alpha = 1) => `rgba(${rgb.map(Math.round).join(",")},${alpha})`;
  const colour = (name, alpha) => css(channels(name), alpha);
  const legibleOn = ([r, g, b]) => (0.299 * r + 0.587 * g + 0.114 * b > 135 ? "#111" : "#fff");

  const spokes = (count, inner) =>
    Array.from({ length: count }, (_, i) => {
      const reach = i % 2 ? inner : 1;
      return [reach * Math.sin((i * TURN) / count), -reach * Math.cos((i * TURN) / count)];
    });

  /* Corners in a box that reaches from -1 to 1. */
  const ARM = 0.36;
  const CORNERS = {
    box: [
      [-1, -1],
      [1, -1],
      [1, 1],
      [-1, 1],
    ],
    hex: [
      [0, -1],
      [1, -0.5],
      [1, 0.5],
      [0, 1],
      [-1, 0.5],
      [-1, -0.5],
    ],
    triangle: [
      [0, -1],
      [1, 0.8],
      [-1, 0.8],
    ],
    diamond: spokes(4, 1),
    star: spokes(10, 0.52),
    burst: spokes(20, 0.55),
    cross: [
      [-ARM, -1],
      [ARM, -1],
      [ARM, -ARM],
      [1, -ARM],
      [1, ARM],
      [ARM, ARM],
      [ARM, 1],
      [-ARM, 1],
      [-ARM, ARM],
      [-1, ARM],
      [-1, -ARM],
      [-ARM, -ARM],
    ],
  };

  const through = (points, isClosed) => {
    const path = new Path2D();
    points.forEach(([x, y]) => path.lineTo(x, y));
    if (isClosed) {
      path.closePath();
    }
    return path;
  };

  const jagged = (points, time) =>
    points.flatMap(([x, y], i) => {
      if (i === 0) {
        return [[x, y]];
      }
      const [dx, dy] = [x - points[i - 1][0], y - points[i - 1][1]];
      const length = Math.hypot(dx, dy) || 1;
      const count = Math.max(3, Math.min(40, Math.round(length / 12)));
      return Array.from({ length: count }, (_, k) => {
        const back = 1 - (k + 1) / count;
        const jump = 4 + 2.5 * Math.sin(k * 12.9 + x + Math.floor(time / 60) * 7.3);
        const aside = back ? ((k % 2 ? 1 : -1) * jump) / length : 0;
        return [x - dx * back - dy * aside, y - dy * back + dx * aside];
      });
    });

  const outline = (shape, share = 1, time = 0) => {
    if (shape.points.length) {
      const points = shape.form === "bolt" ? jagged(shape.points, time) : shape.points;
      return through(points, shape.form === "polygon");
    }
    const spread = shape.form === "burst" ? 0.3 + 0.7 * share : 1;
    const [across, down] = [(spread * shape.width) / 2, (spread * shape.height) / 2];
    /* Only a shape that is turned needs a second path, and a matrix. */
    const [x, y] = shape.angle ? [0, 0] : [shape.x, shape.y];
    let path;
    if (shape.form === "disc") {
      path = new Path2D();
      path.ellipse(x, y, across, down, 0, 0, TURN);
    } else if (shape.form === "box" && shape.flags & ROUNDED) {
      const radius = Math.min(14, across / 2, down / 2);
      path = new Path2D();
      path.roundRect(x - across, y - down, 2 * across, 2 * down, radius);
    } else {
      const corners = CORNERS[shape.form] || CORNERS.box;
      path = through(
        corners.map(([right, below]) => [x + right * across, y + below * down]),
        true
      );
    }
    if (!shape.angle) {
      return path;
    }
    const placed = new Path2D();
    placed.addPath(path, new DOMMatrix().translate(shape.x, shape.y).rotate(shape.angle));
    return placed;
  };

  const setFont = (pen, size, align = "center") => {
    pen.font = `600 ${size.toFixed(1)}px system-ui, sans-serif`;
    pen.textAlign = align;
    pen.textBaseline = "middle";
  };

  const isGround = ({ form, pale, flags }) =>
    GROUND.includes(form) && pale >= 30 && !(flags & ROUNDED);

  const paintHatching = (pen, shape, path) => {
    const reach = (shape.width + shape.height) * (shape.points.length ? 1 : 0.6);
    /* The stripes keep to the page, so that those of neighbours join up. */
    const first = Math.floor((shape.x + shape.y - reach) / 9) * 9;
    pen.save();
    pen.clip(path);
    pen.beginPath();
    for (let sum = first; sum < shape.x + shape.y + reach; sum += 9) {
      pen.moveTo(shape.x - reach, sum - shape.x + reach);
      pen.lineTo(shape.x + reach, sum - shape.x - reach);
    }
    pen.lineWidth = 1.2;
    pen.strokeStyle = colour("ink", 0.3);
    pen.stroke();
    pen.restore();
  };

  const paintArrowhead = (pen, points) => {
    const [[x0, y0], [x1, y1]] = points.slice(-2);
    const heading = Math.atan2(y1 - y0, x1 - x0);
    const size = 5 + 1.8 * pen.lineWidth;
    const barb = (turn) => [
      x1 - size * Math.cos(heading + turn),
      y1 - size * Math.sin(heading + turn),
    ];
    const head = through([barb(0.45), [x1, y1], barb(-0.45)], true);
    pen.fillStyle = pen.strokeStyle;
    pen.fill(head);
    pen.stroke(head);
  };

  const paintLine = (pen, shape, path, name, time) => {
    const width = Math.max(shape.lineWidth || 1.25, 1);
    pen.lineWidth = width;
    pen.strokeStyle = colour(name);
    pen.setLineDash(shape.flags & (DASHED | FLOWING) ? [3 + 1.5 * width, 3 + 2 * width] : []);
    pen.lineDashOffset = shape.flags & FLOWING ? -time / 40 : 0;
    pen.stroke(path);
    pen.setLineDash([]);
    if (shape.form === "arrow") {
      paintArrowhead(pen, shape.points);
    }
  };

  /* Bands, each narrower than the last, add up to a thickness that rises evenly. The first counts
     for several, so that the edge can be seen. */
  const paintStorm = (pen, shape, time) => {
    const BANDS = 24;
    const EDGE = 7;
    const thickness = (band) => ((1 - shape.fade / 100) * (band + EDGE)) / (BANDS - 1 + EDGE);
    const swell = Math.min(shape.width / 12, shape.height / 22);
    const side = (x, phase) =>
      Array.from({ length: 49 }, (_, i) => {
        const wave = Math.sin(i / 2.6 + time / 420 + phase) + Math.sin(i / 1.3 - time / 650) / 3;
        return [x + swell * wave, shape.y + shape.height * (i / 48 - 0.5)];
      });
    pen.fillStyle = css(paled(shape.fill || "orange", shape.pale));
    for (let band = 0; band < BANDS; band++) {
      const half = (shape.width / 2) * (1 - band / BANDS);
      const [under, over] = [band ? thickness(band - 1) : 0, thickness(band)];
      pen.globalAlpha = (over - under) / (1 - under);
      const edges = [
        ...side(shape.x - half, band / 6),
        ...side(shape.x + half, band / 6).reverse(),
      ];
      pen.fill(through(edges, true));
    }
  };

  const paintLabel = (pen, shape) => {
    const sides = shape.flags & ALIGN_RIGHT ? "right" : "center";
    setFont(pen, shape.height || 14, shape.flags & ALIGN_LEFT ? "left" : sides);
    pen.fillStyle = css(paled(shape.fill || "ink", shape.pale));
    pen.save();
    pen.translate(shape.x, shape.y);
    pen.rotate((shape.angle * TURN) / 360);
    pen.fillText(shape.text, 0, 0);
    pen.restore();
  };

  const paintText = (pen, shape, fill) => {
    const room = { box: 0.9, triangle: 0.55, diamond: 0.62, star: 0.52 }[shape.form] || 0.76;
    const share = shape.form === "polygon" ? 0.35 : 0.8 * room;
    setFont(pen, 100);
    const fitting = (100 * room * shape.width) / pen.measureText(shape.text).width;
    const size = LINES.includes(shape.form) ? 12 : Math.min(share * shape.height, fitting);
    if (size >= SMALLEST_LETTERS) {
      const isUpright = shape.form === "triangle" && !shape.angle;
      setFont(pen, size);
      pen.fillStyle = fill ? legibleOn(paled(fill, shape.pale)) : colour("ink");
      pen.fillText(shape.text, shape.x, shape.y + size * 0.05 + (isUpright ? shape.height / 7 : 0));
    }
  };

  const paintIcon = (pen, shape, fill, { solid, lines }) => {
    const room = { box: 0.78, triangle: 0.45, diamond: 0.52, star: 0.42 }[shape.form] || 0.68;
    const isFaint = isGround(shape) && !shape.isSample;
    const size = (isFaint ? 0.46 : room) * Math.min(shape.width, shape.height);
    pen.save();
    pen.globalAlpha *= isFaint ? 0.24 : 1;
    pen.fillStyle = pen.strokeStyle = fill ? legibleOn(paled(fill, shape.pale)) : colour("ink");
    pen.translate(shape.x - size / 2, shape.y - size / 2);
    pen.scale(size / ICON_GRID, size / ICON_GRID);
    pen.lineWidth = 2.2;
    pen.fill(solid, "evenodd");
    pen.stroke(lines);
    pen.restore();
  };

  /* A polygon has it at the top, which leaves the foot to the name of a piece. Where it would be
     too small to read, it waits for a zoom. */
  const paintSmallPrint = (pen, shape) => {
    const isInside = isGround(shape);
    const share = isInside ? { hex: 0.2, box: 0.16, polygon: 0.16 }[shape.form] : 0.32;
    const size = Math.min(12, share * Math.min(shape.width, shape.height));
    if (size < SMALLEST_LETTERS) {
      return;
    }
    const down = isInside ? { hex: 0.34, box: 0.41, polygon: -0.31 }[shape.form] : 0.5;
    const place = [shape.x, shape.y + down * shape.height + (isInside ? 0 : 0.6 * size)];
    pen.globalAlpha = 1 - shape.fade / 100;
    setFont(pen, size);
    pen.lineWidth = 2.5;
    pen.strokeStyle = css(paled(shape.fill || "grey", isInside ? shape.pale : 100), 0.7);
    pen.strokeText(shape.label, ...place);
    pen.fillStyle = colour("ink", isInside ? 0.66 : 1);
    pen.fillText(shape.label, ...place);
    pen.globalAlpha = 1;
  };

  const paintBadge = (pen, shape) => {
    const size = Math.max(8, Math.min(13, shape.height * 0.3));
    const inset = GROUND.includes(shape.form) && shape.width > 50 ? 0.28 : 0.45;
    const down = shape.label ? -inset : inset;
    const [x, y] = [shape.x + shape.width * inset, shape.y + shape.height * down];
    setFont(pen, size);
    const width = Math.max(size * 1.2, pen.measureText(shape.badge).width + size / 2);
    pen.beginPath();
    pen.roundRect(x - width / 2, y - size * 0.6, width, size * 1.2, size * 0.6);
    pen.fillStyle = colour("paper", 0.92);
    pen.fill();
    pen.lineWidth = 0.75;
    pen.strokeStyle = colour("ink", 0.5);
    pen.stroke();
    pen.fillStyle = colour("ink");
    pen.fillText(shape.badge, x, y + size * 0.06);
  };

  const paintBar = (pen, shape) => {
    const share = Math.max(0, Math.min(1, shape.bar / shape.barMax));
    const isTile = shape.form === "hex" || shape.form === "polygon";
    const width = shape.width * (isTile ? 0.55 : 0.95);
    const height = Math.max(3, Math.min(7, shape.height / 9));
    const left = shape.x - width / 2;
    const top = isTile ? shape.y - shape.height * 0.33 : shape.y - shape.height / 2 - height - 2;
    pen.fillStyle = css(paled("ink", 78));
    pen.fillRect(left, top, width, height);
    pen.fillStyle = colour(share > 0.34 ? "green" : "red");
    pen.fillRect(left, top, width * share, height);
  };

  const paintBody = (pen, shape, share, time) => {
    const path = outline(shape, share, time);
    const isLine = LINES.includes(shape.form);
    const fill = isLine ? "" : shape.fill || (shape.line || shape.text || shape.icon ? "" : "grey");
    if (fill) {
      pen.fillStyle = css(paled(fill, shape.pale));
      pen.fill(path);
    }
    if (shape.flags & HATCHED && !isLine) {
      paintHatching(pen, shape, path);
    }
    if (shape.line || isLine) {
      paintLine(pen, shape, path, shape.line || shape.fill || "ink", time);
    } else if (fill && !GROUND.includes(shape.form) && !shape.fade) {
      /* Without an edge, a yellow piece would be lost on pale ground. */
      pen.lineWidth = 1;
      pen.strokeStyle = colour("ink", 0.4);
      pen.stroke(path);
    }
    const icon = !isLine && spar.viewer.icons.get(shape.icon);
    if (icon) {
      paintIcon(pen, shape, fill, icon);
    } else if (shape.text) {
      paintText(pen, shape, fill);
    }
  };

  /* `share` is how far its frame has got, and `time` moves what waves or flows. */
  const paint = (pen, shape, share, time) => {
    pen.globalAlpha = 1 - shape.fade / 100;
    pen.lineJoin = pen.lineCap = "round";
    if (shape.form === "storm") {
      paintStorm(pen, shape, time);
    } else if (shape.form === "label") {
      paintLabel(pen, shape);
    } else {
      paintBody(pen, shape, share, time);
      if (shape.barMax > 0) {
        paintBar(pen, shape);
      }
      if (shape.badge) {
        paintBadge(pen, shape);
      }
    }
    pen.globalAlpha = 1;
  };

  /* The paper-coloured rim keeps a light visible on ground of its own colour. */
  const paintLight = (pen, shape, name, glow) => {
    const isTile = shape.form === "hex" || shape.form === "polygon";
    const grown = (size) => (isTile ? size * 0.9 : size + 5);
    const inwards = ([x, y]) => [x + (shape.x - x) * 0.1, y + (shape.y - y) * 0.1];
    const path = outline({
      ...shape,
      width: grown(shape.width),
      height: grown(shape.height),
      points: isTile ? shape.points.map(inwards) : shape.points,
    });
    if (glow && !LINES.includes(shape.form)) {
      pen.fillStyle = colour(name, glow);
      pen.fill(path);
    }
    for (const [width, stroke] of [
      [4.5, colour("paper", 0.8)],
      [2.5, colour(name)],
    ]) {
      pen.lineWidth = width;
      pen.strokeStyle = stroke;
      pen.stroke(path);
    }
  };

  const holds = (shape, x, y) => {
    const rim = Math.max(shape.lineWidth, LINES.includes(shape.form) ? 8 : 4);
    /* Nearly every shape is far from the pointer, and that takes no path to see. */
    const reach = Math.hypot(shape.width, shape.height) / 2 + rim;
    if (!shape.points.length && Math.hypot(x - shape.x, y - shape.y) > reach) {
      return false;
    }
    speller.lineWidth = rim;
    const path = outline(shape);
    const isInside = !LINES.includes(shape.form) && speller.isPointInPath(path, x, y);
    return isInside || speller.isPointInStroke(path, x, y);
  };

  const sharpPen = (canvas, width, height) => {
    const [across, down] = [width, height].map((size) => Math.round(size * devicePixelRatio));
    if (canvas.width !== across || canvas.height !== down) {
      [canvas.width, canvas.height] = [across, down];
    }
    const pen = canvas.getContext("2d");
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, width, height);
    return pen;
  };

  spar.viewer.forms = { sharpPen, paint, paintSmallPrint, paintLight, holds, colour, isGround };
}
