/* The report of a comparison. */
/* global make, trustHeadline, cards, frame, card, section, figureOf, tableOf, picked, check, notice, unpack, distinct,
   where, estimate, groupBy, intervalChart, claimsCard, claimsSection, plural, whole, listOf, figure,
   percent, points, signed, spanOf, WIDE */
/* exported comparePage */
"use strict";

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
    ...(comparison.imported ? ["Whatever changed in the engine, which an import does not show"] : []),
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
    comparison.dropped > 0 && `Faults took away ${plural(comparison.dropped, "match", "matches")}.`,
    comparison.seeds < 30 &&
      `Only ${plural(comparison.seeds, "seed")}, so only a large change can show.`,
  ].filter(Boolean);
  return card(
    "Can it be trusted?",
    trustHeadline(comparison.dropped > 0, troubles.length > 0),
    make(
      "ul.plain",
      troubles.map((words) => check("doubt", words)),
      comparison.paired &&
        check(
          "good",
          `${plural(comparison.matches, "match is", "matches are")} paired by seed and seat.`
        ),
      check("good", "The intervals allow for the number of figures compared.")
    )
  );
}

function comparePage(data) {
  const inWords = (column) =>
    column.replace(/^uses_/, "uses of ").replace(/^metric_(?!score$)/, "");
  const changes = unpack(data.changes).map((row) => ({ ...row, column: inWords(row.column) }));
  const changed = where(changes, "verdict", "changed");
  const claims = unpack(data.claims);
  const hasVariants = data.variant_count > 1;
  const who = (row) => (hasVariants ? `${row.agent}, in ${row.variant}` : row.agent);
  const level = (row, key) => (row.column === "score" ? percent : figure)(row[key]);
  const step = (column) => (column === "score" ? points : signed);
  const sentence = (row) =>
    `${who(row)}: ${row.column} ${row.change > 0 ? "rose" : "fell"} from ${level(row, "before")} to ${level(row, "after")}.`;
  const chart = (column) =>
    intervalChart(
      where(changes, "column", column)
        .slice(0, 200)
        .map((row) => ({
          label: who(row),
          ...estimate(row, "change"),
          isFaint: row.verdict !== "changed",
          note: `From ${level(row, "before")} to ${level(row, "after")}`,
        })),
      {
        title: column === "score" ? "Change in score (percentage points)" : `Change in ${column}`,
        format: step(column),
        reference: 0,
      },
      hasVariants ? WIDE : undefined
    );
  const causes = causeLines(data);
  const others = distinct(changes, "column").filter((column) => column !== "score");
  const top = [
    ...where(changed, "column", "score").slice(0, 3),
    ...changed.filter((row) => row.column !== "score"),
  ];
  const reading =
    "Right of the dashed line is a rise. A hollow dot's interval takes in zero, so it may be noise.";
  return frame(
    `From ${data.before} to ${data.after}`,
    `What changed in ${data.game}, ${data.paired ? `over ${plural(data.seeds, "shared seed")}` : "unpaired"}`,
    cards(
      pairingCard(data),
      card(
        "What differs",
        causes.length
          ? [
              make(
                "ul",
                causes.slice(0, 8).map((cause) => make("li", cause))
              ),
              causes.length > 8 &&
                make(
                  "details",
                  make("summary", `${whole(causes.length - 8)} more`),
                  make(
                    "ul",
                    causes.slice(8).map((cause) => make("li", cause))
                  )
                ),
            ]
          : make("p", "Nothing that decides these matches.")
      ),
      claimsCard(claims, data.claims.counts, hasVariants),
      card(
        "Top findings",
        make(
          "p.headline",
          data.changed
            ? `${plural(data.changed, "figure")} changed.`
            : "Nothing changed beyond noise."
        ),
        make(
          "ol",
          top.slice(0, 5).map((row) => make("li", sentence(row)))
        )
      )
    ),
    [
      claimsSection(claims, hasVariants, data.claims.cut),
      section(
        "Changes",
        others.length < distinct(changes, "column").length &&
          figureOf("Scores", reading, chart("score"), hasVariants),
        others.length > 0 &&
          figureOf("Metrics and options", reading, picked("Show", others, chart), hasVariants),
        figureOf(
          "Every figure",
          "Real changes come first, the largest for their size at the top. All the intervals hold at once 95% of the time.",
          tableOf(
            changes,
            [
              ["Agent", who, "words"],
              ["Figure", (row) => row.column],
              ["Before", (row) => level(row, "before"), "number"],
              ["After", (row) => level(row, "after"), "number"],
              [
                "Change (interval)",
                (row) => spanOf(estimate(row, "change"), step(row.column)),
                "number",
              ],
              [
                "Verdict",
                (row) =>
                  row.verdict === "changed"
                    ? make("b", row.verdict)
                    : make("span.note", row.verdict),
              ],
            ],
            25
          ),
          true
        ),
        data.changes.cut &&
          notice("To stay small, this page leaves out the least of them. --json has them all.")
      ),
    ]
  );
}
