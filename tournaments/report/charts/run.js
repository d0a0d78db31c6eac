/* The report of a run. */
"use strict";
{
  const { plural, cards, picked, frame, tellingCards, claimsCard, claimsSection } = spar.charts;
  const { strengthSection, fairnessSection, playSection, courseSection } = spar.charts;
  const { stagesSection, readRun, sweepSection, trustCard, findingsCard } = spar.charts;

  function runPage(data) {
    const run = readRun(data);
    const { summary } = run;
    const hasVariants = run.variant_count > 1;
    const parts = [strengthSection, fairnessSection, stagesSection, playSection, courseSection];
    const detail = picked(
      "From here on, show the variant",
      run.variants,
      (variant) => parts.map((part) => part(run, variant)),
      (variant) => variant.name
    );
    detail.classList.add("detail");
    const sizes = [
      plural(run.agents.length, "agent"),
      hasVariants && plural(run.variant_count, "variant"),
      (!summary.imported || summary.imported.has_seeds) && plural(summary.seeds, "seed"),
    ];
    return frame(
      summary.name,
      `${plural(summary.matches, "match", "matches")} of ${run.game}: ` +
        `${sizes.filter(Boolean).join(", ")}`,
      [
        cards(
          trustCard(run),
          claimsCard(run.all.claims, run.claims.counts, hasVariants),
          findingsCard(run)
        ),
        tellingCards(run.telling, hasVariants),
      ],
      [claimsSection(run.all.claims, hasVariants, run.isCut("claims")), sweepSection(run), detail]
    );
  }

  Object.assign(spar.charts, { runPage });
}
