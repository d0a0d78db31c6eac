/* What the search for a run's findings needs at each step: cautious bounds, and words. */
#ifndef SPAR_FINDER_H
#define SPAR_FINDER_H

#include "tournaments/results/results.h"
#include "tournaments/runner/progress.h"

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
spar_phrase spar_finder_phrase(const spar_finder *self, const spar_line *line);

/* Adds a finding, and frees the text. */
void spar_finder_say(spar_finder *self, spar_text *sentence);

/* A sentence about the keys of an object, if it has any. */
void spar_finder_say_names(spar_finder *self, const char *start, json_t *names, const char *joint,
                           const char *end);

#endif
