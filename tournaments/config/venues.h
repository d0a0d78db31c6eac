/* The keys `pool` and `sides`, which give a variant more than one set of rules. */
#ifndef SPAR_VENUES_H
#define SPAR_VENUES_H

#include "tournaments/config/variants.h"
#include "tournaments/schedule/tournament.h"

typedef struct spar_venue_source {
    const json_t *config;
    const spar_alternative *variant; /* Its own lists replace the file's. */
    const json_t *agents;
    int first_identity;
    const json_t *pinned; /* Its keys are the parameters that a pool may not change. */
    const char *folder;
} spar_venue_source;

/* Compiles the venues of a variant whose own rules, agents and schedule are compiled. */
bool spar_venues_read(spar_variant *variant, const spar_venue_source *source, spar_pool *pool,
                      spar_error *error);

/* Whether a venue's records are laid out as its variant's. If not, the error says how. */
bool spar_venue_fits(const spar_variant *variant, const spar_venue *venue, spar_error *error);

#endif
