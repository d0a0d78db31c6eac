#include "tournaments/analysis/verdicts.h"

#include <stdio.h>

#include "tournaments/analysis/interval_propagation.h"

enum { FEWEST_OBSERVED_SEEDS = 100 };

static spar_basis basis_of(const spar_claim *claim) {
    if (claim->is_observed) {
        return SPAR_BASIS_OBSERVED;
    }
    return claim->aggregate_count ? SPAR_BASIS_INTERVAL : SPAR_BASIS_EXACT;
}

/* Whether faults stand in the way of a verdict, so that more seeds would not bring one. */
static bool is_held_up(const spar_case *self, const spar_propagated *result) {
    if (spar_case_is_spoilt(self)) {
        return true;
    }
    bool is_endless = !isfinite(result->figure.high - result->figure.low);
    return self->faulted_seeds > 0 && (self->claim->is_observed || is_endless);
}

static void explain_undecided(const spar_case *self, const spar_propagated *result,
                              spar_claim_verdict *row) {
    if (is_held_up(self, result)) {
        snprintf(row->note, sizeof row->note, "faults took rows from %lld of its seeds",
                 (long long)self->faulted_seeds);
        return;
    }
    if (self->has_too_many_groups) {
        snprintf(row->note, sizeof row->note, "'by' makes more than the limit of %d groups",
                 SPAR_MAX_GROUPS);
    } else {
        snprintf(row->note, sizeof row->note, "%s",
                 isnan(result->figure.value) ? "it has no rows, or no value"
                                             : "too noisy for these seeds");
    }
    double more = ceil((result->growth - 1) * (double)self->seeds);
    if (more < SPAR_MAX_SEEDS) {
        row->seeds_needed = (int64_t)fmax(1, more);
    }
}

spar_claim_verdict spar_verdict_of(const spar_case *self, double z) {
    const spar_claim *claim = self->claim;
    spar_propagated result = spar_case_propagate(self, z);
    spar_claim_verdict row = {.variant = claim->spans_variants ? NULL : self->variant->name,
                              .claim = claim->name,
                              .verdict = SPAR_CLAIM_UNDECIDED,
                              .basis = basis_of(claim),
                              .part = result.crux->source ? result.crux->source : claim->source,
                              .value = spar_estimate_round(result.figure, 1e6),
                              .seeds = self->seeds,
                              .seeds_needed = SPAR_NO_COUNT};
    if (result.range.low == 1 && !spar_case_is_spoilt(self)) {
        row.verdict = SPAR_CLAIM_HOLDS;
    } else if (result.range.high == 0) {
        row.verdict = SPAR_CLAIM_FAILS;
    } else {
        explain_undecided(self, &result, &row);
    }
    return row;
}

/* A figure that is the same in every variant says nothing about what the variants change. */
static void note_if_unmoved(spar_claim_verdict *rows, int count) {
    bool unmoved =
        count > 1 && rows[0].basis == SPAR_BASIS_INTERVAL && isfinite(rows[0].value.value);
    for (int i = 1; unmoved && i < count; i++) {
        unmoved = rows[i].value.value == rows[0].value.value;
    }
    for (int i = 0; unmoved && i < count; i++) {
        if (!*rows[i].note) {
            snprintf(rows[i].note, sizeof rows[i].note, "no variant moves this figure");
        }
    }
}

spar_claim_verdict *spar_verdicts_new(const spar_evidence *evidence, double z) {
    spar_claim_verdict *rows = NULL;
    for (int i = 0, first = 0; i < evidence->count && !evidence->cases[i].claim->is_figure; i++) {
        arrput(rows, spar_verdict_of(&evidence->cases[i], z));
        if (i + 1 == evidence->count || evidence->cases[i + 1].claim != evidence->cases[i].claim) {
            note_if_unmoved(&rows[first], i + 1 - first);
            first = i + 1;
        }
    }
    return rows;
}

json_t *spar_verdicts_to_json(spar_claim_verdict *verdicts) {
    json_t *list = spar_fields_array(spar_claim_verdict_fields(), verdicts);
    arrfree(verdicts);
    return list;
}

int spar_verdicts_count(const spar_claim_verdict *verdicts, spar_claim_status status) {
    int count = 0;
    for (int i = 0; i < arrlen(verdicts); i++) {
        if (verdicts[i].verdict == status) {
            count++;
        }
    }
    return count;
}

spar_exit spar_verdicts_exit(const spar_claim_verdict *verdicts) {
    if (spar_verdicts_count(verdicts, SPAR_CLAIM_FAILS)) {
        return SPAR_EXIT_FAILED;
    }
    return spar_verdicts_count(verdicts, SPAR_CLAIM_UNDECIDED) ? SPAR_EXIT_UNDECIDED
                                                               : SPAR_EXIT_DONE;
}

/* What was only observed always has a verdict, however few the rows. So it gets a fair number of
 * seeds to fail on, and all of them to come true. */
bool spar_verdicts_are_settled(const spar_claim_verdict *verdicts) {
    for (int i = 0; i < arrlen(verdicts); i++) {
        const spar_claim_verdict *row = &verdicts[i];
        bool may_change = row->basis == SPAR_BASIS_OBSERVED &&
                          (row->verdict == SPAR_CLAIM_FAILS || row->seeds < FEWEST_OBSERVED_SEEDS);
        if (row->verdict == SPAR_CLAIM_UNDECIDED || may_change) {
            return false;
        }
    }
    return true;
}
