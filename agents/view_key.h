/* How a search tells positions apart: by what their mover sees. */
#ifndef SPAR_AGENTS_VIEW_KEY_H
#define SPAR_AGENTS_VIEW_KEY_H

#include <spar/agent.h>

/* Whether the same action in the same view always leads to the same view. */
static inline bool is_predictable(const spar_rules *rules) {
    return !rules->has_chance && !rules->has_secrets;
}

/* States with one key have the same choices. `room` holds a state, and is overwritten. */
static inline uint64_t view_key(const spar_rules *rules, const spar_state *state, void *room) {
    spar_state_view(rules, room, state, state->mover);
    return spar_state_hash(rules, room);
}

#endif
