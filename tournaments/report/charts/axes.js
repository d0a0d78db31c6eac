/* What the charts share: scales, axes, labels and marks. Sizes are in pixels. */
"use strict";
{
  const { isNumber, percent, spanOf } = spar.charts;

  const WIDE = 1100;
  const HALF = 524;
  const THIRD = 350;
  const LETTER = 6.9;

  const SHARE = { format: percent, include: [0, 1], ticks: [0, 0.25, 0.5, 0.75, 1] };
  const SCORE = { ...SHARE, title: "Score (a win is 100%, a draw 50%)" };
  const SCORE_MAP = {
    title: "The row's score",
    format: percent,
    brief: (share, round = Math.round) => `${round(+(100 * share).toFixed(6))}`,
    centre: 0.5,
    ends: [0, 1],
  };

  function shape(tag, attributes, ...children) {
    const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [key, value] of Object.entries(attributes)) {
      node.setAttribute(key, typeof value === "number" ? +value.toFixed(2) : value);
    }
    node.append(...children);
    return node;
  }

  function canvas(width, height, label) {
    const viewBox = `0 0 ${Math.ceil(width)} ${Math.ceil(height)}`;
    return shape("svg", { class: "plot", viewBox, width, role: "img", "aria-label": label });
  }

  function roundTicks(low, high, most) {
    const rough = (high - low) / most;
    const unit = 10 ** Math.floor(Math.log10(rough));
    const step = unit * [1, 2, 5, 10].find((times) => times * unit >= rough * 0.999);
    const first = Math.ceil(low / step - 1e-9);
    const count = Math.floor(high / step + 1e-9) - first + 1;
    if (count < 2) return roundTicks(low, high, 1.5 * most);
    return Array.from({ length: count }, (_, i) => +((first + i) * step).toPrecision(12));
  }

  function extent(values, axis) {
    const all = [...values, axis.reference, ...(axis.include || [])].filter(isNumber);
    const low = all.reduce((a, b) => Math.min(a, b), all.length ? Infinity : 0);
    const high = all.reduce((a, b) => Math.max(a, b), all.length ? -Infinity : 1);
    const room = axis.log ? 0 : (high - low) * 0.04;
    if (high - low > 1e-9 * Math.abs(high)) return [low - room, high + room];
    const half = Math.abs(high) / 10 || 1;
    return [low - half, high + half];
  }

  /* An axis is {title, format}, and may have a `reference` value to rule, values to `include`, its
   * own `ticks`, a `zone` to shade, and `log`. */
  function scaleOf(values, axis, from, to) {
    const [low, high] = extent(values, axis);
    const warp = axis.log ? Math.log : (value) => value;
    const scale = (value) =>
      from + ((warp(value) - warp(low)) / (warp(high) - warp(low))) * (to - from);
    const across = to > from;
    const longest = Math.max(...[low, high].map((end) => axis.format(+end.toPrecision(2)).length));
    const gap = across ? Math.max(50, LETTER * longest + 16) : 34;
    const ticks = axis.ticks || roundTicks(low, high, Math.max(3, Math.abs(to - from) / gap));
    let last = -Infinity;
    scale.ticks = ticks.filter((tick) => {
      if (axis.ticks && Math.abs(scale(tick) - last) < gap * 0.7) return false;
      last = scale(tick);
      return true;
    });
    return Object.assign(scale, { from, to, axis });
  }

  function axisAcross(plot, x, top, bottom, { repeats } = {}) {
    if (x.axis.zone) {
      const [from, to] = x.axis.zone.map(x);
      plot.append(
        shape("rect", { class: "zone", x: from, y: top, width: to - from, height: bottom - top })
      );
    }
    for (const tick of x.ticks) {
      const at = x(tick);
      const label = (y) =>
        shape("text", { class: "tick middle", x: at, y, "data-x": `${tick}` }, x.axis.format(tick));
      plot.append(shape("line", { class: "grid", x1: at, x2: at, y1: top, y2: bottom }));
      plot.append(label(bottom + 15), repeats ? label(top - 6) : "");
    }
    if (isNumber(x.axis.reference)) {
      const at = x(x.axis.reference);
      plot.append(shape("line", { class: "reference", x1: at, x2: at, y1: top, y2: bottom }));
    }
    const width = plot.viewBox.baseVal.width;
    const half = Math.min(width, LETTER * x.axis.title.length) / 2;
    const middle = Math.max(half, Math.min(width - half, (x.from + x.to) / 2));
    const place = { class: "axis-title middle", x: middle, y: bottom + 34 };
    plot.append(caption(x.axis.title, width - 30, place));
  }

  function axisUp(plot, y, left, right) {
    if (y.axis.zone) {
      const [from, to] = y.axis.zone.map(y);
      plot.append(
        shape("rect", { class: "zone", x: left, y: to, width: right - left, height: from - to })
      );
    }
    for (const tick of y.ticks) {
      const at = y(tick);
      const place = { class: "tick end level", x: left - 7, y: at, "data-y": `${tick}` };
      plot.append(shape("line", { class: "grid", x1: left, x2: right, y1: at, y2: at }));
      plot.append(shape("text", place, y.axis.format(tick)));
    }
    if (isNumber(y.axis.reference)) {
      const at = y(y.axis.reference);
      plot.append(shape("line", { class: "reference", x1: left, x2: right, y1: at, y2: at }));
    }
    const transform = `translate(12 ${(y.from + y.to) / 2}) rotate(-90)`;
    plot.append(
      caption(y.axis.title, y.from - y.to + 30, { class: "axis-title middle", transform })
    );
  }

  /* The width that these labels need, up to `most`. */
  function roomFor(labels, most) {
    const longest = labels.reduce((length, label) => Math.max(length, label.length), 0);
    return Math.min(most, Math.ceil(LETTER * longest) + 1);
  }

  /* Names in a family differ at their ends, so one that is too long loses its middle. */
  function caption(label, room, attributes) {
    const letters = [...label];
    const fits = Math.max(5, Math.floor(room / LETTER));
    if (letters.length <= fits) return shape("text", attributes, label);
    const head = Math.floor((fits - 1) * 0.4);
    const short = [...letters.slice(0, head), "\u2026", ...letters.slice(head + 1 - fits)].join("");
    return shape("text", attributes, short, shape("title", {}, label));
  }

  /* The group that draws one estimate, and tells of it under the pointer. */
  function mark(name, point, format, kind, ...children) {
    const words = `${name}: ${spanOf(point, format)}${point.note ? ". " + point.note : ""}`;
    const attributes = { class: `mark ${kind}`, "data-name": name, "data-value": `${point.value}` };
    return shape("g", attributes, shape("title", {}, words), ...children);
  }

  /* Series differ in shape as well as in colour. */
  function marker(series, x, y, size = 1) {
    const outlines = [
      "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
      "M-3.5-3.5h7v7h-7z",
      "M0-4.5l4.5 8h-9z",
      "M0-5l5 5-5 5-5-5z",
      "M0 4.5l4.5-8h-9z",
    ];
    const transform = `translate(${x.toFixed(2)} ${y.toFixed(2)}) scale(${size})`;
    return shape("path", { class: "dot", d: outlines[series % outlines.length], transform });
  }

  function whisker(x1, y1, x2, y2) {
    return shape("line", { class: "whisker", x1, y1, x2, y2 });
  }

  Object.assign(spar.charts, {
    shape,
    canvas,
    scaleOf,
    axisAcross,
    axisUp,
    roomFor,
    caption,
    mark,
    marker,
    whisker,
    HALF,
    WIDE,
    THIRD,
    SHARE,
    SCORE,
    SCORE_MAP,
  });
}
