/* Catches writes to the memory that all matches in a process share: the static variables of a
 * match's game and agents, the agents' settings, and what other threads got from malloc. The pages
 * are made read-only, so even a write that leaves a value as it was is seen. Only for a child in
 * which one thread runs at a time. */
#ifndef SPAR_STATICS_H
#define SPAR_STATICS_H

#include "core/player/match.h"

/* A bit for each seat, and this one. */
typedef uint32_t spar_culprits;
#define SPAR_GAME_CULPRIT (UINT32_C(1) << SPAR_MAX_SEATS)

/* For a match that has its players. `heartbeat` tells whose code is running. The heap is watched
 * only from a new thread, which has to have made the match and its players itself. */
void spar_statics_watch(const spar_match *match, const spar_heartbeat *heartbeat);

/* A write is let through, and so are others until this is called. Call it between decisions. */
void spar_statics_rearm(void);

/* Call it before the process's first match, so that all which that allocates is on the heap. */
void spar_statics_prepare(void);

/* Ends the watch, and returns who wrote. */
spar_culprits spar_statics_stop(void);

#endif
