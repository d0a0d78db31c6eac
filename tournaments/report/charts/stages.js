/* A row for each stage and agent. A stage is an entry of the pool, or else what the game's "stage"
 * and "tier" parameters choose. */
"use strict";
{
  const { groupBy, distinct, where, estimate, isNumber, figure, percent, spanOf } = spar.charts;
  const { WIDE, heatChart, make, section, figureOf, tableOf, sampleWords, varying } = spar.charts;

  function scoreAsMetric(row) {
    return {
      ...row,
      metric: "score",
      mean: row.score,
      mean_lo: row.score_lo,
      mean_hi: row.score_hi,
    };
  }

  function stageRows(run, variant) {
    const scores = run.of("pool", variant).filter((row) => row.agent);
    if (scores.length || !run.roles.stage) {
      const rows = [...scores.map(scoreAsMetric), ...run.of("stages", variant)];
      return rows.map((row) => ({ ...row, stage: row.pool }));
    }
    const differs = ["stage", "tier"].some((role) => run.roles[role] in variant.params);
    return (differs ? run.variants : [variant]).flatMap((each) => {
      const rows = [...run.of("standings", each).map(scoreAsMetric), ...run.of("metrics", each)];
      return rows.map((row) => ({ ...row, stage: differs ? each.name : `${each.stage}` }));
    });
  }

  function stageScoresFigure(rows, isContest) {
    const cells = rows.map((row) => ({
      ...estimate(row, "mean"),
      row: row.stage,
      column: row.agent,
    }));
    const down = { title: "Stage", labels: distinct(rows, "stage") };
    const across = { title: "Agent", labels: distinct(rows, "agent") };
    const scale = {
      title: "Score",
      format: percent,
      centre: isContest ? 0.5 : undefined,
      ends: [0, 1],
    };
    const reading =
      "A row that differs from the others is a stage that is harder, or suits other play.";
    return (
      down.labels.length > 1 &&
      figureOf("Score on each stage", reading, heatChart(cells, down, across, scale, WIDE), true)
    );
  }

  function stageCell(row) {
    const format = row.metric === "score" ? percent : figure;
    const mean =
      row.metric === "score" || Math.abs(row.mean) >= 100 ? row.mean : +row.mean.toPrecision(3);
    const best = isNumber(row.most) && make("span.note", ` (${figure(row.most)})`);
    const title = `Mean ${spanOf(estimate(row, "mean"), format)}`;
    return Object.assign(make("span", format(mean), best), { title });
  }

  function stagesSection(run, variant) {
    const rows = stageRows(run, variant).filter((row) => isNumber(row.mean));
    if (!rows.length) return null;
    const lines = [...groupBy(rows, (row) => JSON.stringify([row.stage, row.agent])).values()];
    const measured = rows.filter((row) => row.metric !== "score" && row.metric !== "ticks");
    const metrics =
      lines.length > 1 ? varying(measured, ["mean", "most"]) : distinct(measured, "metric");
    const column = (metric) => [
      metric,
      (line) => where(line, "metric", metric).map(stageCell),
      "number",
    ];
    const table = tableOf(
      lines,
      [
        ["Stage", (line) => line[0].stage, "pinned"],
        ["Agent", (line) => line[0].agent],
        ...["score", ...metrics, ...distinct(where(rows, "metric", "ticks"), "metric")].map(column),
      ],
      30
    );
    const reading =
      "Each metric's mean, and in brackets the highest seen. Point at one for its 95% interval.";
    return section(
      "Stages",
      stageScoresFigure(where(rows, "metric", "score"), variant.is_contest),
      figureOf("Stage by stage", reading + sampleWords(run), table, true)
    );
  }

  Object.assign(spar.charts, { stagesSection });
}
