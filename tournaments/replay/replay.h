/* A match as the viewer takes it: a JSON object, called a replay, that holds every frame as each
 * seat saw it and as it was. Frames come from playing the actions again without the agents, so
 * drawing cannot change a match.
 *
 * It runs the game's code in this process, and gives the slot's heartbeat a beat for each
 * frame. A replay that would be larger than `max_bytes` keeps only every second frame, or fewer. */
#ifndef SPAR_REPLAY_H
#define SPAR_REPLAY_H

#include "tournaments/replay/match_view.h"

enum { SPAR_REPLAY_FORMAT = 2 };

json_t *spar_replay_make(const spar_match_view *match, size_t max_bytes, spar_worker_slot *slot,
                         spar_error *error);

#endif
