/* Paired differences. Each figure's change is the mean, over the matches that both runs played, of
 * its value in the second less that in the first. The intervals hold jointly, by Bonferroni's rule
 * over the figures that differ in any match. */
#include "tournaments/studies/compare/comparison.h"

#include <math.h>
#include <stdlib.h>

#include "tournaments/studies/compare/gate.h"
#include "tournaments/util/format.h"

const char *const spar_change_verdicts[] = {"same", "noise", "changed", NULL};

typedef struct line {
    const spar_change *change;
    bool is_share;
    int order;
    spar_change_row row;
    double size;
} line;

/* Whether any match differed, or could have. */
static bool is_tested(const spar_change *change) {
    return spar_change_is_apart(change) || change->differences.nonzero > 0;
}

/* A rate of faults is worth a line only if either run had such a fault. */
static bool is_worth_a_line(const spar_change *change, spar_row_measure measure) {
    if (change->differences.count == 0 && !spar_change_is_apart(change)) {
        return false;
    }
    return !spar_measure_is_fault_rate(measure) ||
           change->magnitude + change->apart[0].sum + change->apart[1].sum > 0;
}

static void weigh(line *self, double z) {
    const spar_change *change = self->change;
    const spar_series *differences = &change->differences;
    double before = change->sum_before / differences->count;
    spar_estimate gap = {0, NAN, NAN};
    if (spar_change_is_apart(change)) {
        before = change->apart[0].sum / change->apart[0].count;
        gap = spar_change_apart(change, self->is_share, z);
        double magnitude = fabs(before) + fabs(before + gap.value);
        self->size = magnitude > 0 ? 2 * fabs(gap.value) / magnitude : 0;
    } else if (is_tested(change)) {
        /* A difference may go either way, even if only one way has been seen. */
        double widest = fmax(-differences->min, differences->max) + spar_series_room(differences);
        widest = self->is_share ? fmin(widest, 1) : widest;
        gap = spar_series_mean_within(differences, -widest, widest, z);
        self->size = 2 * fabs(differences->sum) / change->magnitude;
    }
    if (is_tested(change)) {
        self->row.verdict = gap.low > 0 || gap.high < 0 ? SPAR_CHANGED : SPAR_NOISE;
    }
    self->row.before = spar_round(before, 1e6);
    self->row.after = spar_round(before + gap.value, 1e6);
    self->row.change = spar_estimate_round(gap, 1e6);
}

static int by_importance(const void *left, const void *right) {
    const line *a = left;
    const line *b = right;
    if (a->row.verdict != b->row.verdict) {
        return a->row.verdict < b->row.verdict ? 1 : -1;
    }
    if (a->size != b->size) {
        return a->size < b->size ? 1 : -1;
    }
    return a->order - b->order;
}

static void list_changes(spar_comparison *comparison) {
    SPAR_AUTO_VECTOR line *lines = NULL;
    int tested = 0;
    for (int p = 0; p < comparison->pairing.count; p++) {
        const spar_variant_pair *pair = &comparison->pairing.pairs[p];
        for (int i = 0; i < pair->change_count; i++) {
            const spar_quantity *quantity = &pair->quantities[i % pair->quantity_count];
            if (!is_worth_a_line(&pair->changes[i], quantity->measures[0])) {
                continue;
            }
            const char *agent = pair->variants[0]->entrants[i / pair->quantity_count].name;
            line own = {&pair->changes[i], spar_measure_is_share(quantity->measures[0]),
                        (int)arrlen(lines),
                        .row = {pair->variants[1]->name, agent, quantity->name, SPAR_SAME}};
            arrput(lines, own);
            if (is_tested(own.change)) {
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
        arrput(comparison->changes, lines[i].row);
    }
}

/* How far the runs could be paired, and all that a reader must know of it. */
static void note_pairing(spar_comparison *self) {
    const spar_pairing *pairing = &self->pairing;
    if (pairing->why_apart) {
        arrput(
            self->notes,
            spar_take_format(&self->strings,
                             "The comparison is unpaired, since %s: %s matches stand against %s.",
                             pairing->why_apart, spar_format_count(pairing->apart[0]).text,
                             spar_format_count(pairing->apart[1]).text));
        if (self->has_import) {
            arrput(self->notes, "So a change may also come from a different mix of opponents, "
                                "seats, sides or maps.");
        }
        return;
    }
    for (int run = 0; run < 2; run++) {
        int64_t rest = self->runs[run].info.progress.matches - pairing->matches - pairing->dropped;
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
    comparison->has_import = runs[0].info.is_imported || runs[1].info.is_imported;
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
    if (comparison->has_import || pairing->why_apart) {
        note_pairing(comparison);
    }
    return true;
}

spar_claim_verdict *spar_comparison_verdicts(const spar_comparison *comparison) {
    const spar_pairing *pairing = &comparison->pairing;
    if (!pairing->evidence) {
        return NULL;
    }
    /* A run that could stop on what it saw needs intervals that allow for that. */
    bool could_stop = json_object_get(comparison->runs[0].tournament.judging, "stop") ||
                      json_object_get(comparison->runs[1].tournament.judging, "stop");
    double z = could_stop ? spar_sequence_z((double)pairing->seeds) : SPAR_Z95;
    return spar_gate_verdicts(pairing->evidence, z);
}

void spar_comparison_free(spar_study *study) {
    spar_comparison *comparison = study->state;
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
