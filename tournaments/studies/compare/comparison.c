#include "tournaments/studies/compare/comparison.h"

#include <math.h>
#include <stdlib.h>

#include "core/util/json.h"
#include "tournaments/results/manifest.h"
#include "tournaments/studies/compare/gate.h"
#include "tournaments/studies/compare/pairing.h"
#include "tournaments/util/format.h"
#include "tournaments/util/json_rows.h"
#include "tournaments/util/system.h"

/* Adds a row for each key whose values differ. */
static void add_differences(json_t *rows, const char *variant, json_t *before, json_t *after) {
    json_t *keys = spar_need(json_object());
    json_object_update(keys, before);
    json_object_update(keys, after);
    const char *key;
    json_t *unused;
    json_object_foreach(keys, key, unused) {
        json_t *was = json_object_get(before, key);
        json_t *now = json_object_get(after, key);
        if (!json_equal(was, now)) {
            json_array_append_new(rows, json_pack("{ss,ss,sO?,sO?}", "variant", variant, "name",
                                                  key, "before", was, "after", now));
        }
    }
    json_decref(keys);
}

static json_t *params_of(const spar_variant *variant) {
    return spar_rules_inner(variant->rules)->params.values;
}

/* What a pool entry or a side changes anew, beyond the changes of the variant's own parameters. */
static void add_scenario_differences(json_t *rows, const spar_variant_pair *pair) {
    const spar_variant *variant = pair->variants[1];
    json_t *seen = spar_need(json_object());
    for (int i = 0; i < variant->scenario_count; i++) {
        const spar_scenario *scenario = &variant->scenarios[i];
        json_t *changes = json_array();
        if (pair->scenarios[i] && scenario->agents) {
            add_differences(changes, variant->name,
                            spar_rules_inner(pair->scenarios[i]->rules)->params.values,
                            spar_rules_inner(scenario->rules)->params.values);
        }
        for (size_t k = 0; k < json_array_size(changes); k++) {
            json_t *row = json_array_get(changes, k);
            const char *path = spar_json_get_string(row, "name");
            if (json_equal(json_object_get(row, "before"),
                           json_object_get(params_of(pair->variants[0]), path)) &&
                json_equal(json_object_get(row, "after"),
                           json_object_get(params_of(variant), path))) {
                continue;
            }
            const char *shared = spar_params_shared_path(path);
            long seat = shared != path && variant->sides.count
                            ? strtol(path + strlen("seat"), NULL, 10)
                            : SPAR_MAX_SEATS;
            json_t *name = seat < variant->schedule.seats
                               ? json_sprintf("%s of the side %s", shared,
                                              variant->sides.names[scenario->sides[seat]])
                               : json_sprintf("%s in the pool's %s", path,
                                              spar_label_at(&variant->pool, scenario->pool));
            json_object_set_new(row, "name", spar_need(name));
            if (!json_object_get(seen, json_string_value(name))) {
                json_object_set(seen, json_string_value(name), row);
                json_array_append(rows, row);
            }
        }
        json_decref(changes);
    }
    json_decref(seen);
}

static json_t *agents_that_differ(const spar_stored runs[2]) {
    json_t *rows = spar_need(json_array());
    const json_t *agents[] = {json_object_get(runs[0].manifest, "agents"),
                              json_object_get(runs[1].manifest, "agents")};
    for (size_t i = 0; i < json_array_size(agents[0]); i++) {
        json_t *before = json_array_get(agents[0], i);
        const char *name = spar_json_get_string(before, "name");
        for (size_t k = 0; k < json_array_size(agents[1]); k++) {
            /* Variants may give one name to different agents, so its own position is tried first.
             */
            json_t *after = json_array_get(agents[1], (i + k) % json_array_size(agents[1]));
            if (strcmp(name, spar_json_get_string(after, "name")) == 0) {
                if (!json_equal(before, after)) {
                    json_array_append_new(rows, json_string(name));
                }
                break;
            }
        }
    }
    return rows;
}

static json_t *names_of(const spar_stored *run, const char *key) {
    const json_t *items = json_object_get(run->manifest, key);
    json_t *names = spar_need(json_object());
    for (size_t i = 0; i < json_array_size(items); i++) {
        json_object_set(names, spar_json_get_string(json_array_get(items, i), "name"), json_true());
    }
    return names;
}

/* The agents and variants that only one run has. A renamed one is the likeliest cause. */
static json_t *list_unpaired(const spar_stored runs[2]) {
    static const char *const kinds[][2] = {{"agents", "agent"}, {"variants", "variant"}};
    bool are_single =
        runs[0].tournament.variant_count == 1 && runs[1].tournament.variant_count == 1;
    json_t *rows = spar_need(json_array());
    for (int i = 0; i < (are_single ? 2 : 4); i++) {
        json_t *own = names_of(&runs[i % 2], kinds[i / 2][0]);
        json_t *other = names_of(&runs[1 - i % 2], kinds[i / 2][0]);
        const char *name;
        json_t *unused;
        json_object_foreach(own, name, unused) {
            if (!json_object_get(other, name)) {
                json_array_append_new(rows, json_pack("{ss,ss,ss}", "kind", kinds[i / 2][1], "name",
                                                      name, "only_in", i % 2 ? "after" : "before"));
            }
        }
        json_decref(own);
        json_decref(other);
    }
    return rows;
}

typedef struct line {
    const spar_variant_pair *pair;
    int index;
    spar_estimate change;
    int clarity; /* 2 for a change, 1 for noise, 0 if no match differed. */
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

static void weigh_apart(line *self, const spar_change *change, double z) {
    self->change = spar_change_apart(change, spar_measure_is_share(measure_of(self)), z);
    self->clarity = 1 + (self->change.low > 0 || self->change.high < 0);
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
        self->clarity = 1 + (self->change.low > 0 || self->change.high < 0);
        self->size = 2 * fabs(differences->sum) / change->magnitude;
    }
}

static int by_importance(const void *left, const void *right) {
    const line *a = left;
    const line *b = right;
    if (a->clarity != b->clarity || a->size != b->size) {
        return a->clarity != b->clarity ? b->clarity - a->clarity : a->size < b->size ? 1 : -1;
    }
    return a->pair != b->pair ? (a->pair > b->pair) - (a->pair < b->pair) : a->index - b->index;
}

static json_t *describe_line(const line *self) {
    static const char *const verdicts[] = {"same", "noise", "changed"};
    const spar_variant_pair *pair = self->pair;
    const spar_change *change = &pair->changes[self->index];
    double before = mean_before(change);
    return json_pack("{ss,ss,ss,ss,so,so,so,so*,so*}", "variant", pair->variants[1]->name, "agent",
                     pair->variants[0]->entrants[self->index / pair->quantity_count].name, "column",
                     pair->quantities[self->index % pair->quantity_count].name, "verdict",
                     verdicts[self->clarity], "before", spar_json_rounded(before, 1e6), "after",
                     spar_json_rounded(before + self->change.value, 1e6), "change",
                     spar_json_rounded(self->change.value, 1e6), "change_lo",
                     self->clarity ? spar_json_rounded(self->change.low, 1e6) : NULL, "change_hi",
                     self->clarity ? spar_json_rounded(self->change.high, 1e6) : NULL);
}

static json_t *describe_changes(const spar_pairing *pairing) {
    spar_text room = {0};
    int tested = 0;
    for (const spar_variant_pair *pair = pairing->pairs; pair < pairing->pairs + pairing->count;
         pair++) {
        for (int i = 0;
             pair->variants[0] && i < pair->variants[0]->schedule.agents * pair->quantity_count;
             i++) {
            line own = {pair, .index = i};
            if (is_worth_a_line(&own)) {
                spar_text_append(&room, &own, sizeof own);
                tested += is_apart(&pair->changes[i]) || !is_same(&pair->changes[i].differences);
            }
        }
    }
    line *lines = spar_need(room.failed ? NULL : room.data);
    size_t count = room.length / sizeof(line);
    double z = spar_joint_z(tested);
    for (size_t i = 0; i < count; i++) {
        weigh(&lines[i], z);
    }
    qsort(lines, count, sizeof *lines, by_importance);
    json_t *rows = spar_need(json_array());
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(rows, describe_line(&lines[i]));
    }
    spar_text_free(&room);
    return rows;
}

/* A run that could stop on what it saw needs intervals that allow for that. */
static double claims_z(const spar_stored runs[2], int64_t seeds) {
    bool could_stop = json_object_get(runs[0].tournament.judging, "stop") ||
                      json_object_get(runs[1].tournament.judging, "stop");
    return could_stop ? spar_sequence_z((double)seeds) : SPAR_Z95;
}

/* How far the runs could be paired, and all that a reader must know of it. */
static void describe_imports(json_t *comparison, const spar_stored runs[2],
                             const spar_pairing *pairing) {
    json_t *notes = spar_need(json_array());
    if (pairing->why_apart) {
        json_array_append_new(
            notes,
            json_sprintf("The comparison is unpaired, since %s: %s matches stand against %s.",
                         pairing->why_apart, spar_format_count(pairing->apart[0]).text,
                         spar_format_count(pairing->apart[1]).text));
        json_array_append_new(notes,
                              json_string("So a change may also come from a different mix of "
                                          "opponents, seats, sides or maps."));
    }
    for (int run = 0; !pairing->why_apart && run < 2; run++) {
        int64_t rest =
            spar_json_get_integer(json_object_get(runs[run].manifest, "progress"), "matches") -
            pairing->matches - pairing->dropped;
        if (rest > 0) {
            json_array_append_new(
                notes,
                json_sprintf("Matches of the %s run that have no partner, and are left out: %s.",
                             run ? "second" : "first", spar_format_count(rest).text));
        }
    }
    json_object_update_new(comparison,
                           json_pack("{sb,s[],sb,so}", "code_differs", false, "agents_that_differ",
                                     "imported", true, "notes", notes));
}

json_t *spar_comparison_new(spar_stored runs[2], const char *claims, spar_error *error) {
    const char *games[] = {runs[0].tournament.game->table.name,
                           runs[1].tournament.game->table.name};
    int imports =
        !!spar_manifest_import(runs[0].manifest) + !!spar_manifest_import(runs[1].manifest);
    if (!imports && strcmp(games[0], games[1]) != 0) {
        spar_error_set(error, "%s is a run of %s, but %s of %s", runs[0].folder, games[0],
                       runs[1].folder, games[1]);
        return NULL;
    }
    if (claims && !spar_gate_read(runs, claims, error)) {
        return NULL;
    }
    spar_pairing pairing;
    json_t *comparison = NULL;
    if (spar_pairing_read(&pairing, runs, claims != NULL, error)) {
        json_t *params = json_array();
        for (const spar_variant_pair *pair = pairing.pairs; pair < pairing.pairs + pairing.count;
             pair++) {
            /* An import has at most a few of a game's parameters. */
            if (pair->variants[0] && imports != 1) {
                add_differences(params, pair->variants[1]->name, params_of(pair->variants[0]),
                                params_of(pair->variants[1]));
                add_scenario_differences(params, pair);
            }
        }
        bool same_code = json_equal(json_object_get(runs[0].manifest, "fingerprints"),
                                    json_object_get(runs[1].manifest, "fingerprints"));
        comparison = spar_need(
            json_pack("{sb,sI,sI,sI,so,sb,so,so,so}", "paired", !pairing.why_apart, "seeds",
                      (json_int_t)pairing.seeds, "matches", (json_int_t)pairing.matches, "dropped",
                      (json_int_t)pairing.dropped, "params", params, "code_differs", !same_code,
                      "agents_that_differ", agents_that_differ(runs), "unpaired",
                      list_unpaired(runs), "changes", describe_changes(&pairing)));
    }
    if (comparison && imports) {
        describe_imports(comparison, runs, &pairing);
    }
    if (comparison && claims) {
        json_object_set_new(comparison, "claims",
                            spar_verdicts_to_json(spar_gate_verdicts(
                                pairing.evidence, claims_z(runs, pairing.seeds))));
    }
    spar_pairing_free(&pairing);
    return comparison;
}
