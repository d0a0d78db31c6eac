/* Charts with a labelled row for each thing: intervals, bars and box plots. */
"use strict";
{
  const { isNumber, figure, spanOf, shape, canvas, scaleOf, axisAcross, roomFor } = spar.charts;
  const { caption, mark, marker, whisker, HALF } = spar.charts;

  /* Draws the labels and the axis, and lets `draw` fill each row. */
  function rowChart(rows, axis, { width = HALF, values, words, draw, step }) {
    step = step || (rows.length > 16 ? 18 : 26);
    const repeats = rows.length > 24;
    const top = repeats ? 22 : 4;
    const bottom = top + step * rows.length;
    const left =
      roomFor(
        rows.map((row) => row.label),
        width * 0.34
      ) + 12;
    const right = width - 16 - (words ? roomFor(rows.map(words), width * 0.32) : 6);
    const x = scaleOf(rows.flatMap(values), axis, left, right);
    const plot = canvas(width, bottom + 42, axis.title);
    rows.forEach((row, i) => {
      if (i % 2)
        plot.append(shape("rect", { class: "stripe", y: top + step * i, width, height: step }));
    });
    axisAcross(plot, x, top, bottom, { repeats });
    rows.forEach((row, i) => {
      const y = top + step * (i + 0.5);
      plot.append(caption(row.label, left - 12, { class: "end level", x: left - 10, y }));
      plot.append(...draw(row, x, y));
      if (words)
        plot.append(shape("text", { class: "tick end level", x: width - 2, y }, words(row)));
    });
    return plot;
  }

  /* Rows are {label, value, lo, hi}, and may have a `note`, `words`, a `series` and `isFaint`. An
   * infinite end is drawn as an arrow at the edge, and the row then has no dot. */
  function intervalChart(rows, axis, width) {
    const draw = (row, x, y) => {
      const [lo, hi] = [row.lo, row.hi].map((value) => Math.min(x.to, Math.max(x.from, x(value))));
      const arrow = (at, back) => shape("path", { class: "dot", d: `M${at} ${y}l${back}-5v10z` });
      let dot = marker(0, x(row.value), y);
      if (row.lo === -Infinity) dot = arrow(lo, 9);
      if (row.hi === Infinity) dot = arrow(hi, -9);
      const kind = `series-${(row.series || 0) % 8}${row.isFaint ? " faint" : ""}`;
      return [mark(row.label, row, axis.format, kind, whisker(lo, y, hi, y), dot)];
    };
    // An open end needs some room for its line.
    const known = [...rows.flatMap((row) => [row.lo, row.hi]), axis.reference].filter(isNumber);
    const room = (Math.max(...known) - Math.min(...known)) / 6;
    const ends = ({ lo, hi }) => [
      lo === -Infinity ? hi - room : lo,
      hi === Infinity ? lo + room : hi,
    ];
    return rowChart(
      rows.filter((row) => isNumber(row.value)),
      axis,
      {
        width,
        values: ends,
        words: (row) => spanOf(row, axis.format),
        draw,
      }
    );
  }

  /* Rows are {label, bars}, and each bar is an estimate with a `name`, a `series` and `isFaint`. */
  function barChart(rows, axis, width) {
    const most = rows.reduce((count, row) => Math.max(count, row.bars.length), 1);
    const thickness = most > 1 ? 10 : 13;
    const draw = (row, x, middle) =>
      row.bars.map((bar, i) => {
        const y = middle + (i - (row.bars.length - 1) / 2) * (thickness + 1);
        const box = {
          class: "bar",
          x: Math.min(x(0), x(bar.value)),
          y: y - thickness / 2,
          width: Math.max(1, Math.abs(x(bar.value) - x(0))),
          height: thickness,
        };
        return mark(
          bar.name || row.label,
          bar,
          axis.format,
          `series-${bar.series || 0} barred${bar.isFaint ? " faint" : ""}`,
          shape("rect", box),
          whisker(x(bar.lo), y, x(bar.hi), y)
        );
      });
    return rowChart(
      rows,
      { reference: 0, ...axis },
      {
        width,
        step: most * (thickness + 1) + 10,
        values: (row) => row.bars.flatMap((bar) => [bar.lo, bar.hi]),
        words: most > 1 ? null : (row) => spanOf(row.bars[0], axis.format),
        draw,
      }
    );
  }

  /* Rows are estimates of a mean, with `spread`: the least, the three quartiles and the most. */
  function boxChart(rows, axis, width) {
    const draw = (row, x, y) => {
      const [least, low, median, high, most] = row.spread.map(x);
      const note = `Least, quartiles and most: ${row.spread.map(figure).join("; ")}`;
      return [
        mark(
          row.label,
          { ...row, note },
          axis.format,
          `series-${row.series % 8} boxed`,
          shape("line", { class: "range", x1: least, x2: most, y1: y, y2: y }),
          shape("rect", { class: "box", x: low, y: y - 6, width: high - low, height: 12 }),
          shape("line", { class: "median", x1: median, x2: median, y1: y - 7, y2: y + 7 }),
          whisker(x(row.lo), y, x(row.hi), y),
          marker(0, x(row.value), y, 0.65)
        ),
      ];
    };
    const values = (row) => [...row.spread, row.lo, row.hi];
    return rowChart(rows, axis, { width, values, draw, step: 19 });
  }

  Object.assign(spar.charts, { intervalChart, barChart, boxChart });
}
