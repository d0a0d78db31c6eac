/* A run's first screen: whether it can be trusted, and what it found. */
"use strict";
{
  const { estimate, isNumber, whole, plural, signed, spanOf, listOf, make, card } = spar.charts;
  const { check, trustCard } = spar.charts;

  function faultLines({ faults, withdrawn, skipped }, withdrawnVariants) {
    const deeds = {
      crash: "An agent crashed",
      timeout: "An agent ran out of time",
      illegal: "An agent made an illegal move",
      game_fault: "The game itself failed",
    };
    const lines = Object.entries(faults).map(([kind, fault]) => [
      `${deeds[kind]} in ${plural(fault.matches, "match", "matches")}`,
      fault.first_agent ? `, first ${fault.first_agent}, and forfeited. ` : ". ",
      "To see the first: ",
      make("code", fault.reproduce),
    ]);
    const gone = [...Object.keys(withdrawn), ...withdrawnVariants];
    return [
      ...lines,
      gone.length > 0 && `Withdrawn for failing again and again: ${listOf(gone)}.`,
      skipped > 0 && `${plural(skipped, "match was", "matches were")} skipped.`,
    ].filter(Boolean);
  }

  /* What the run met and got past, with no effect on its figures. */
  function mendedLines({ restarts, retries, checks }) {
    const isolated = checks.impure.filter((party) => party.isolated && party.repeatable);
    const passing = restarts + retries;
    return [
      ...isolated.map(
        ({ agent, reason }) =>
          `${agent || "The game"} ${reason}. Each of its matches had a process of its own.`
      ),
      passing > 0 &&
        `${plural(passing, "fault")} did not recur, and so cost no match. ` +
          "faults.csv has the reasons.",
    ].filter(Boolean);
  }

  function repeatsLine({ repeats, matches }, all) {
    const among = `the ${matches < all ? "first " : ""}${whole(matches)} matches`;
    const some = `${whole(repeats)} of ${among}`;
    return (
      `${repeats === matches ? "The matches" : some} drew no random number, so each seed played ` +
      "them over again. Their results are exact, but from a sample of one."
    );
  }

  /* Nothing is known of how imported matches were played, so nothing is vouched for. */
  function importCard({ file, notes }, faults) {
    const caveats = [`Imported from ${file}, so no match can be replayed or checked.`, ...notes];
    return trustCard(
      { hasFaults: faults.length > 0, hasDoubts: true },
      faults.map((words) => check("bad", words)),
      caveats.map((words) => check("doubt", words))
    );
  }

  function runTrustCard(run) {
    const { summary, sample } = run;
    const faults = faultLines(summary, run.withdrawn_variants);
    if (summary.imported) return importCard(summary.imported, faults);
    const unfinished = summary.seeds
      ? `Unfinished: this covers the ${plural(summary.seeds, "whole seed")} played so far.`
      : "Unfinished: not one seed is whole, so there are no figures yet.";
    const checks = [
      [
        "Finished, with every seed whole.",
        !summary.finished && [`${unfinished} The same command continues it.`],
      ],
      [
        summary.restarts + summary.retries > 0 ? "No forfeits." : "No faults.",
        faults.length > 0 && faults,
        "bad",
      ],
      [
        sample.matches > 0 && "No duplicates: chance had a part in every match.",
        sample.repeats > 0 && [repeatsLine(sample, summary.matches)],
      ],
      [
        "Repeatable: the same command gives the same rows.",
        run.caveats.length > 0 && [`Another run may differ: ${listOf(run.caveats)}.`],
      ],
      [
        false,
        summary.seeds > 0 &&
          summary.seeds < 30 &&
          sample.repeats < sample.matches && [
            `Only ${plural(summary.seeds, "seed")}, so the intervals are wide.`,
          ],
      ],
    ];
    const troubles = checks.flatMap(([, found, tone]) =>
      (found || []).map((words) => check(tone || "doubt", words))
    );
    const fine = checks
      .filter(([words, found]) => words && !found)
      .map(([words]) => words)
      .concat(mendedLines(summary))
      .map((words) => check("good", words));
    const [hasFaults, hasDoubts] = [faults.length > 0, troubles.length > 0];
    return trustCard({ hasFigures: summary.seeds > 0, hasFaults, hasDoubts }, troubles, fine);
  }

  function testWords({ stop }, [first, second]) {
    const verdicts = {
      stronger: `${first} is stronger than ${second}.`,
      not_stronger: `${first} is not stronger than ${second}, or not by enough to count.`,
      undecided: `It will take more seeds to tell whether ${first} is stronger than ${second}.`,
    };
    const bounds = {
      "won all": `above ${signed(stop.elo_lo)}, since ${first} won all`,
      "lost all": `below ${signed(stop.elo_hi)}, since ${first} lost all`,
    };
    const span = bounds[stop.elo_note] || spanOf(estimate(stop, "elo"), signed);
    const gap = isNumber(stop.elo) && `The difference in Elo is ${span}.`;
    return [make("p.headline", verdicts[stop.verdict]), gap && make("p", gap)];
  }

  function findingsCard(run) {
    const lines = run.findings.map(({ finding }) => make("li", finding));
    const test = run.tested && run.summary.stop && testWords(run.summary, run.tested);
    return card(
      "Top findings",
      test,
      lines.length || test ? make("ol", lines) : make("p", "Nothing stands out from the noise.")
    );
  }

  Object.assign(spar.charts, { runTrustCard, findingsCard });
}
