/* A match as the viewer takes it: a JSON object, called a replay, that holds every frame as each
 * seat saw it and as it was. Frames come from playing the actions again without the agents, so
 * drawing cannot change a match.
 *
 * These calls run the game's code in this process, and give the slot's heartbeat a beat for each
 * frame. A replay that would be larger than `max_bytes` keeps only every second frame, or fewer. */
#ifndef SPAR_REPLAY_H
#define SPAR_REPLAY_H

#include "tournaments/results/recording.h"
#include "tournaments/runner/worker_slot.h"

enum { SPAR_REPLAY_FORMAT = 1 };

/* A match that has been played, with what the agents said. */
typedef struct spar_match_log {
    spar_recorded match;
    const char *why; /* The reason for a fault, or "". */
    /* The agents' reasons for the first actions, each ended by a NUL. */
    const char *notes;
    size_t notes_size;
} spar_match_log;

json_t *spar_replay_make(const spar_match_log *played, size_t max_bytes, spar_worker_slot *slot,
                         spar_error *error);

/* Plays the match first. Its outcome goes to the slot's record. */
json_t *spar_replay_match(const spar_rules *rules, const spar_agent *const *agents, uint64_t seed,
                          size_t max_bytes, spar_worker_slot *slot, double move_timeout,
                          spar_error *error);

#endif
