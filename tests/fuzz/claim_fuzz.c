/* Any claim that compiles can be judged, and what it estimates lies inside its own interval. */
#include <math.h>
#include <stdlib.h>

#include "tests/fuzz/fuzz.h"
#include "tournaments/analysis/interval_propagation.h"
#include "tournaments/analysis/verdicts.h"
#include "tournaments/config/claims.h"
#include "tournaments/util/system.h"

enum { SEEDS = 4 };

static void judge(const spar_tournament *tournament) {
    spar_evidence evidence;
    spar_evidence_init(&evidence, tournament);
    spar_stream group;
    spar_stream_init(&group, tournament, tournament->largest_group);
    spar_record *record = spar_new(1, tournament->record_size);
    for (int64_t id = 0; id < SEEDS * tournament->per_seed; id++) {
        spar_fixture fixture;
        spar_tournament_fixture(tournament, id, &fixture);
        spar_record_clear(record, fixture.variant->rules);
        record->used_random = true;
        record->ticks = (int32_t)(id * id % 17);
        spar_record_seat(record, 0)->result = (spar_result){id % 3 ? SPAR_ONE : 0, SPAR_WIN, 1};
        if (spar_stream_add(&group, &fixture, record)) {
            spar_evidence_add(&evidence, &group);
            spar_stream_clear(&group);
        }
    }
    for (int i = 0; i < evidence.count; i++) {
        spar_propagated result = spar_case_propagate(&evidence.cases[i], SPAR_Z95);
        double slack = 1e-6 * (1 + fabs(result.figure.value));
        MUST(result.range.low <= result.range.high);
        MUST(!(result.figure.low > result.figure.value + slack));
        MUST(!(result.figure.high < result.figure.value - slack));
    }
    spar_claim_verdict *verdicts = spar_verdicts_new(&evidence, SPAR_Z95);
    arrfree(verdicts);
    free(record);
    spar_stream_free(&group);
    spar_evidence_free(&evidence);
}

bool fuzz_one(const spar_text *input) {
    json_t *claims = json_pack("[{ss,ss}]", "name", "claim", "check", input->data);
    if (!claims) {
        return false;
    }
    spar_tournament tournament = *fuzz_tournament();
    tournament.arena = (spar_arena){0};
    spar_error error = {""};
    bool accepted = spar_claims_read(&tournament, claims, &error);
    if (accepted) {
        judge(&tournament);
    }
    spar_arena_free(&tournament.arena);
    json_decref(claims);
    return accepted || fuzz_refused(&error);
}
