#include "tournaments/analysis/verdicts.h"

#include <math.h>

#include "core/util/json.h"
#include "tournaments/analysis/estimate_json.h"
#include "tournaments/analysis/interval_propagation.h"
#include "tournaments/util/json_rows.h"
#include "tournaments/util/system.h"

enum { FEWEST_OBSERVED_SEEDS = 100 };

static const char *basis_of(const spar_claim *claim) {
    if (claim->is_observed) {
        return "observed";
    }
    return claim->aggregate_count ? "interval" : "exact";
}

/* Whether faults stand in the way of a verdict, so that more seeds would not bring one. */
static bool is_held_up(const spar_case *self, const spar_propagated *result) {
    if (spar_case_is_spoilt(self)) {
        return true;
    }
    bool is_endless = !isfinite(result->figure.high - result->figure.low);
    return self->faulted_seeds > 0 && (self->claim->is_observed || is_endless);
}

static json_t *why_undecided(const spar_case *self, const spar_propagated *result) {
    if (is_held_up(self, result)) {
        return json_sprintf("faults took rows from %lld of its seeds",
                            (long long)self->faulted_seeds);
    }
    if (self->has_too_many_groups) {
        return json_sprintf("'by' makes more than the limit of %d groups", SPAR_MAX_GROUPS);
    }
    return json_string(isnan(result->figure.value) ? "it has no rows, or no value"
                                                   : "too noisy for these seeds");
}

json_t *spar_verdict_new(const spar_case *self, double z) {
    const spar_claim *claim = self->claim;
    spar_propagated result = spar_case_propagate(self, z);
    bool holds = result.range.low == 1;
    bool is_decided = holds ? !spar_case_is_spoilt(self) : result.range.high == 0;
    const char *decided = holds ? "holds" : "fails";
    json_t *row = spar_need(json_pack(
        "{so,ss,ss,ss,ss,sI}", "variant",
        claim->spans_variants ? json_null() : json_string(self->variant->name), "claim",
        claim->name, "verdict", is_decided ? decided : "undecided", "basis", basis_of(claim),
        "part", result.crux->source ? result.crux->source : claim->source, "seeds",
        (json_int_t)self->seeds));
    spar_json_set_estimate(row, "value", result.figure, 1e6);
    if (!is_decided) {
        json_object_set_new(row, "note", why_undecided(self, &result));
        double more = ceil((result.growth - 1) * (double)self->seeds);
        if (!is_held_up(self, &result) && more < SPAR_MAX_SEEDS) {
            json_object_set_new(row, "seeds_needed", spar_json_from_number(fmax(1, more)));
        }
    }
    return row;
}

/* A figure that is the same in every variant says nothing about what the variants change. */
static void note_if_unmoved(json_t *rows, size_t first) {
    const json_t *value = json_object_get(json_array_get(rows, first), "value");
    bool unmoved = json_array_size(rows) > first + 1 &&
                   spar_json_says(json_array_get(rows, first), "basis", "interval");
    for (size_t i = first; unmoved && i < json_array_size(rows); i++) {
        unmoved = json_equal(value, json_object_get(json_array_get(rows, i), "value"));
    }
    for (size_t i = first; unmoved && i < json_array_size(rows); i++) {
        if (!json_object_get(json_array_get(rows, i), "note")) {
            json_object_set_new(json_array_get(rows, i), "note",
                                json_string("no variant moves this figure"));
        }
    }
}

json_t *spar_verdicts_new(const spar_evidence *evidence, double z) {
    json_t *rows = spar_need(json_array());
    for (int i = 0, first = 0; i < evidence->count && !evidence->cases[i].claim->is_figure; i++) {
        json_array_append_new(rows, spar_verdict_new(&evidence->cases[i], z));
        if (i + 1 == evidence->count || evidence->cases[i + 1].claim != evidence->cases[i].claim) {
            note_if_unmoved(rows, (size_t)first);
            first = i + 1;
        }
    }
    return rows;
}

int spar_verdicts_count(const json_t *verdicts, const char *verdict) {
    int count = 0;
    for (size_t i = 0; i < json_array_size(verdicts); i++) {
        count += spar_json_says(json_array_get(verdicts, i), "verdict", verdict);
    }
    return count;
}

/* What was only observed always has a verdict, however few the rows. So it gets a fair number of
 * seeds to fail on, and all of them to come true. */
bool spar_verdicts_are_settled(const json_t *verdicts) {
    for (size_t i = 0; i < json_array_size(verdicts); i++) {
        const json_t *row = json_array_get(verdicts, i);
        if (spar_json_says(row, "verdict", "undecided") ||
            (spar_json_says(row, "basis", "observed") &&
             (spar_json_says(row, "verdict", "fails") ||
              spar_json_get_integer(row, "seeds") < FEWEST_OBSERVED_SEEDS))) {
            return false;
        }
    }
    return true;
}
