/* audit.json, which is also what --json prints. docs/results.md lists its keys. */
#include "tournaments/studies/audit/findings.h"
#include "tournaments/studies/audit/lineage.h"
#include "tournaments/util/json_rows.h"

static json_t *describe_runs(const spar_audit *audit) {
    json_t *runs = spar_need(json_array());
    for (const spar_trial *trial = audit->trials; trial; trial = trial->next) {
        json_array_insert_new(runs, 0,
                              json_pack("{ss,sI,sI}", "run", trial->name, "seeds",
                                        (json_int_t)trial->seeds, "matches",
                                        (json_int_t)trial->seeds * trial->tournament.per_seed));
    }
    return runs;
}

#define TRUST_FIELDS(X)                                                                            \
    X(estimate, response_gain) X(number, spread) X(count, dismissed) X(text, weakness)
SPAR_STRUCT(trust, TRUST_FIELDS);

static json_t *describe_trust(const spar_audit *audit) {
    trust own = {SPAR_NO_ESTIMATE, NAN, audit->dismissed, audit->weakness};
    if (audit->main) {
        own.response_gain = spar_lineage_response_gain(audit->main);
        own.spread = spar_round(spar_audit_spread(audit), 1e4);
    }
    return spar_fields_object(trust_fields(), &own);
}

/* So that a page can show a finding's strategy without its file. */
static json_t *describe_findings(const spar_audit *audit) {
    json_t *findings = spar_fields_array(spar_finding_fields(), audit->findings.items);
    size_t faults = json_array_size(findings) - arrlenu(audit->held);
    for (size_t i = 0; i < arrlenu(audit->held); i++) {
        if (audit->held[i]->rules) {
            json_object_set(json_array_get(findings, faults + i), "rules", audit->held[i]->rules);
        }
    }
    return findings;
}

json_t *spar_audit_record(const spar_audit *audit) {
    if (!audit->is_over) {
        return spar_need(
            json_pack("{si,sb,s[]}", "format", SPAR_AUDIT_FORMAT, "complete", false, "findings"));
    }
    return spar_need(
        json_pack("{si,ss,ss,ss,ss,ss*,so,sI,sb,sO,ss,ss,so,si,so,sO*,sO,so}", "format",
                  SPAR_AUDIT_FORMAT, "spar", SPAR_VERSION, "name", audit->subject.name, "game",
                  audit->subject.game->table.name, "variant", audit->variant->name, "tier",
                  audit->moved_to, "seconds", spar_json_rounded(audit->seconds, 10), "played",
                  (json_int_t)spar_audit_count_matches(audit), "complete",
                  !json_array_size(audit->gaps) && audit->study->status == SPAR_EXIT_DONE, "gaps",
                  audit->gaps, "examiner", spar_roster_name(audit->examiner), "strong_agent",
                  spar_roster_name(audit->second), "trust", describe_trust(audit), "comparisons",
                  spar_findings_comparisons(audit), "findings", describe_findings(audit), "fix",
                  audit->fix, "measures", audit->measures, "runs", describe_runs(audit)));
}
