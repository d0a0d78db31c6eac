/* The side of the runner that plays. All of it runs in child processes. */
#ifndef SPAR_WORKER_H
#define SPAR_WORKER_H

#include "tournaments/runner/reorder_buffer.h"
#include "tournaments/runner/timeline_recorder.h"
#include "tournaments/runner/worker_slot.h"

/* What one thread keeps from match to match: a player for each agent and seat that it has used. */
typedef struct spar_worker_context {
    const spar_tournament *tournament;
    spar_worker_slot *slot;
    spar_player **players;
    spar_match match;
    spar_timeline_recorder recorder;
    int64_t followed; /* Matches, from the first. The slot needs room for their trajectories. */
} spar_worker_context;

void spar_worker_context_init(spar_worker_context *worker, const spar_tournament *tournament,
                              spar_worker_slot *slot);
void spar_worker_context_free(spar_worker_context *worker);

/* Gives the worker's match the fixture's rules, seed and players. */
void spar_worker_context_seat(spar_worker_context *worker, const spar_fixture *fixture);

/* Does that, and plays it into the slot's record. */
void spar_worker_context_play(spar_worker_context *worker, const spar_fixture *fixture);

/* Plays the reorder buffer's matches on an OpenMP thread for each slot, until its limit. */
void spar_team_play(const spar_tournament *tournament, spar_reorder_buffer *reorder,
                    const spar_worker_slots *slots);

typedef enum spar_scrutiny {
    SPAR_TRUSTED,
    SPAR_SUSPECT, /* Its record keeps up with every step. */
    SPAR_PROBED   /* And a probe tells the game's faults from the agents'. */
} spar_scrutiny;

typedef struct spar_solo_match {
    const spar_tournament *tournament;
    spar_fixture fixture;
    spar_worker_slot *slot;
    spar_scrutiny scrutiny;
} spar_solo_match;

/* Plays a spar_solo_match and no other. */
void spar_solo_play(void *match);

#endif
