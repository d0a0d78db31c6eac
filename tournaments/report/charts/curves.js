/* Charts with two numeric axes: lines with bands, and labelled points. */
"use strict";
{
  const { isNumber, spanOf, shape, canvas, scaleOf, axisAcross, axisUp, roomFor } = spar.charts;
  const { caption, mark, marker, whisker, HALF } = spar.charts;

  function plane(xs, ys, across, up, width, height) {
    const y = scaleOf(ys, up, height - 44, 10);
    const left =
      30 +
      roomFor(
        y.ticks.map((tick) => up.format(tick)),
        90
      );
    const x = scaleOf(xs, across, left + (across.log ? 8 : 0), width - 20);
    const plot = canvas(width, height, `${up.title} against ${across.title}`);
    axisAcross(plot, x, y.to, y.from);
    axisUp(plot, y, left, x.to);
    return { plot, x, y };
  }

  /* Lines are {name, series, points}, and each point is an estimate with an `x`. */
  function lineChart(lines, across, up, width = HALF, height = 300) {
    const known = (line) =>
      line.points.filter((point) => isNumber(point.value)).sort((a, b) => a.x - b.x);
    const all = lines.flatMap(known);
    const ys = all.flatMap((point) => [point.lo, point.hi]);
    const { plot, x, y } = plane(
      all.map((point) => point.x),
      ys,
      across,
      up,
      width,
      height
    );
    const path = (list, key) => list.map((p) => `${x(p.x).toFixed(1)},${y(p[key]).toFixed(1)}`);
    for (const line of lines) {
      const outline = [...path(known(line), "hi"), ...path(known(line), "lo").reverse()].join(" ");
      const band = { class: `band series-${line.series % 8}`, points: outline };
      // Many bands must not add up to mud.
      plot.append(
        shape("polygon", { ...band, "fill-opacity": Math.min(0.16, 0.45 / lines.length) })
      );
    }
    for (const line of lines) {
      const list = known(line);
      const kind = `series-${line.series % 8}`;
      const roomySize = width < HALF ? 0.6 : 0.9;
      const size = list.length > 40 ? 0.4 : roomySize;
      plot.append(
        shape("polyline", { class: `curve ${kind}`, points: path(list, "value").join(" ") })
      );
      for (const point of list) {
        const at = x(point.x);
        plot.append(
          mark(
            `${line.name}, at ${across.format(point.x)}`,
            point,
            up.format,
            kind,
            list.length > 1 ? "" : whisker(at, y(point.lo), at, y(point.hi)),
            marker(line.series, at, y(point.value), size)
          )
        );
      }
    }
    return plot;
  }

  /* Dots are estimates with a `name`, a `series`, a `size` and an `x`. */
  function cloudChart(dots, across, up, width = HALF, height = 320) {
    const { plot, x, y } = plane(
      dots.map((dot) => dot.x),
      dots.map((dot) => dot.value),
      across,
      up,
      width,
      height
    );
    for (const dot of dots) {
      plot.append(
        mark(
          dot.name,
          dot,
          up.format,
          `series-${dot.series % 8}`,
          marker(dot.series, x(dot.x), y(dot.value), dot.size)
        )
      );
    }
    return plot;
  }

  /* The first place around a point where its label is clear of the others, or nothing. */
  function findRoom(taken, x, y, width, right) {
    for (const rise of [-9, 11, -22, 24, -35, 37]) {
      for (const left of [x + 7, x - 7 - width]) {
        const box = { left, y: y + rise, width };
        const overlaps = (other) =>
          Math.abs(other.y - box.y) < 12 &&
          left < other.left + other.width &&
          other.left < left + width;
        if (left > 60 && left + width < right && box.y > 6 && !taken.some(overlaps)) return box;
      }
    }
    return null;
  }

  /* Points are {label, x, y}, where both are estimates, and may be `isFaint`. */
  function scatterChart(list, across, up, width = HALF, height = 380) {
    const ends = (key) => list.flatMap((point) => [point[key].lo, point[key].hi]);
    const { plot, x, y } = plane(ends("x"), ends("y"), across, up, width, height);
    const taken = list.map((point) => ({
      left: x(point.x.value) - 5,
      y: y(point.y.value),
      width: 10,
    }));
    for (const point of list) {
      const [cx, cy] = [x(point.x.value), y(point.y.value)];
      const note = `${across.title}: ${spanOf(point.x, across.format)}`;
      const kind = `series-0 thin${point.isFaint ? " faint" : ""}`;
      plot.append(
        mark(
          point.label,
          { ...point.y, note },
          up.format,
          kind,
          whisker(x(point.x.lo), cy, x(point.x.hi), cy),
          whisker(cx, y(point.y.lo), cx, y(point.y.hi)),
          marker(0, cx, cy)
        )
      );
      const box = findRoom(taken, cx, cy, roomFor([point.label], 140), width);
      if (box) {
        const isLeft = box.left < cx;
        const place = {
          class: isLeft ? "level end" : "level",
          x: cx + (isLeft ? -7 : 7),
          y: box.y,
        };
        taken.push(box);
        plot.append(caption(point.label, box.width, place));
      }
    }
    return plot;
  }

  Object.assign(spar.charts, { lineChart, cloudChart, scatterChart });
}
