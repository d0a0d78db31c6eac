/* The report of a comparison. */
"use strict";
{
  const { unpack, groupBy, distinct, where, estimate, whole, plural, figure } = spar.charts;
  const { signed, percent, points, spanOf, listOf, HALF, WIDE, intervalChart, make } = spar.charts;
  const { section, card, cards, figureOf, tableOf, picked, check, notice, frame } = spar.charts;
  const { claimsCard, claimsSection, trustCard } = spar.charts;

  const RATES = ["fault_rate", "game_fault_rate", "skip_rate"];

  function causeLines(comparison) {
    const words = (value) =>
      value === undefined || value === null ? "(none)" : JSON.stringify(value);
    const params = groupBy(
      unpack(comparison.params),
      (row) => `${row.name}: ${words(row.before)} to ${words(row.after)}`
    );
    return [
      ...[...params].map(([change, rows]) =>
        rows.length < comparison.variant_count
          ? `${change}, in ${listOf(distinct(rows, "variant"), 3)}`
          : change
      ),
      ...comparison.agents_that_differ.map((name) => `The agent ${name}`),
      ...(comparison.code_differs ? ["The code of the game, or of spar's core"] : []),
      ...(comparison.imported
        ? ["Whatever changed in the engine, which an import does not show"]
        : []),
      ...comparison.unpaired.map(
        ({ kind, name, only_in: run }) =>
          `The ${kind} ${name} is only in ${comparison[run]}, so it is left out`
      ),
    ];
  }

  function pairingCard(comparison) {
    const troubles = [
      ...Object.keys(comparison.doubts),
      ...(comparison.notes || []),
      comparison.dropped > 0 &&
        `${plural(comparison.dropped, "match", "matches")} had a fault, or a rotation with one. ` +
          "Those count only in fault rates and in scores, where a fault is a loss.",
      comparison.seeds < 30 &&
        `Only ${plural(comparison.seeds, "seed")}, so only a large change can show.`,
    ].filter(Boolean);
    return trustCard(
      { hasFaults: comparison.dropped > 0, hasDoubts: troubles.length > 0 },
      troubles.map((words) => check("doubt", words)),
      comparison.paired &&
        check(
          "good",
          `${plural(comparison.matches, "match is", "matches are")} paired by seed and seat.`
        ),
      check("good", "The intervals allow for the number of figures compared.")
    );
  }

  function causesCard(comparison) {
    const items = causeLines(comparison).map((cause) => make("li", cause));
    const rest =
      items.length > 8 &&
      make(
        "details",
        make("summary", `${whole(items.length - 8)} more`),
        make("ul", items.slice(8))
      );
    return card(
      "What differs",
      items.length
        ? make("ul", items.slice(0, 8))
        : make("p", "Nothing that decides these matches."),
      rest
    );
  }

  /* Each change, with the words and formats that suit it. */
  function readChanges(comparison) {
    return unpack(comparison.changes).map((row) => {
      const isRate = RATES.includes(row.column);
      const isShare = isRate || row.column === "score";
      const name = row.column
        .replace(/^uses_/, "uses of ")
        .replace(/^metric_(?!score$|ticks$)/, "");
      return {
        ...row,
        who: comparison.variant_count > 1 ? `${row.agent}, in ${row.variant}` : row.agent,
        what: isRate ? name.replaceAll("_", " ") : name,
        isRate,
        isShare,
        level: isShare ? percent : figure,
        step: isShare ? points : signed,
      };
    });
  }

  function fromTo({ level, before, after }) {
    return `from ${level(before)} to ${level(after)}`;
  }

  function changesCard(changes, count) {
    const changed = where(changes, "verdict", "changed");
    const top = [
      ...where(changed, "isRate", true).slice(0, 2),
      ...where(changed, "what", "score").slice(0, 3),
      ...where(changed, "isShare", false),
    ].slice(0, 5);
    const line = (row) =>
      make("li", `${row.who}: ${row.what} ${row.change > 0 ? "rose" : "fell"} ${fromTo(row)}.`);
    const headline = count
      ? `${plural(count, "figure")} changed.`
      : "Nothing changed beyond noise.";
    return card("Top findings", make("p.headline", headline), make("ol", top.map(line)));
  }

  function changeChart(rows, isWide) {
    const [{ what, step, isShare }] = rows;
    const line = (row) => ({
      label: row.who,
      ...estimate(row, "change"),
      isFaint: row.verdict !== "changed",
      note: `It went ${fromTo(row)}`,
    });
    const title = `Change in ${what}${isShare ? " (percentage points)" : ""}`;
    const shown = rows.slice(0, 60);
    return [
      intervalChart(
        shown.map(line),
        { title, format: step, reference: 0, include: isShare ? [-0.01, 0.01] : [] },
        isWide ? WIDE : HALF
      ),
      shown.length < rows.length && notice(`These are the first 60 of ${whole(rows.length)}.`),
    ];
  }

  function changesFigure(changes) {
    const columns = [
      ["Agent", (row) => row.who, "words"],
      ["Figure", (row) => row.what],
      ["Before", (row) => row.level(row.before), "number"],
      ["After", (row) => row.level(row.after), "number"],
      ["Change (interval)", (row) => spanOf(estimate(row, "change"), row.step), "number"],
      ["Verdict", (row) => make(row.verdict === "changed" ? "b" : "span.note", row.verdict)],
    ];
    const reading =
      "Real changes come first, the largest for their size at the top. All the intervals hold " +
      "at once 95% of the time.";
    return figureOf("Every figure", reading, tableOf(changes, columns, 20), true);
  }

  function changesSection(changes, isWide, isCut) {
    const byFigure = groupBy(changes, (row) => row.what);
    const rates = distinct(where(changes, "isRate", true), "what");
    const others = distinct(where(changes, "isShare", false), "what");
    const chart = (what) => changeChart(byFigure.get(what), isWide);
    const reading =
      "Right of the dashed line is a rise. A hollow dot's interval takes in zero, so it may be " +
      "noise.";
    return section(
      "Changes",
      byFigure.has("score") && figureOf("Scores", reading, chart("score"), isWide),
      rates.length > 0 && figureOf("Faults", reading, picked("Show", rates, chart), isWide),
      others.length > 0 &&
        figureOf("Metrics and options", reading, picked("Show", others, chart), isWide),
      changesFigure(changes),
      isCut && notice("To stay small, this page leaves out the least of them. --json has them all.")
    );
  }

  function comparePage(data) {
    const changes = readChanges(data);
    const claims = unpack(data.claims);
    const hasVariants = data.variant_count > 1;
    const basis = data.paired ? `over ${plural(data.seeds, "shared seed")}` : "unpaired";
    return frame(
      `From ${data.before} to ${data.after}`,
      `What changed in ${data.game}, ${basis}`,
      cards(
        changesCard(changes, data.changed),
        causesCard(data),
        pairingCard(data),
        claimsCard(claims, data.claims.counts, hasVariants)
      ),
      [
        changesSection(changes, hasVariants, data.changes.cut),
        claimsSection(claims, hasVariants, data.claims.cut),
      ]
    );
  }

  Object.assign(spar.charts, { comparePage });
}
