/* Paired differences. Each figure's change is the mean, over the matches that both runs played, of
 * its value in the second less that in the first. The intervals hold jointly, by Bonferroni's rule
 * over the figures that differ in any match. */
#include "tournaments/studies/compare/comparison.h"

#include <math.h>
#include <stdlib.h>

#include "core/util/json.h"
#include "tournaments/results/manifest.h"
#include "tournaments/studies/compare/gate.h"
#include "tournaments/util/format.h"

const char *const spar_change_verdicts[] = {"same", "noise", "changed", NULL};

typedef struct line {
    const spar_variant_pair *pair;
    int index;
    spar_estimate change;
    spar_change_verdict verdict;
    double size;
} line;

static bool is_same(const spar_series *differences) {
    return differences->nonzero == 0;
}

static bool is_apart(const spar_change *change) {
    return change->apart[0].count > 0 && change->apart[1].count > 0;
}

static double mean_before(const spar_change *change) {
    return is_apart(change) ? change->apart[0].sum / change->apart[0].count
                            : change->sum_before / change->differences.count;
}

static spar_row_measure measure_of(const line *self) {
    return self->pair->quantities[self->index % self->pair->quantity_count].measures[0];
}

/* A rate of faults is worth a line only if either run had such a fault. */
static bool is_worth_a_line(const line *self) {
    const spar_change *change = &self->pair->changes[self->index];
    if (change->differences.count == 0 && !is_apart(change)) {
        return false;
    }
    return !spar_measure_is_fault_rate(measure_of(self)) ||
           change->magnitude + change->apart[0].sum + change->apart[1].sum > 0;
}

static spar_change_verdict verdict_of(spar_estimate change) {
    return change.low > 0 || change.high < 0 ? SPAR_CHANGED : SPAR_NOISE;
}

static void weigh_apart(line *self, const spar_change *change, double z) {
    self->change = spar_change_apart(change, spar_measure_is_share(measure_of(self)), z);
    self->verdict = verdict_of(self->change);
    double magnitude = fabs(mean_before(change)) + fabs(mean_before(change) + self->change.value);
    self->size = magnitude > 0 ? 2 * fabs(self->change.value) / magnitude : 0;
}

/* A difference may go either way, even if only one way has been seen. */
static void weigh(line *self, double z) {
    const spar_change *change = &self->pair->changes[self->index];
    const spar_series *differences = &change->differences;
    if (is_apart(change)) {
        weigh_apart(self, change, z);
        return;
    }
    double widest = fmax(-differences->min, differences->max) + spar_series_room(differences);
    if (spar_measure_is_share(measure_of(self))) {
        widest = fmin(widest, 1);
    }
    if (!is_same(differences)) {
        self->change = spar_series_mean_within(differences, -widest, widest, z);
        self->verdict = verdict_of(self->change);
        self->size = 2 * fabs(differences->sum) / change->magnitude;
    }
}

static int by_importance(const void *left, const void *right) {
    const line *a = left;
    const line *b = right;
    if (a->verdict != b->verdict) {
        return a->verdict < b->verdict ? 1 : -1;
    }
    if (a->size != b->size) {
        return a->size < b->size ? 1 : -1;
    }
    if (a->pair != b->pair) {
        return a->pair > b->pair ? 1 : -1;
    }
    return a->index - b->index;
}

static spar_change_row row_of(const line *self) {
    const spar_variant_pair *pair = self->pair;
    double before = mean_before(&pair->changes[self->index]);
    spar_change_row row = {.variant = pair->variants[1]->name,
                           .agent =
                               pair->variants[0]->entrants[self->index / pair->quantity_count].name,
                           .column = pair->quantities[self->index % pair->quantity_count].name,
                           .verdict = self->verdict,
                           .before = spar_round(before, 1e6),
                           .after = spar_round(before + self->change.value, 1e6),
                           .change = spar_estimate_round(self->change, 1e6)};
    if (self->verdict == SPAR_SAME) {
        row.change.low = row.change.high = NAN;
    }
    return row;
}

static void list_changes(spar_comparison *comparison) {
    line *lines = NULL;
    int tested = 0;
    for (int p = 0; p < comparison->pairing.count; p++) {
        const spar_variant_pair *pair = &comparison->pairing.pairs[p];
        int count =
            pair->variants[0] ? pair->variants[0]->schedule.agents * pair->quantity_count : 0;
        for (int i = 0; i < count; i++) {
            line own = {pair, .index = i};
            if (!is_worth_a_line(&own)) {
                continue;
            }
            arrput(lines, own);
            if (is_apart(&pair->changes[i]) || !is_same(&pair->changes[i].differences)) {
                tested++;
            }
        }
    }
    double z = spar_joint_z(tested);
    for (int i = 0; i < arrlen(lines); i++) {
        weigh(&lines[i], z);
    }
    if (lines) {
        qsort(lines, arrlenu(lines), sizeof *lines, by_importance);
    }
    for (int i = 0; i < arrlen(lines); i++) {
        arrput(comparison->changes, row_of(&lines[i]));
    }
    arrfree(lines);
}

/* A run that could stop on what it saw needs intervals that allow for that. */
static double claims_z(const spar_stored runs[2], int64_t seeds) {
    bool could_stop = json_object_get(runs[0].tournament.judging, "stop") ||
                      json_object_get(runs[1].tournament.judging, "stop");
    return could_stop ? spar_sequence_z((double)seeds) : SPAR_Z95;
}

/* How far the runs could be paired, and all that a reader must know of it. */
static void note_imports(spar_comparison *self) {
    const spar_pairing *pairing = &self->pairing;
    if (pairing->why_apart) {
        arrput(
            self->notes,
            spar_take_format(&self->strings,
                             "The comparison is unpaired, since %s: %s matches stand against %s.",
                             pairing->why_apart, spar_format_count(pairing->apart[0]).text,
                             spar_format_count(pairing->apart[1]).text));
        arrput(
            self->notes,
            "So a change may also come from a different mix of opponents, seats, sides or maps.");
        return;
    }
    for (int run = 0; run < 2; run++) {
        int64_t rest = spar_manifest_info(self->runs[run].manifest).progress.matches -
                       pairing->matches - pairing->dropped;
        if (rest > 0) {
            arrput(self->notes,
                   spar_take_format(
                       &self->strings,
                       "Matches of the %s run that have no partner, and are left out: %s.",
                       run ? "second" : "first", spar_format_count(rest).text));
        }
    }
}

bool spar_comparison_make(spar_comparison *comparison, const char *claims, spar_error *error) {
    spar_stored *runs = comparison->runs;
    spar_pairing *pairing = &comparison->pairing;
    const char *games[] = {runs[0].tournament.game->table.name,
                           runs[1].tournament.game->table.name};
    comparison->has_import =
        spar_manifest_import(runs[0].manifest) || spar_manifest_import(runs[1].manifest);
    if (!comparison->has_import && strcmp(games[0], games[1]) != 0) {
        return SPAR_FAIL(error, "%s is a run of %s, but %s of %s", runs[0].folder, games[0],
                         runs[1].folder, games[1]);
    }
    if ((claims && !spar_gate_read(runs, claims, error)) ||
        !spar_pairing_read(pairing, runs, claims != NULL, error)) {
        return false;
    }
    spar_comparison_find_causes(comparison);
    list_changes(comparison);
    if (comparison->has_import) {
        note_imports(comparison);
    }
    return true;
}

spar_claim_verdict *spar_comparison_verdicts(const spar_comparison *comparison) {
    const spar_pairing *pairing = &comparison->pairing;
    if (!pairing->evidence) {
        return NULL;
    }
    return spar_gate_verdicts(pairing->evidence, claims_z(comparison->runs, pairing->seeds));
}

void spar_comparison_free(spar_comparison *comparison) {
    arrfree(comparison->notes);
    arrfree(comparison->params);
    arrfree(comparison->agents_that_differ);
    arrfree(comparison->unpaired);
    arrfree(comparison->changes);
    spar_arena_free(&comparison->strings);
    spar_pairing_free(&comparison->pairing);
    spar_stored_close(&comparison->runs[0]);
    spar_stored_close(&comparison->runs[1]);
}
