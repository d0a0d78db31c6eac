#include "tournaments/report/findings.h"

#include <math.h>
#include <stdlib.h>

#include "core/json.h"
#include "core/text.h"
#include "tournaments/report/finder.h"
#include "tournaments/report/telling.h"

enum { STALL_PERCENT = 10, FEWEST_SEEDS = 10 };

/* Fixed or imported line-ups give a seat its agent's strength. */
static bool has_fair_seating(const spar_variant *variant) {
    return spar_variant_is_contest(variant) && variant->schedule.kind != SPAR_LINEUPS &&
           !spar_is_imported(variant);
}

static bool has_meetings(const spar_variant *variant) {
    return variant->schedule.agents > 1 && variant->schedule.kind != SPAR_SELF_PLAY;
}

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

static void find_leader(spar_finder *self, const spar_variant *variant) {
    int best = best_agent(self, variant);
    int peer = find_peer(self, variant, best);
    const spar_line *line = &spar_finder_tally(self, variant)->agents[best];
    bool is_contest = spar_variant_is_contest(variant);
    if (line->sums.n == 0 || (is_contest && !has_meetings(variant))) {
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
static void find_ruler(spar_finder *self) {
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

typedef struct swing {
    const char *agent;
    const spar_variant *variants[2]; /* Where it did worst and best. */
    const spar_line *lines[2];
} swing;

static void note_swing(swing *self, const spar_variant *variant, const spar_line *line) {
    for (int end = 0; line->sums.n > 0 && end < 2; end++) {
        if (!self->lines[end] || (end ? spar_line_mean(line) > spar_line_mean(self->lines[end])
                                      : spar_line_mean(line) < spar_line_mean(self->lines[end]))) {
            self->variants[end] = variant;
            self->lines[end] = line;
        }
    }
}

/* Returns whether there is an agent whose score the variants move. */
static bool find_swing(spar_finder *self) {
    const spar_tournament *tournament = self->tournament;
    swing *swings = spar_new((size_t)tournament->identity_count, sizeof *swings);
    for (int v = 0; v < tournament->variant_count; v++) {
        const spar_variant *variant = &tournament->variants[v];
        for (int i = 0; i < variant->schedule.agents; i++) {
            swing *own = &swings[variant->entrants[i].identity];
            own->agent = variant->entrants[i].name;
            note_swing(own, variant, &spar_finder_tally(self, variant)->agents[i]);
        }
    }
    const swing *widest = NULL;
    double most = 0;
    for (const swing *own = swings; own < swings + tournament->identity_count; own++) {
        double gap = own->lines[0] ? spar_finder_bounds(self, own->lines[1]).low -
                                         spar_finder_bounds(self, own->lines[0]).high
                                   : 0;
        widest = gap > most ? own : widest;
        most = fmax(most, gap);
    }
    if (widest) {
        spar_text text = {0};
        spar_text_add(&text, "The variants move %s the most: from %g%% in %s to %g%% in %s.",
                      widest->agent, spar_percent(spar_line_mean(widest->lines[0])),
                      widest->variants[0]->name, spar_percent(spar_line_mean(widest->lines[1])),
                      widest->variants[1]->name);
        spar_finder_say(self, &text);
    }
    free(swings);
    return widest != NULL;
}

/* The variant in which the best and the worst agent are nearest. */
static void find_most_even(spar_finder *self) {
    swing nearest = {0};
    double least = INFINITY;
    for (int v = 0; v < self->tournament->variant_count; v++) {
        const spar_variant *variant = &self->tournament->variants[v];
        if (!has_fair_seating(variant) || !has_meetings(variant)) {
            return;
        }
        swing field = {0};
        for (int i = 0; i < variant->schedule.agents; i++) {
            note_swing(&field, variant, &spar_finder_tally(self, variant)->agents[i]);
        }
        if (field.lines[0] &&
            spar_line_mean(field.lines[1]) - spar_line_mean(field.lines[0]) < least) {
            least = spar_line_mean(field.lines[1]) - spar_line_mean(field.lines[0]);
            nearest = field;
        }
    }
    if (nearest.lines[0]) {
        spar_text text = {0};
        spar_text_add(&text, "On these seeds the agents came closest in %s, at %g%% to %g%%.",
                      nearest.variants[0]->name, spar_percent(spar_line_mean(nearest.lines[0])),
                      spar_percent(spar_line_mean(nearest.lines[1])));
        spar_finder_say(self, &text);
    }
}

/* A seat or a side whose score is above the mean of them all. */
typedef struct edge {
    const spar_variant *variant;
    const spar_line *line;
    int index;
    double size;
} edge;

static edge find_edge_in(const spar_finder *self, const spar_variant *variant, bool of_sides) {
    int count = of_sides ? variant->sides.count : variant->schedule.seats;
    const spar_variant_tally *tally = spar_finder_tally(self, variant);
    double fair = 0;
    edge found = {variant};
    for (int i = 0; i < count; i++) {
        const spar_line *line =
            of_sides ? &tally->sides[i * (count + 1) + count] : &tally->seats[i];
        fair += spar_line_mean(line) / count;
        if (line->sums.n == 0) {
            return (edge){0};
        }
        if (!found.line || spar_line_mean(line) > spar_line_mean(found.line)) {
            found.line = line;
            found.index = i;
        }
    }
    bool is_clear = found.line && spar_finder_bounds(self, found.line).low > fair + 1e-9;
    found.size = is_clear ? spar_line_mean(found.line) - fair : 0;
    return found;
}

/* Returns whether there is one. */
static bool find_edge(spar_finder *self, bool of_sides) {
    edge most = {0};
    int count = 0;
    for (int v = 0; v < self->tournament->variant_count; v++) {
        const spar_variant *variant = &self->tournament->variants[v];
        if (of_sides ? !spar_is_imported(variant) : has_fair_seating(variant)) {
            edge found = find_edge_in(self, variant, of_sides);
            count += found.size > 0;
            most = found.size > most.size ? found : most;
        }
    }
    if (!most.line) {
        return false;
    }
    spar_text text = {0};
    if (of_sides) {
        spar_text_add(&text, "The side %s", most.variant->sides.names[most.index]);
    } else {
        spar_text_add(&text, "Seat %d", most.index);
    }
    spar_text_add(&text, " has an edge: it scores %s", spar_finder_phrase(self, most.line).text);
    if (self->tournament->variant_count > 1) {
        spar_text_add(&text, " in %s", most.variant->name);
    }
    spar_text_add(&text, ".");
    if (count > 1) {
        spar_text_add(&text, " Some %s has one in %d variants.", of_sides ? "side" : "seat", count);
    }
    spar_finder_say(self, &text);
    return true;
}

static void note_even_seats(spar_finder *self, const spar_variant *variant) {
    const spar_line *first = &spar_finder_tally(self, variant)->seats[0];
    if (has_fair_seating(variant) && first->sums.n > 0) {
        spar_text text = {0};
        spar_text_add(&text, "No seat has a clear edge: the first scores %s.",
                      spar_finder_phrase(self, first).text);
        spar_finder_say(self, &text);
    }
}

/* The joint fit tells a seat's edge from the strength of those who sat in it. */
static void find_fitted_edge(spar_finder *self, const spar_variant *variant) {
    spar_rating ratings[SPAR_MAX_AGENTS + 1];
    spar_ratings_fit(&spar_finder_tally(self, variant)->ratings, self->z, ratings);
    spar_estimate elo = ratings[variant->schedule.agents].elo;
    if (elo.low > 0 || elo.high < 0) {
        spar_text text = {0};
        spar_text_add(
            &text,
            "The %s seat has an edge of about %.0f Elo, with the agents' strength allowed for.",
            elo.value > 0 ? "earlier" : "later", fabs(elo.value));
        spar_finder_say(self, &text);
    }
}

static void find_hopeless(spar_finder *self, const spar_variant *variant) {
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

static void find_in_sample(spar_finder *self, const json_t *sample) {
    int64_t matches = spar_json_get_integer(sample, "matches");
    int64_t stalls = spar_json_get_integer(sample, "stalls");
    spar_text text = {0};
    if (stalls && 100 * stalls >= STALL_PERCENT * matches) {
        spar_text_add(&text, "%s of %s matches ran into the time limit.",
                      spar_phrase_count(stalls).text, spar_phrase_count(matches).text);
        spar_finder_say(self, &text);
    }
    spar_error end;
    spar_error_set(&end, " in %s matches.", spar_phrase_count(matches).text);
    spar_finder_say_names(self, "No agent used ", json_object_get(sample, "unused"), "or",
                          end.message);
}

json_t *spar_report_findings(const spar_results *results, const json_t *sample) {
    const spar_tournament *tournament = results->tournament;
    spar_finder self = spar_finder_begin(results);
    if (tournament->variant_count > 1) {
        if (find_swing(&self)) {
            find_most_even(&self);
        }
        find_ruler(&self);
    } else if (!tournament->has_sprt) {
        find_leader(&self, &tournament->variants[0]);
    }
    find_edge(&self, true);
    bool has_edge = find_edge(&self, false);
    if (tournament->variant_count == 1 && spar_is_imported(tournament->variants)) {
        find_fitted_edge(&self, tournament->variants);
    }
    find_in_sample(&self, sample);
    if (tournament->variant_count == 1) {
        find_hopeless(&self, &tournament->variants[0]);
    }
    if (tournament->variant_count == 1 && !has_edge) {
        note_even_seats(&self, &tournament->variants[0]);
    }
    return self.findings;
}
