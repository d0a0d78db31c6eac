/* Findings on whether a seat or a side has an edge. */
#include <math.h>

#include "core/util/text.h"
#include "tournaments/report/finder.h"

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

bool spar_find_edge(spar_finder *self, bool of_sides) {
    edge most = {0};
    int count = 0;
    for (int v = 0; v < self->tournament->variant_count; v++) {
        const spar_variant *variant = &self->tournament->variants[v];
        if (of_sides ? !spar_is_imported(variant) : spar_has_fair_seating(variant)) {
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

void spar_find_even_seats(spar_finder *self, const spar_variant *variant) {
    const spar_line *first = &spar_finder_tally(self, variant)->seats[0];
    if (spar_has_fair_seating(variant) && first->sums.n > 0) {
        spar_text text = {0};
        spar_text_add(&text, "No seat has a clear edge: the first scores %s.",
                      spar_finder_phrase(self, first).text);
        spar_finder_say(self, &text);
    }
}

/* The joint fit tells a seat's edge from the strength of those who sat in it. */
void spar_find_fitted_edge(spar_finder *self, const spar_variant *variant) {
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
