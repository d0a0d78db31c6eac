/* Findings on what the variants change. */
#include <math.h>
#include <stdlib.h>

#include "core/util/text.h"
#include "tournaments/report/finder.h"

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

bool spar_find_swing(spar_finder *self) {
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
void spar_find_most_even(spar_finder *self) {
    swing nearest = {0};
    double least = INFINITY;
    for (int v = 0; v < self->tournament->variant_count; v++) {
        const spar_variant *variant = &self->tournament->variants[v];
        if (!spar_has_fair_seating(variant) || !spar_has_meetings(variant)) {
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
