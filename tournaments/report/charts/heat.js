/* Heat maps. Colour is one of two hues over the page's own ground, so it suits either theme. */
"use strict";
{
  const { isNumber, shape, canvas, roomFor, caption, mark, HALF } = spar.charts;

  const STRONGEST = 0.72;

  /* From a value to -1..1 about `centre`, or to 0..1 if the scale has none. */
  function shading(cells, scale) {
    const values = scale.ends || [...cells.map((cell) => cell.value), ...(scale.include || [])];
    let low = values.reduce((a, b) => Math.min(a, b), Infinity);
    let high = values.reduce((a, b) => Math.max(a, b), -Infinity);
    const origin = isNumber(scale.centre) ? scale.centre : low;
    const reach = Math.max(high - origin, origin - low);
    if (isNumber(scale.centre)) [low, high] = [origin - reach, origin + reach];
    return Object.assign((value) => (reach ? (value - origin) / reach : 0), { low, high });
  }

  function tile(x, y, width, height, shade) {
    const opacity = STRONGEST * Math.min(1, Math.abs(shade));
    const kind = shade < 0 ? "tile below" : "tile above";
    return shape("rect", { class: kind, x, y, width, height, "fill-opacity": opacity });
  }

  function drawKey(plot, shade, scale, left, y) {
    const [steps, step] = [15, 12];
    plot.append(
      shape("text", { class: "tick end level", x: left - 6, y }, scale.format(shade.low))
    );
    for (let i = 0; i < steps; i++) {
      const value = shade.low + ((shade.high - shade.low) * i) / (steps - 1);
      plot.append(tile(left + i * step, y - 6, step, 12, shade(value)));
    }
    const after = { class: "tick level", x: left + steps * step + 6, y };
    plot.append(shape("text", after, scale.format(shade.high)));
    const under = { class: "axis-title middle", x: left + (steps * step) / 2, y: y + 22 };
    plot.append(caption(scale.title, 290, under));
  }

  /* Returns what writes in a cell: as much of its figure and interval as all have room for. */
  function cellWriter(cells, scale, width, height) {
    const brief = scale.brief || scale.format;
    const flagged = (cell, words) => words + (cell.flag ? " \u26a0" : "");
    const full = (cell) => flagged(cell, scale.format(cell.value));
    const short = (cell) => flagged(cell, brief(cell.value));
    const span = ({ lo, hi }) =>
      lo < hi ? `${brief(lo, Math.floor)} to ${brief(hi, Math.ceil)}` : "";
    const fits = (words, letter) => cells.every((cell) => words(cell).length * letter < width - 2);
    const words = [fits(full, 7.2) && full, fits(short, 6) && short].find(Boolean);
    const hasSpan = words === full && height >= 34 && fits(span, 5.2);
    return (cell, x, y) => {
      const isUnsure = cell.lo < cell.hi && cell.lo <= scale.centre && scale.centre <= cell.hi;
      const kind = `middle level ${isUnsure ? "unsure" : "sure"}${words === full ? "" : " small"}`;
      if (!words)
        return isUnsure ? [shape("circle", { class: "speck", cx: x, cy: y, r: 1.2 })] : [];
      if (!hasSpan || !span(cell)) return [shape("text", { class: kind, x, y }, words(cell))];
      return [
        shape("text", { class: kind, x, y: y - 7 }, words(cell)),
        shape("text", { class: "middle level small", x, y: y + 9 }, span(cell)),
      ];
    };
  }

  function drawColumnLabels(plot, labels, { left, top, step, slant }) {
    const every = Math.ceil(15 / step);
    labels.forEach((label, i) => {
      const x = left + step * (i + 0.5);
      const place = slant
        ? { transform: `translate(${x} ${top - 6}) rotate(-50)` }
        : { class: "middle", x, y: top - 7 };
      if (i % every === 0) plot.append(caption(label, slant || step, place));
    });
  }

  /* `down` and `across` are {title, labels}. Cells are estimates with a `row` and a `column` label.
   * `scale` is {title, format}, and may have a `centre`, `ends` or values to `include`, and a
   * `brief` format, which is told how to round. */
  function heatChart(cells, down, across, scale, most = HALF) {
    cells = cells.filter((cell) => isNumber(cell.value));
    const left = 32 + roomFor(down.labels, most * 0.28);
    const widest = roomFor(across.labels, 170);
    const stepWith = (spare) => Math.min(112, (most - left - spare) / across.labels.length);
    const slant = widest > stepWith(4) - 4 ? widest : 0;
    const step = stepWith(4 + slant * 0.45);
    const roomyHeight = step > 48 ? 38 : 28;
    const height = down.labels.length > 14 ? 19 : roomyHeight;
    const top = 40 + slant * 0.78;
    const [right, bottom] = [left + step * across.labels.length, top + height * down.labels.length];
    const keyLeft = Math.max(64, (left + right) / 2 - 90);
    const width = Math.max(right + 4 + slant * 0.45, keyLeft + 250);
    const plot = canvas(width, bottom + 54, `${scale.title}, by ${down.title} and ${across.title}`);
    const transform = `translate(12 ${(top + bottom) / 2}) rotate(-90)`;
    plot.append(
      shape("text", { class: "axis-title middle", x: (left + right) / 2, y: 13 }, across.title),
      caption(down.title, bottom - top + 80, { class: "axis-title middle", transform })
    );
    drawColumnLabels(plot, across.labels, { left, top, step, slant });
    down.labels.forEach((label, i) => {
      const place = { class: "end level", x: left - 7, y: top + height * (i + 0.5) };
      plot.append(caption(label, left - 32, place));
    });
    const placesOf = (labels) => new Map(labels.map((label, i) => [label, i]));
    const [rows, columns] = [placesOf(down.labels), placesOf(across.labels)];
    const shade = shading(cells, scale);
    const write = cellWriter(cells, scale, step, height);
    for (const cell of cells) {
      const [x, y] = [left + step * columns.get(cell.column), top + height * rows.get(cell.row)];
      plot.append(
        mark(
          `${cell.row}, ${cell.column}`,
          cell,
          scale.format,
          "cell",
          tile(x + 0.5, y + 0.5, Math.max(1, step - 1), height - 1, shade(cell.value)),
          ...write(cell, x + step / 2, y + height / 2)
        )
      );
    }
    drawKey(plot, shade, scale, keyLeft, bottom + 22);
    return plot;
  }

  Object.assign(spar.charts, { heatChart });
}
