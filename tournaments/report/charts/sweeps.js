/* Variants side by side: curves along one parameter, maps over two, and a plain grid. */
"use strict";
{
  const { groupBy, isNumber, whole, figure, percent, WIDE, lineChart, heatChart } = spar.charts;
  const { section, figureOf, picked, withLegend, notice, SCORE_MAP, measuresOf } = spar.charts;

  function wordsOf(value) {
    return typeof value === "string" ? value : JSON.stringify(value === undefined ? null : value);
  }

  /* The variants in groups that differ only in these parameters. */
  function slicesAlong(variants, paths) {
    const rest = (variant) =>
      Object.entries(variant.params).filter(([path]) => !paths.includes(path));
    const nameOf = (variant) =>
      paths.reduce(
        (name, path) => name.replace(`${path}=${wordsOf(variant.params[path])}`, ""),
        variant.name
      );
    const isSwept = variants.every((variant) => nameOf(variant) !== variant.name);
    const label = (variant) =>
      isSwept
        ? nameOf(variant).trim()
        : rest(variant)
            .map(([path, value]) => `${path}=${wordsOf(value)}`)
            .join(" ");
    return [...groupBy(variants, label)].map(([name, members]) => ({ name, members }));
  }

  /* The parameters along which every variant has a neighbour. */
  function axesOf(variants) {
    const isAxis = (path) =>
      slicesAlong(variants, [path]).every(
        ({ members }) =>
          members.length > 1 &&
          new Set(members.map((v) => wordsOf(v.params[path]))).size === members.length
      );
    const size = (path) => new Set(variants.map((variant) => wordsOf(variant.params[path]))).size;
    return Object.keys(variants[0].params)
      .filter(isAxis)
      .sort((a, b) => size(b) - size(a));
  }

  function valuesOf(members, path) {
    const values = [...new Set(members.map((variant) => variant.params[path]))];
    return values.every(isNumber) ? values.sort((a, b) => a - b) : values;
  }

  function drawCurves(run, measure, path, members) {
    const xs = valuesOf(members, path);
    const log = xs[0] > 0 && xs.length > 3 && xs[xs.length >> 1] < xs[xs.length - 1] / 4;
    const across = { title: log ? `${path} (log scale)` : path, format: figure, log };
    if (log || xs.length <= 12) across.ticks = xs;
    const all = members.flatMap((v) =>
      measure.read(v).map((point) => ({ ...point, x: v.params[path] }))
    );
    const byName = groupBy(all, (point) => point.name);
    const line = (name, series) => ({ name, series, points: byName.get(name) });
    return withLegend(
      measure.names.filter((name) => byName.has(name)),
      (name) => measure.names.indexOf(name),
      (names, seriesOf) =>
        lineChart(
          names.map((name) => line(name, seriesOf(name))),
          across,
          measure.axis,
          WIDE,
          340
        )
    );
  }

  function scaleFor({ axis }) {
    const brief = axis.format === percent ? SCORE_MAP.brief : undefined;
    return { title: axis.title, format: axis.format, centre: axis.reference, brief };
  }

  function drawMap(measure, name, [across, down], members) {
    const side = (path) => ({
      title: path,
      labels: [...new Set(valuesOf(members, path).map(wordsOf))],
    });
    const cells = members.flatMap((variant) =>
      measure
        .read(variant)
        .filter((point) => point.name === name)
        .map((point) => ({
          ...point,
          row: wordsOf(variant.params[down]),
          column: wordsOf(variant.params[across]),
        }))
    );
    if (!cells.length) return notice("There are no figures for this choice.");
    return heatChart(cells, side(down), side(across), scaleFor(measure), WIDE);
  }

  function drawGrid(run, measure) {
    const cells = run.variants.flatMap((variant) =>
      measure.read(variant).map((point) => ({ ...point, row: variant.name, column: point.name }))
    );
    const down = { title: "Variant", labels: [...new Set(cells.map((cell) => cell.row))] };
    return heatChart(
      cells,
      down,
      { title: measure.noun, labels: measure.names },
      scaleFor(measure),
      WIDE
    );
  }

  function sweepSection(run) {
    if (run.variants.length < 2 || !run.summary.seeds) return null;
    const axes = axesOf(run.variants);
    const numeric = axes.filter((path) =>
      run.variants.every((variant) => isNumber(variant.params[path]))
    );
    const planes = axes.flatMap((path, i) => axes.slice(i + 1).map((other) => [path, other]));
    const byMeasure = (draw) => picked("Show", measuresOf(run), draw, (measure) => measure.name);
    const bySlice = (paths, draw) =>
      picked(
        "with",
        slicesAlong(run.variants, paths),
        (slice) => draw(slice.members),
        (slice) => slice.name
      );
    const isCut =
      run.variants.length < run.variant_count || ["standings", "metrics", "uses"].some(run.isCut);
    const even = run.variants.every((variant) => variant.is_contest)
      ? " For a score, faint cells are balanced, and italics mark those within noise of even."
      : "";
    return section(
      "Variants",
      numeric.length > 0 &&
        figureOf(
          "Sweep curves",
          "A steep line is a parameter that matters, and lines that cross are a change of " +
            "ranking. Bands are 95% intervals. Click a name to show or hide it.",
          byMeasure((measure) =>
            picked("against", numeric, (path) =>
              bySlice([path], (members) => drawCurves(run, measure, path, members))
            )
          ),
          true
        ),
      planes.length > 0 &&
        figureOf(
          "Two parameters at once",
          "Each cell is a variant, shaded as in the key below." + even,
          byMeasure((measure) =>
            picked("of", measure.names, (name) =>
              picked(
                "over",
                planes,
                (paths) => bySlice(paths, (members) => drawMap(measure, name, paths, members)),
                (paths) => paths.join(" and ")
              )
            )
          ),
          true
        ),
      !numeric.length &&
        !planes.length &&
        figureOf(
          "Variants side by side",
          "Read down a column to see what the variants do to it." + even,
          byMeasure((measure) => drawGrid(run, measure)),
          true
        ),
      isCut &&
        notice(
          "To stay small, this page has some figures for only the first of the " +
            `${whole(run.variant_count)} variants. The CSV files have them all.`
        )
    );
  }

  Object.assign(spar.charts, { sweepSection });
}
