/* A variant's pool and sides in run.json. */
#ifndef SPAR_STORED_SCENARIOS_H
#define SPAR_STORED_SCENARIOS_H

#include "tournaments/schedule/tournament.h"

/* Adds "pool", "sides" and "scenarios" to the variant's object, where it has them. */
void spar_scenarios_describe(const spar_variant *variant, json_t *object);

/* Gives a restored variant its scenarios, whose rules are outlines if its own are. */
bool spar_scenarios_restore(spar_variant *variant, const json_t *stored, spar_arena *arena,
                            spar_error *error);

#endif
