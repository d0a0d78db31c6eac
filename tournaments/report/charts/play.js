/* How one variant's matches went: stages, endings, options, metrics and their course. */
/* global make, section, figureOf, tableOf, picked, withLegend, notice, listOf, groupBy, distinct, where, estimate,
   isNumber, figure, percent, plural, spanOf, barChart, boxChart, heatChart, lineChart, SHARE,
   THIRD, HALF, WIDE */
/* exported stagesSection, playSection, courseSection, snowballFigure */
"use strict";

const TENTHS = {
  title: "Share of the match played",
  format: (tenth) => `${10 * tenth}%`,
  ticks: [0, 2, 4, 6, 8, 10],
  include: [0, 10],
};

function sampleWords({ sample, summary }) {
  return sample.seeds < summary.seeds ? ` From the first ${plural(sample.seeds, "seed")}.` : "";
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

/* A stage is an entry of the pool, or else a variant of a game that has stages. */
function stageRows(run, variant) {
  const asMetric = (row) => ({
    ...row,
    metric: "score",
    mean: row.score,
    mean_lo: row.score_lo,
    mean_hi: row.score_hi,
  });
  const scores = run
    .of("pool", variant)
    .filter((row) => row.agent)
    .map(asMetric);
  const pooled = [...scores, ...run.of("stages", variant)].map((row) => ({
    ...row,
    stage: row.pool,
  }));
  const isStaged = ["stage", "tier"].some((role) => run.roles[role] in variant.params);
  if (pooled.length || !run.roles.stage) return pooled;
  return (isStaged ? run.variants : [variant]).flatMap((each) =>
    [...run.of("standings", each).map(asMetric), ...run.of("metrics", each)].map((row) => ({
      ...row,
      stage: isStaged ? each.name : each.stage,
    }))
  );
}

function stagesSection(run, variant) {
  const rows = stageRows(run, variant);
  const lines = [...groupBy(rows, (row) => JSON.stringify([row.stage, row.agent])).values()];
  const cell = (metric) => (line) =>
    where(line, "metric", metric).map((row) => {
      const format = metric === "score" ? percent : figure;
      const best =
        metric !== "score" && isNumber(row.most) && make("span.note", ` (${figure(row.most)})`);
      const title = `Mean ${spanOf(estimate(row, "mean"), format)}`;
      return Object.assign(make("span", format(row.mean), best), { title });
    });
  const scores = where(rows, "metric", "score").map((row) => ({
    ...estimate(row, "mean"),
    row: row.stage,
    column: row.agent,
  }));
  const isContest = variant.is_contest;
  const scale = {
    title: "Score",
    format: percent,
    centre: isContest ? 0.5 : undefined,
    ends: [0, 1],
  };
  return (
    rows.length > 0 &&
    section(
      "Stages",
      figureOf(
        "Score on each stage",
        "A row that differs from its neighbours is a stage that is harder, or suits other play.",
        heatChart(
          scores,
          { title: "Stage", labels: distinct(scores, "row") },
          { title: "Agent", labels: distinct(scores, "column") },
          scale,
          WIDE
        ),
        true
      ),
      figureOf(
        "Stage by stage",
        "Each metric's mean, and in brackets the highest seen. Point at one for its 95% interval." +
          sampleWords(run),
        tableOf(
          lines,
          [
            ["Stage", (line) => line[0].stage],
            ["Agent", (line) => line[0].agent],
            ...distinct(rows, "metric").map((metric) => [metric, cell(metric), "number"]),
          ],
          30
        ),
        true
      )
    )
  );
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
  const cells = uses.map((row) => ({ ...estimate(row, "mean"), row: row.tag, column: row.agent }));
  const agents = inOrder(run, variant, uses);
  const isWide = agents.length > 5;
  return figureOf(
    "What the agents chose",
    "How often each used each option. A pale row is an option that nobody wants; spar audit measures what it is worth." +
      sampleWords(run),
    heatChart(
      cells,
      { title: "Option", labels: distinct(uses, "tag") },
      { title: "Agent", labels: agents },
      {
        title: "Uses a match",
        format: (uses) => figure(+uses.toFixed(2)),
        brief: (uses) => figure(+uses.toFixed(uses < 10 ? 1 : 0)),
      },
      isWide ? WIDE : HALF
    ),
    isWide
  );
}

function spreadsFigure(run, variant, metrics) {
  const order = inOrder(run, variant, metrics);
  const chart = (metric, width) => {
    const rows = order.flatMap((agent) => where(where(metrics, "metric", metric), "agent", agent));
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
    "A box holds the middle half of the matches, with a bar at the median, and its thin line runs from least to most. The dot is the mean, with its 95% interval." +
      sampleWords(run) +
      (run.sample.ranked_seeds < run.sample.seeds
        ? ` Boxes are from the first ${plural(run.sample.ranked_seeds, "seed")}.`
        : ""),
    [
      names.length > 0 &&
        (order.length > 8 || names.length < 2
          ? picked("Show", names, (metric) => chart(metric, WIDE))
          : make(
              "div.multiples",
              names.map((metric) => chart(metric, THIRD))
            )),
      footnote,
    ],
    true
  );
}

function playSection(run, variant) {
  const [ends, uses, metrics] = ["ends", "uses", "metrics"].map((table) => run.of(table, variant));
  return section(
    "Play",
    uses.length > 0 && usesFigure(run, variant, uses),
    ends.length > 1 && endingsFigure(run, ends),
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
  const chart = (metric, names, width, height) => {
    const line = (name) => ({
      name,
      series: run.seriesOf(name),
      points: where(byMetric.get(metric), "agent", name).map((row) => ({
        x: row.tenth,
        ...estimate(row, "mean"),
      })),
    });
    return lineChart(names.map(line), TENTHS, { title: metric, format: figure }, width, height);
  };
  const lead = run.roles.lead || "evaluation";
  const others = varying(course, ["mean"]).filter((metric) => metric !== lead);
  const source = ` Bands are 95% intervals, from the ${plural(run.trends.matches, "match", "matches")} in timeline.csv.`;
  return section(
    "Over time",
    byMetric.has(lead) &&
      figureOf(
        "The lead",
        `Each agent's mean ${lead} as a match goes on.${source}`,
        withLegend(agents, run.seriesOf, (names) => chart(lead, names, HALF, 270))
      ),
    snowballFigure(run.of("snowball", variant)),
    others.length > 0 &&
      figureOf(
        "The economy",
        `Each metric's mean as a match goes on. Lines that part show when the strategies do.${source}`,
        withLegend(agents, run.seriesOf, (names) =>
          make(
            "div.multiples",
            others.map((metric) => chart(metric, names, THIRD, 200))
          )
        ),
        true
      )
  );
}
