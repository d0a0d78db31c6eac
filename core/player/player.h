/* What lies behind a spar_player. */
#ifndef SPAR_CORE_PLAYER_H
#define SPAR_CORE_PLAYER_H

#include <stdatomic.h>

#include "core/expr/expr.h"
#include "core/player/agent.h"

/* Tells a watchdog in another process whose code is running. `beat` moves whenever that changes. */
typedef struct spar_heartbeat {
    _Atomic uint32_t beat;
    _Atomic int32_t seat; /* SPAR_NOBODY while it is the game's or spar's own. */
} spar_heartbeat;

static inline void spar_heartbeat_set(spar_heartbeat *heartbeat, int seat) {
    /* Only one thread writes a heartbeat, so this needs no locked instruction. */
    uint32_t beat = atomic_load_explicit(&heartbeat->beat, memory_order_relaxed);
    atomic_store_explicit(&heartbeat->beat, beat + 1, memory_order_relaxed);
    atomic_store_explicit(&heartbeat->seat, seat, memory_order_relaxed);
}

typedef struct spar_tried {
    int64_t visits;
    double total;
} spar_tried;

typedef struct spar_seated {
    spar_player player;
    const spar_agent *agent;
    spar_heartbeat *heartbeat;
    spar_heartbeat unwatched;

    spar_rng first_rng;
    spar_status status;
    spar_error why;
    spar_text notes;

    /* Carved from `block`. All but the first two are the core's own scratch room. */
    spar_state *view;
    spar_action *legal;
    spar_action *actions;
    int64_t *plan_features;
    spar_value *slots;
    void *pass;
    spar_tried *tried; /* For each action, if `has_reported` in this decision. */
    bool has_reported;

    bool view_is_current; /* For the next decision, by spar_player_follow. */

    /* What the slots already hold, within one decision. */
    bool slots_hold_view;
    bool slots_hold_plan;
    spar_plan plan_in_slots;

    const struct spar_rule *decided; /* The script's rule that last fired. */

    char *block;
    size_t arena_size;
} spar_seated;

static inline spar_seated *spar_player_inner(spar_player *player) {
    return (spar_seated *)player;
}

/* A script's slots follow the features, and the plan features follow these. */
enum {
    SPAR_SLOT_SEAT,
    SPAR_SLOT_TICKS,
    SPAR_SLOT_SINCE_THOUGHT,
    SPAR_SLOT_HELD,
    SPAR_SLOT_TARGET,
    SPAR_EXTRA_SLOTS
};

/* Whether it is a ban that leaves the plan without an action. */
bool spar_player_bans_plan(spar_player *player, const spar_state *state, spar_plan plan);

/* Brings the view up to date within a private turn, by taking the player's own action on it. */
void spar_player_follow(spar_player *player, spar_action action);

/* Points a player at the same agent compiled for other rules, keeping its resource. */
bool spar_player_bind(spar_player *player, const spar_agent *agent, spar_error *error);

/* "ok", "crash" and so on. */
const char *spar_status_name(spar_status status);

#endif
