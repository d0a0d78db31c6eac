/* A match as the viewer takes it: a JSON object, called a replay, that holds every frame as each
 * seat saw it and as it was. Frames come from playing the actions again without the agents, so
 * drawing cannot change a match.
 *
 * These calls run the game's code in this process, and give the lane's pulse a beat for each frame.
 * A replay that would be larger than `max_bytes` keeps only every second frame, or fewer. */
#ifndef SPAR_FILM_H
#define SPAR_FILM_H

#include "tournaments/results/recording.h"
#include "tournaments/runner/lane.h"

enum { SPAR_REPLAY_FORMAT = 1 };

typedef struct spar_footage {
    spar_recorded match;
    const char *why; /* The reason for a fault, or "". */
    /* The agents' reasons for the first actions, each ended by a NUL. */
    const char *notes;
    size_t notes_size;
} spar_footage;

json_t *spar_film_make(const spar_footage *footage, size_t max_bytes, spar_lane *lane,
                       spar_error *error);

/* Plays the match first. Its outcome goes to the lane's record. */
json_t *spar_film_match(const spar_rules *rules, const spar_agent *const *agents, uint64_t seed,
                        size_t max_bytes, spar_lane *lane, double move_timeout, spar_error *error);

#endif
