/* An agent that a search did not find itself: a game's script, or the NPC to exploit. */
#ifndef SPAR_KNOWN_H
#define SPAR_KNOWN_H

#include "tournaments/schedule/tournament.h"

enum { SPAR_MAX_KNOWN = 16 };

typedef struct spar_known_agent {
    const char *name;
    const spar_agent **agents; /* For each scenario. */
    int owned_count;           /* Of those, if they are its own to free. */
} spar_known_agent;

/* `spec` is as on a command line. Free it even if this fails. */
bool spar_known_from_spec(spar_known_agent *known, const spar_variant *variant, const char *spec,
                          spar_error *error);
void spar_known_from_entrant(spar_known_agent *known, const spar_variant *variant, int entrant);
void spar_known_free(spar_known_agent *known);

/* Whether it decides about as fast as a script, as a search's millions of matches need. */
bool spar_known_is_quick(const spar_known_agent *known);

#endif
