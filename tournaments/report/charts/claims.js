/* Claims, as every kind of report shows them. */
"use strict";
{
  const { groupBy, where, estimate, isNumber, whole, plural, figure } = spar.charts;
  const { spanOf, make, section, card, tableOf, badge, notice } = spar.charts;

  function verdictBadge(verdict) {
    const tones = { holds: "good", improved: "good", met: "good", undecided: "doubt" };
    return badge(tones[verdict] || "bad", verdict.replace(/_/g, " "));
  }

  function claimFigure(claim) {
    // The value of an all or an any only repeats the verdict.
    const isShown = isNumber(claim.value) && !/^(all|any).*\)$/.test(claim.part);
    const words = isShown ? [spanOf(estimate(claim, "value"), figure)] : [];
    return [...words, ...(claim.basis === "observed" ? ["observed"] : [])].join(", ");
  }

  function claimNote(claim) {
    const more =
      claim.seeds_needed && `about ${whole(claim.seeds_needed)} more seeds would decide it`;
    return [claim.note, more].filter(Boolean).join("; ");
  }

  function worstFirst(claims) {
    return ["fails", "undecided", "holds"].flatMap((verdict) => where(claims, "verdict", verdict));
  }

  function claimsCard(claims, counts, namesVariants) {
    if (!claims.length) return null;
    const count = (verdict) =>
      counts ? counts[verdict] : where(claims, "verdict", verdict).length;
    const [holds, fails, undecided] = ["holds", "fails", "undecided"].map(count);
    const parts = [
      fails && `${whole(fails)} ${fails > 1 ? "fail" : "fails"}`,
      undecided && `${whole(undecided)} ${undecided > 1 ? "are" : "is"} undecided`,
      holds && `${whole(holds)} ${holds > 1 ? "hold" : "holds"}`,
    ];
    const allHold = holds > 1 ? `All ${whole(holds)} hold.` : "It holds.";
    const groups = [
      ...groupBy(worstFirst(claims), (claim) => claim.verdict + claim.claim).values(),
    ];
    const line = (group) => {
      const [{ verdict, claim, variant }] = group;
      const place = group.length > 1 ? plural(group.length, "variant") : namesVariants && variant;
      return make(
        "li",
        verdictBadge(verdict),
        " ",
        claim,
        place && make("span.note", `, in ${place}`)
      );
    };
    return card(
      "Claims",
      make("p.headline", fails || undecided ? parts.filter(Boolean).join(", ") + "." : allHold),
      make("ul.plain", groups.slice(0, 5).map(line)),
      groups.length > 5 && Object.assign(make("a", "See them all"), { href: "#claims" })
    );
  }

  function claimsSection(claims, namesVariants, isCut) {
    const columns = [
      ["Verdict", (claim) => verdictBadge(claim.verdict)],
      ["Claim", (claim) => [claim.claim, make("div", make("code.note", claim.part))], "words"],
      namesVariants && ["Variant", (claim) => claim.variant || "all"],
      [
        "Figure (95% interval)",
        (claim) => [claimFigure(claim), make("div.note", claimNote(claim))],
        "words",
      ],
    ];
    return section(
      "Claims",
      claims.length > 0 &&
        make("figure.wide", tableOf(worstFirst(claims), columns.filter(Boolean), 6)),
      isCut && notice("The rest are in claims.csv.")
    );
  }

  Object.assign(spar.charts, { claimsCard, claimsSection, verdictBadge });
}
