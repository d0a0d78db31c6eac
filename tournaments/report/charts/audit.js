/* The report of an audit. */
/* global make, badge, listOf, trustHeadline, frame, card, section, figureOf, tableOf, picked, withLegend, check, distinct, where,
   groupBy, estimate, isNumber, intervalChart, barChart, scatterChart, lineChart, heatChart,
   versusMap, snowballFigure, watchButton, plural, figure, percent, points, signed, spanOf, SCORE,
   SHARE, WIDE */
/* exported auditPage */
"use strict";

function findingItem(finding, matches) {
  const stronger = {
    holds: badge("bad", "holds with a stronger agent"),
    vanishes: badge("good", "vanishes with a stronger agent"),
    undecided: badge("doubt", "undecided with a stronger agent"),
  };
  const evidence =
    isNumber(finding.seeds) &&
    `Evidence: ${finding.measure} is ${spanOf(estimate(finding, "value"), figure)}, on ${plural(finding.seeds, "seed")}. `;
  const match = matches[finding.match];
  return make(
    "li",
    make(
      "div.finding",
      make(
        "div",
        make("div", finding.finding),
        make("span.note", evidence),
        stronger[finding.stronger_agent]
      ),
      match && watchButton(match)
    )
  );
}

function auditTrustCard(audit) {
  const kinds = ["crash", "timeout", "illegal", "game_fault"];
  const hasFaults = audit.findings.some((finding) => kinds.includes(finding.kind));
  const doubts = [
    !audit.complete && `Not every check was made: ${listOf(audit.gaps) || "it was interrupted"}.`,
    ...Object.keys(audit.doubts),
  ].filter(Boolean);
  const agents =
    `The examiner was ${audit.examiner}` +
    (audit.strong_agent ? `, and ${audit.strong_agent} tested the findings again.` : ".");
  return card(
    "Can it be trusted?",
    trustHeadline(hasFaults, doubts.length > 0),
    make(
      "ul.plain",
      hasFaults && check("bad", "Some matches ended in a fault. The findings name them."),
      doubts.map((words) => check("doubt", words)),
      audit.complete && !hasFaults && check("good", "Every check was made, with no faults."),
      check("good", `The findings allow for the ${plural(audit.comparisons, "comparison")} made.`),
      check("good", agents)
    )
  );
}

/* Where seats do not compete, an agent or a side has no opponent, only a score. */
function loneScores(title, rows, key) {
  return figureOf(
    title,
    "Each one's mean score. Lines are 95% intervals.",
    intervalChart(
      rowsOf(rows, "score", (row) => row[key]),
      { ...SCORE, title: "Score" }
    )
  );
}

function rowsOf(list, key, label) {
  return list.map((row) => ({ label: label(row), ...estimate(row, key) }));
}

function dominanceSection({ payoffs, equilibrium, cycles }) {
  const loops = cycles.map((names) =>
    make("p", `A cycle: ${[...names, names[0]].join(" beats ")}.`)
  );
  const weights = equilibrium.map((row) => ({ label: row.agent, bars: [estimate(row, "weight")] }));
  return section(
    "Strategies",
    payoffs.some((row) => !row.opponent) && loneScores("Scores", payoffs, "agent"),
    payoffs.some((row) => row.opponent) &&
      figureOf(
        "Matchups",
        "Read along a row: blue is an opponent that it beats, and orange one that it loses to. A row that is all blue is a dominant strategy.",
        [versusMap(payoffs, ["agent", "Agent"], ["opponent", "Opponent"]), loops],
        distinct(payoffs, "agent").length > 7
      ),
    equilibrium.length > 0 && [
      figureOf(
        "The best mix",
        "How often a player who cannot be exploited would use each strategy. One long bar means that there is no choice to make.",
        barChart(weights, { ...SHARE, title: "Share of the equilibrium mix", reference: undefined })
      ),
      figureOf(
        "Against that mix",
        "A strategy near 50% is viable. Lines are 95% intervals.",
        intervalChart(
          rowsOf(equilibrium, "score", (row) => row.agent),
          { ...SCORE, reference: 0.5 }
        )
      ),
    ]
  );
}

function edgesSection({ seats, sides }) {
  return section(
    "Fairness",
    seats.length > 0 &&
      figureOf(
        "Seat edge",
        "Each agent plays itself. A seat whose interval misses the dashed line has an edge, or a handicap.",
        intervalChart(
          rowsOf(seats, "edge", (row) => `${row.agent}, seat ${row.seat}`),
          { title: "Score beyond a fair share (percentage points)", format: points, reference: 0 }
        )
      ),
    sides.some((row) => !row.opponent_side) && loneScores("Sides", sides, "side"),
    sides.some((row) => row.opponent_side) &&
      figureOf(
        "Side against side",
        "Each side's score against each other, with seats and agents averaged out.",
        versusMap(sides, ["side", "Side"], ["opponent_side", "Opposing side"])
      )
  );
}

function optionsSection({ options }) {
  const value = { title: "Value: score lost without it (points)", format: points, reference: 0 };
  const draw = (agent) => {
    const rows = where(options, "agent", agent);
    const valued = rows.filter((row) => isNumber(row.value) && isNumber(row.pick_rate));
    const point = (row) => ({
      label: row.option,
      x: estimate(row, "pick_rate"),
      y: estimate(row, "value"),
      isFaint: row.value_lo <= 0 && row.value_hi >= 0,
    });
    const column = (heading, key, format) => [
      heading,
      (row) => spanOf(estimate(row, key), format),
      "number",
    ];
    return [
      valued.length > 0 &&
        scatterChart(
          valued.map(point),
          { title: "Pick rate", format: percent, include: [0] },
          value,
          WIDE
        ),
      tableOf(
        rows,
        [
          ["Option", (row) => row.option],
          column("Pick rate", "pick_rate", percent),
          column("Taken when offered", "take_rate", percent),
          column("Value (points)", "value", points),
        ],
        15
      ),
    ];
  };
  return (
    options.length > 0 &&
    section(
      "Options",
      figureOf(
        "Pick rate against value",
        "High up is an option that the agent cannot do without. On the dashed line at the left is a dead one, and below the line a trap. A hollow dot's value is within noise of none.",
        picked("As played by", distinct(options, "agent"), draw),
        true
      )
    )
  );
}

function sensitivitySection({ sensitivity }) {
  const changes = ["halved", "doubled"];
  const draw = (outcome) =>
    withLegend(
      changes,
      (change) => changes.indexOf(change),
      (shown) => {
        const rows = where(sensitivity, "outcome", outcome).filter(
          (row) => shown.includes(row.change) && isNumber(row.effect)
        );
        const bar = (row) => ({
          name: `${row.parameter} ${row.change}`,
          series: changes.indexOf(row.change),
          ...estimate(row, "effect"),
          note: `From ${figure(row.from)} to ${figure(row.to)}`,
        });
        const size = ({ bars }) => Math.max(...bars.map((each) => Math.abs(each.value)));
        const lines = [...groupBy(rows, (row) => row.parameter)].map(([label, own]) => ({
          label,
          bars: own.map(bar),
        }));
        return barChart(
          lines.sort((a, b) => size(b) - size(a)),
          { title: `Change in ${outcome}`, format: signed },
          WIDE
        );
      }
    );
  return (
    sensitivity.length > 0 &&
    section(
      "Parameters",
      figureOf(
        "Halve and double",
        "What halving (the upper bar) or doubling (the lower) one parameter does. The longest bars are the numbers to tune with care. A bar whose interval crosses zero may be noise.",
        picked("Effect on", distinct(sensitivity, "outcome"), draw),
        true
      )
    )
  );
}

function ladderFigure(skill) {
  const agents = distinct(skill, "agent");
  const line = (name) => ({
    name,
    series: agents.indexOf(name),
    points: where(skill, "agent", name).map((row) => ({
      x: row.budget,
      ...estimate(row, "score"),
    })),
  });
  const across = {
    title: "Search budget (log scale)",
    format: figure,
    log: true,
    ticks: distinct(skill, "budget").sort((a, b) => a - b),
  };
  return figureOf(
    "The skill ladder",
    "While the line stays above 50%, more thought still pays, and the game has depth. The band is a 95% interval.",
    withLegend(
      agents,
      (name) => agents.indexOf(name),
      (names) =>
        lineChart(names.map(line), across, {
          ...SHARE,
          title: "Score against half the budget",
          reference: 0.5,
        })
    )
  );
}

function depthSection({ skill, luck, snowball, course }) {
  return section(
    "Skill and luck",
    skill.length > 0 && ladderFigure(skill),
    luck.length > 0 &&
      figureOf(
        "Luck",
        "How much the seed alone moves a win rate. Near zero, the map and the dice decide little.",
        intervalChart(
          rowsOf(luck, "spread", (row) => row.agent || "all agents"),
          { title: "Spread of win rates between seeds", format: percent, include: [0] }
        )
      ),
    snowballFigure(snowball),
    course.length > 0 &&
      figureOf(
        "The course of a match",
        "Lead changes and comebacks keep a match alive, and stalls show one that cannot end.",
        tableOf(course, [
          ["Measure", (row) => row.measure.replace(/_/g, " ")],
          [
            "Mean for a match (95% interval)",
            (row) => spanOf(estimate(row, "value"), figure),
            "number",
          ],
        ])
      )
  );
}

function difficultySection({ difficulty }) {
  const cells = difficulty.map((row) => ({
    ...estimate(row, "clear_rate"),
    row:
      [row.stage, row.tier].filter((name) => name !== null && name !== "-").join(", ") ||
      "the game",
    column: row.agent,
    flag: row.flag,
    note: row.flag,
  }));
  return (
    cells.length > 0 &&
    section(
      "Difficulty",
      figureOf(
        "The difficulty table",
        "The colour should fade from one stage and tier to the next. \u26a0 marks a spike, or a step that gets easier.",
        heatChart(
          cells,
          { title: "Stage and tier", labels: distinct(cells, "row") },
          { title: "Agent", labels: distinct(cells, "column") },
          { title: "Clear rate", format: percent, ends: [0, 1] },
          WIDE
        ),
        true
      )
    )
  );
}

function auditPage(audit) {
  const kinds = [
    "seats",
    "sides",
    "payoffs",
    "equilibrium",
    "cycles",
    "options",
    "sensitivity",
    "skill",
    "luck",
    "snowball",
    "course",
    "difficulty",
  ];
  const measures = { ...Object.fromEntries(kinds.map((kind) => [kind, []])), ...audit.measures };
  const parts = [
    dominanceSection,
    edgesSection,
    optionsSection,
    sensitivitySection,
    depthSection,
    difficultySection,
  ];
  const findings = card(
    "Top findings",
    make(
      "p.headline",
      audit.findings.length
        ? `${plural(audit.findings.length, "finding")}, the weightiest first.`
        : "Nothing stands out beyond noise."
    ),
    make(
      "ol",
      audit.findings.map((finding) => findingItem(finding, audit.matches))
    )
  );
  return frame(
    `Audit of ${audit.game}`,
    `A balance check-up, made in ${plural(Math.ceil(audit.seconds), "second")}`,
    make("div.cards.stacked", auditTrustCard(audit), findings),
    parts.map((part) => part(measures))
  );
}
