/* Findings on which agents are ahead, and which never win. */
#include "core/util/json.h"
#include "core/util/text.h"
#include "tournaments/analysis/scoring.h"
#include "tournaments/report/finder.h"
#include "tournaments/results/tables.h"

enum { FEWEST_SEEDS = 10 };

static int best_agent(const spar_finder *self, const spar_variant *variant) {
    const spar_line *lines = spar_finder_tally(self, variant)->agents;
    int best = 0;
    for (int i = 1; i < variant->schedule.agents; i++) {
        best = spar_line_mean(&lines[i]) > spar_line_mean(&lines[best]) ? i : best;
    }
    return best;
}

/* In a contest it must have beaten the other when they met. */
static bool is_ahead(const spar_finder *self, const spar_variant *variant, int agent, int other) {
    const spar_variant_tally *tally = spar_finder_tally(self, variant);
    return spar_variant_is_contest(variant)
               ? spar_finder_bounds(self, &tally->pairs[agent * variant->schedule.agents + other])
                         .low > 0.5
               : spar_finder_bounds(self, &tally->agents[agent]).low >
                     spar_finder_bounds(self, &tally->agents[other]).high;
}

/* The best of those that the agent is not clearly ahead of, or -1. */
static int find_peer(const spar_finder *self, const spar_variant *variant, int agent) {
    const spar_line *lines = spar_finder_tally(self, variant)->agents;
    int peer = -1;
    for (int i = 0; i < variant->schedule.agents; i++) {
        if (i != agent && (peer < 0 || spar_line_mean(&lines[i]) > spar_line_mean(&lines[peer])) &&
            !is_ahead(self, variant, agent, i)) {
            peer = i;
        }
    }
    return peer;
}

void spar_find_cycle(spar_finder *self) {
    const spar_tournament *tournament = self->tournament;
    bool is_found = false;
    for (int v = 0; v < tournament->variant_count && !is_found; v++) {
        json_t *cycles = spar_table_cycles(self->results, &tournament->variants[v]);
        is_found = json_array_size(cycles) > 0;
        if (is_found) {
            spar_text text = {0};
            spar_text_add(&text, "There is a cycle");
            if (tournament->variant_count > 1) {
                spar_text_add(&text, " in %s", tournament->variants[v].name);
            }
            spar_text_add(&text, ": ");
            spar_cycle_describe(cycles, 1, &text);
            spar_text_add(&text, ". So scores and Elo depend on who else is in the field.");
            spar_finder_say(self, &text);
        }
        json_decref(cycles);
    }
}

void spar_find_leader(spar_finder *self, const spar_variant *variant) {
    int best = best_agent(self, variant);
    int peer = find_peer(self, variant, best);
    const spar_line *line = &spar_finder_tally(self, variant)->agents[best];
    bool is_contest = spar_variant_is_contest(variant);
    if (line->sums.n == 0 || (is_contest && !spar_has_meetings(variant))) {
        return;
    }
    spar_text text = {0};
    spar_text_add(&text, "%s scores %s", variant->entrants[best].name,
                  spar_finder_phrase(self, line).text);
    if (peer >= 0) {
        spar_text_add(&text, ", the most, but is not clearly ahead of %s",
                      variant->entrants[peer].name);
    } else if (variant->schedule.agents > 1) {
        spar_text_add(&text, " and %s %s", is_contest ? "beats" : "does better than",
                      variant->schedule.agents > 2 ? "every other agent"
                                                   : variant->entrants[1 - best].name);
    }
    spar_text_add(&text, ".");
    spar_finder_say(self, &text);
}

/* Across variants: the agent that is clearly the best in the most of them. */
void spar_find_ruler(spar_finder *self) {
    const spar_tournament *tournament = self->tournament;
    json_t *counts = spar_need(json_object());
    const char *ruler = NULL;
    for (int v = 0; v < tournament->variant_count; v++) {
        const spar_variant *variant = &tournament->variants[v];
        int best = best_agent(self, variant);
        if (variant->schedule.agents > 1 && find_peer(self, variant, best) < 0) {
            const char *name = variant->entrants[best].name;
            int64_t count = spar_json_get_integer(counts, name) + 1;
            json_object_set_new(counts, name, json_integer(count));
            ruler = !ruler || count > spar_json_get_integer(counts, ruler) ? name : ruler;
        }
    }
    if (ruler) {
        spar_text text = {0};
        spar_text_add(&text, "%s is clearly the best agent in %d of the %d variants.", ruler,
                      (int)spar_json_get_integer(counts, ruler), tournament->variant_count);
        spar_finder_say(self, &text);
    }
    json_decref(counts);
}

void spar_find_hopeless(spar_finder *self, const spar_variant *variant) {
    const spar_line *lines = spar_finder_tally(self, variant)->agents;
    json_t *names = spar_need(json_object());
    for (int i = 0; spar_variant_is_contest(variant) && i < variant->schedule.agents; i++) {
        if (lines[i].sums.seeds >= FEWEST_SEEDS && !lines[i].outcomes[SPAR_WIN]) {
            json_object_set(names, variant->entrants[i].name, json_true());
        }
    }
    spar_finder_say_names(self, "", names, "and", " never won.");
    json_decref(names);
}
