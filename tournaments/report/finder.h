/* What the search for a run's findings needs at each step: cautious bounds, and words. The steps
 * themselves are in find_*.c. */
#ifndef SPAR_FINDER_H
#define SPAR_FINDER_H

#include "tournaments/results/results.h"
#include "tournaments/util/format.h"

typedef struct spar_finder {
    const spar_results *results;
    const spar_tournament *tournament;
    double z; /* Wide enough for all the findings to hold at once. */
    json_t *findings;
} spar_finder;

spar_finder spar_finder_begin(const spar_results *results);

const spar_variant_tally *spar_finder_tally(const spar_finder *self, const spar_variant *variant);

/* -1 for a line with no matches. */
double spar_line_mean(const spar_line *line);

/* A line with no matches could be anything. */
spar_estimate spar_finder_bounds(const spar_finder *self, const spar_line *line);

/* Only all or none is 100 or 0. */
double spar_percent(double share);

/* With the interval that the charts show. */
spar_formatted spar_finder_phrase(const spar_finder *self, const spar_line *line);

/* Adds a finding, and frees the text. */
void spar_finder_say(spar_finder *self, spar_text *sentence);

/* A sentence about the keys of an object, if it has any. */
void spar_finder_say_names(spar_finder *self, const char *start, json_t *names, const char *joint,
                           const char *end);

bool spar_has_fair_seating(const spar_variant *variant);
bool spar_has_meetings(const spar_variant *variant);

/* Each of these adds at most one finding. Those that return a truth say whether they did. */
void spar_find_cycle(spar_finder *self);
void spar_find_leader(spar_finder *self, const spar_variant *variant);
void spar_find_ruler(spar_finder *self);
void spar_find_hopeless(spar_finder *self, const spar_variant *variant);
bool spar_find_swing(spar_finder *self);
void spar_find_most_even(spar_finder *self);
bool spar_find_edge(spar_finder *self, bool of_sides);
void spar_find_even_seats(spar_finder *self, const spar_variant *variant);
void spar_find_fitted_edge(spar_finder *self, const spar_variant *variant);

#endif
