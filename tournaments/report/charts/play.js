/* How one variant's matches went: endings, options, metrics and their course. */
"use strict";
{
  const { listOf, groupBy, distinct, where, estimate, plural, figure, HALF, WIDE, THIRD } =
    spar.charts;
  const { barChart, boxChart, lineChart, heatChart, section, figureOf } = spar.charts;
  const { picked, withLegend, foldedCharts, notice, SHARE } = spar.charts;

  const TENTHS = {
    title: "Share of the match played",
    format: (tenth) => `${10 * tenth}%`,
    ticks: [0, 2, 4, 6, 8, 10],
    include: [0, 10],
  };

  function sampleWords({ sample, summary }) {
    const which = summary.imported ? "a sample of" : "the first";
    return sample.seeds < summary.seeds ? ` From ${which} ${plural(sample.seeds, "seed")}.` : "";
  }

  /* The metrics that have more than one value to show. */
  function varying(rows, keys) {
    const moves = ([, own]) => own.some((row) => keys.some((key) => row[key] !== own[0][keys[0]]));
    return [...groupBy(rows, (row) => row.metric)].filter(moves).map(([metric]) => metric);
  }

  function inOrder(run, variant, rows) {
    const present = new Set(distinct(rows, "agent"));
    return distinct(run.of("standings", variant), "agent").filter((agent) => present.has(agent));
  }

  function endingsFigure(run, ends) {
    const rows = ends.map((row) => ({ label: row.end, bars: [estimate(row, "share")] }));
    return figureOf(
      "How matches ended",
      "The share of each ending, with its 95% interval." + sampleWords(run),
      barChart(rows, { ...SHARE, title: "Share of matches", reference: undefined })
    );
  }

  function usesFigure(run, variant, uses) {
    const cells = uses.map((row) => ({
      ...estimate(row, "mean"),
      row: row.tag,
      column: row.agent,
    }));
    const agents = inOrder(run, variant, uses);
    const isWide = agents.length > 5;
    return figureOf(
      "What the agents chose",
      "How often each used each option, in the matches that offered it. A faint row is an option " +
        "that nobody wants; spar audit measures what it is worth." +
        sampleWords(run),
      heatChart(
        cells,
        { title: "Option", labels: distinct(uses, "tag") },
        { title: "Agent", labels: agents },
        {
          title: "Uses a match",
          include: [0],
          format: (mean) => figure(+mean.toFixed(2)),
          brief: (mean, round = Math.round) =>
            figure(mean < 10 ? round(10 * mean) / 10 : round(mean)),
        },
        isWide ? WIDE : HALF
      ),
      isWide
    );
  }

  function spreadsFigure(run, variant, metrics) {
    const order = inOrder(run, variant, metrics);
    const chart = (metric, width) => {
      const rows = order.flatMap((agent) =>
        where(where(metrics, "metric", metric), "agent", agent)
      );
      const box = (row) => ({
        label: row.agent,
        series: order.length > 8 ? 0 : run.seriesOf(row.agent),
        ...estimate(row, "mean"),
        spread: [row.least, row.q1, row.median, row.q3, row.most],
      });
      return boxChart(rows.map(box), { title: metric, format: figure }, width);
    };
    const names = varying(metrics, ["least", "most"]);
    const fixed = where(metrics, "agent", order[0]).filter((row) => !names.includes(row.metric));
    const footnote =
      fixed.length > 0 &&
      notice(
        `Always the same: ${listOf(
          fixed.map((row) => `${row.metric} at ${figure(row.most)}`),
          30
        )}.`
      );
    return figureOf(
      "Metrics",
      "A box holds the middle half of the matches, with a bar at the median, and its thin " +
        "line runs from least to most. The dot is the mean, with its 95% interval." +
        sampleWords(run) +
        (run.sample.ranked_seeds < run.sample.seeds
          ? ` Boxes are from the first ${plural(run.sample.ranked_seeds, "seed")}.`
          : ""),
      [
        names.length > 0 &&
          (order.length > 8 || names.length < 2
            ? picked("Show", names, (metric) => chart(metric, WIDE))
            : foldedCharts("metrics", names, (grid) => grid((metric) => chart(metric, THIRD)))),
        footnote,
      ],
      true
    );
  }

  function playSection(run, variant) {
    const [ends, uses, metrics] = ["ends", "uses", "metrics"].map((table) =>
      run.of(table, variant)
    );
    return section(
      "Play",
      uses.length > 0 && usesFigure(run, variant, uses),
      ends.filter((row) => row.share > 0).length > 1 && endingsFigure(run, ends),
      metrics.length > 0 && spreadsFigure(run, variant, metrics)
    );
  }

  function snowballFigure(rows) {
    const list = rows.map((row) => ({ x: row.tenth, ...estimate(row, "leader_wins") }));
    return (
      list.length > 0 &&
      figureOf(
        "Does the leader win?",
        "A curve that nears 100% early is a game that snowballs. The band is a 95% interval.",
        lineChart([{ name: "the leader", series: 0, points: list }], TENTHS, {
          ...SHARE,
          title: "Chance that the leader wins",
        })
      )
    );
  }

  function courseSection(run, variant) {
    const course = run.of("course", variant);
    const agents = inOrder(run, variant, course);
    const byMetric = groupBy(course, (row) => row.metric);
    const chart = (metric, names, seriesOf, width, height) => {
      const line = (name) => ({
        name,
        series: seriesOf(name),
        points: where(byMetric.get(metric), "agent", name).map((row) => ({
          x: row.tenth,
          ...estimate(row, "mean"),
        })),
      });
      return lineChart(names.map(line), TENTHS, { title: metric, format: figure }, width, height);
    };
    const lead = run.roles.lead || "evaluation";
    const others = varying(course, ["mean"]).filter((metric) => metric !== lead);
    const seeds = plural(run.trends.seeds, "seed");
    const source = ` Bands are 95% intervals, from the ${seeds} in timeline.csv.`;
    const isThin = course.length > 0 && run.trends.seeds < Math.min(10, run.summary.seeds);
    return section(
      "Over time",
      isThin &&
        notice(
          'So few seeds give a rough picture. For more, set "timeline" in the tournament file.'
        ),
      byMetric.has(lead) &&
        figureOf(
          "The lead",
          `Each agent's mean ${lead} as a match goes on.${source}`,
          withLegend(agents, run.seriesOf, (names, seriesOf) =>
            chart(lead, names, seriesOf, HALF, 270)
          )
        ),
      snowballFigure(run.of("snowball", variant)),
      others.length > 0 &&
        figureOf(
          "The economy",
          "Each metric's mean as a match goes on. Lines that part show when the strategies " +
            `do.${source}`,
          foldedCharts("economy", others, (grid) =>
            withLegend(agents, run.seriesOf, (names, seriesOf) =>
              grid((metric) => chart(metric, names, seriesOf, THIRD, 200))
            )
          ),
          true
        )
    );
  }

  Object.assign(spar.charts, { sampleWords, varying, playSection, courseSection, snowballFigure });
}
