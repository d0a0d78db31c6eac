/* Counts faults, and withdraws an agent or a variant that keeps failing. It sees matches in order,
 * so it decides alike on any number of threads and after any restart. */
#ifndef SPAR_CONDUCT_H
#define SPAR_CONDUCT_H

#include "core/match.h"
#include "tournaments/schedule/tournament.h"

typedef struct spar_standing {
    int64_t matches;
    int64_t timeouts;
    int streak;          /* Faults in a row. */
    int64_t streak_seed; /* The seed on which they began. */
    bool is_withdrawn;
} spar_standing;

typedef struct spar_conduct {
    spar_standing *variants;   /* For the game's own faults. */
    spar_standing *entrants;   /* Within one variant, */
    spar_standing *identities; /* and across all. */
    bool any_withdrawn;
    /* A match was skipped though nothing was withdrawn: in an outage, or by a shard. */
    bool has_stray_skips;
    int64_t last_stray_skip;

    /* Matches by the status of the seat at fault, and the first of each. */
    int64_t counts[SPAR_SKIPPED + 1];
    int64_t firsts[SPAR_SKIPPED + 1];
    const char *first_agents[SPAR_SKIPPED + 1];
} spar_conduct;

void spar_conduct_init(spar_conduct *conduct, const spar_tournament *tournament);
void spar_conduct_free(spar_conduct *conduct);

/* Returns whether this match withdrew anything. */
bool spar_conduct_add(spar_conduct *conduct, const spar_fixture *fixture,
                      const spar_record *record);

bool spar_conduct_is_withdrawn(const spar_conduct *conduct, const spar_entrant *entrant);
/* From any variant. */
bool spar_conduct_has_withdrawn(const spar_conduct *conduct, const spar_tournament *tournament,
                                int identity);
bool spar_conduct_skips(const spar_conduct *conduct, const spar_fixture *fixture);

#endif
