/* The report of an audit. */
"use strict";
{
  const { estimate, isNumber, plural, figure, spanOf, listOf, make, card } = spar.charts;
  const { check, frame, watchButton, trustCard, checkSections } = spar.charts;

  function findingItem(finding, matches) {
    const stronger = {
      holds: make("b.note", "It holds with a stronger agent."),
      vanishes: make("b.note", "It vanishes with a stronger agent."),
      undecided: make("span.note", "A stronger agent left it undecided."),
    };
    const evidence =
      isNumber(finding.seeds) &&
      `Evidence: ${finding.measure} is ${spanOf(estimate(finding, "value"), figure)}, on ` +
        `${plural(finding.seeds, "seed")}. `;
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
    return trustCard(
      { hasFaults, hasDoubts: doubts.length > 0 },
      hasFaults && check("bad", "Some matches ended in a fault. The findings name them."),
      doubts.map((words) => check("doubt", words)),
      audit.complete && !hasFaults && check("good", "Every check was made, with no faults."),
      check(
        "good",
        `The findings allow for the ${plural(audit.comparisons, "comparison")} made.`
      ),
      check("good", agents)
    );
  }

  function auditPage(audit) {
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
      checkSections(audit.measures)
    );
  }

  Object.assign(spar.charts, { auditPage });
}
