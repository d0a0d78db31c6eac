/* A run's tables, and the measures in them that can be charted against a variant. */
"use strict";
{
  const { unpack, groupBy, distinct, where, estimate, figure, signed, percent } = spar.charts;
  const { SCORE } = spar.charts;

  /* Adds `all[table]`, `of(table, variant)`, `agents` and `seriesOf(agent)` to the page's data. */
  function readRun(data) {
    const packed = {
      ...data.tables,
      ...data.sample.tables,
      ...data.trends.tables,
      claims: data.claims,
    };
    const all = {};
    const byVariant = {};
    for (const [name, table] of Object.entries(packed)) {
      all[name] = unpack(table);
      byVariant[name] = groupBy(all[name], (row) => row.variant);
    }
    const agents = distinct(all.standings, "agent");
    return {
      ...data,
      all,
      agents,
      of: (table, variant) => byVariant[table].get(variant.name) || [],
      isCut: (table) => packed[table].cut,
      seriesOf: (agent) => Math.max(0, agents.indexOf(agent)),
    };
  }

  /* Each is {name, axis, names, read}: `read(variant)` gives estimates, each with a name. */
  function measuresOf(run) {
    const isContest = run.variants.every((variant) => variant.is_contest);
    const measure = (name, axis, table, key, keep = () => true, who = (row) => row.agent) => ({
      name,
      axis,
      noun: table === "seats" ? "Seat" : "Agent",
      names: table === "seats" ? [...new Set(run.all.seats.map(who))] : run.agents,
      read: (variant) =>
        run
          .of(table, variant)
          .filter(keep)
          .map((row) => ({ name: who(row), ...estimate(row, key) })),
    });
    const means = (table, key, title) =>
      distinct(run.all[table], key).map((name) =>
        measure(
          title(name),
          { title: title(name), format: figure },
          table,
          "mean",
          (row) => row[key] === name
        )
      );
    const score = {
      title: isContest ? SCORE.title : "Score",
      format: percent,
      reference: isContest ? 0.5 : undefined,
      include: isContest ? [0.48, 0.52] : [],
    };
    const seats = measure(
      "score of each seat",
      { ...score, reference: 1 / run.variants[0].seats, include: [] },
      "seats",
      "score",
      undefined,
      (row) => `seat ${row.seat}`
    );
    // A claim of several parts gives the figure of whichever decides it, and that makes no curve.
    const claims = [...groupBy(run.all.claims, (row) => row.claim)]
      .filter(
        ([, rows]) =>
          rows.length > 1 &&
          distinct(rows, "part").length === 1 &&
          distinct(rows, "value").length > 1
      )
      .map(([name, [{ part }]]) => ({
        ...measure(
          `claim: ${name}`,
          { title: part, format: figure },
          "claims",
          "value",
          (row) => row.claim === name,
          () => name
        ),
        noun: "Claim",
        names: [name],
      }));
    const isRated = where(run.all.standings, "group", 1).length > 0;
    const isSelfPlay = isContest && !isRated;
    return [
      isSelfPlay && seats,
      measure("score", score, "standings", "score"),
      isRated &&
        measure(
          "rating",
          { title: "Rating (Elo)", format: signed, reference: 0 },
          "standings",
          "elo",
          (row) => !row.elo_note
        ),
      isContest && isRated && seats,
      ...claims,
      ...means("metrics", "metric", (name) => `mean ${name}`),
      ...means("uses", "tag", (name) => `uses of ${name} a match`),
    ].filter(Boolean);
  }

  Object.assign(spar.charts, { readRun, measuresOf });
}
