/* A variant's pool and sides in run.json. */
#ifndef SPAR_STORED_VENUES_H
#define SPAR_STORED_VENUES_H

#include "tournaments/schedule/tournament.h"

/* Adds "pool", "sides" and "venues" to the variant's object, where it has them. */
void spar_venues_describe(const spar_variant *variant, json_t *object);

/* Gives a restored variant its venues, whose rules are outlines if its own are. */
bool spar_venues_restore(spar_variant *variant, const json_t *stored, spar_pool *pool,
                         spar_error *error);

#endif
