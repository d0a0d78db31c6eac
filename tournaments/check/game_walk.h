/* One random match of the game suite, shared by the checks of play and the checks of views. */
#ifndef SPAR_GAME_WALK_H
#define SPAR_GAME_WALK_H

#include "core/engine/scene.h"
#include "tournaments/check/check.h"

typedef enum spar_game_check {
    SPAR_CHECK_CLONE,
    SPAR_CHECK_LOCKSTEP,
    SPAR_CHECK_LEGAL,
    SPAR_CHECK_ACTION_TEXT,
    SPAR_CHECK_PLANS,
    SPAR_CHECK_ENDS,
    SPAR_CHECK_RESULTS,
    SPAR_CHECK_PLAYOUT,
    SPAR_CHECK_HIDDEN_FACTS,
    SPAR_CHECK_FUTURE_DICE,
    SPAR_CHECK_SECRET_ACTIONS,
    SPAR_CHECK_FROM_VIEW,
    SPAR_CHECK_PRIVATE_TURNS,
    SPAR_CHECK_SAMPLES_FIT,
    SPAR_CHECK_SAMPLES_DIFFER,
    SPAR_CHECK_SCENE,
    SPAR_CHECK_OBSERVATION,
    SPAR_CHECK_STATICS
} spar_game_check;

enum { SPAR_WALK_SPARES = 4 };

typedef struct spar_walk {
    spar_checks *checks;
    const spar_rules *rules;
    spar_rng rng;
    spar_state *state;
    spar_action *legal; /* The mover's actions in `state`. */
    int legal_count;

    /* Room for any check to use. */
    spar_state *spare[SPAR_WALK_SPARES];
    spar_action *actions;
    spar_plan *plans;
    int64_t *metrics;

    spar_text parts; /* Of the first observation, which every other must match. */
    spar_scene scene;
    int64_t frames;

    int64_t views_that_hid; /* Facts, not counting the streams. */
    int64_t samples_that_varied;
    spar_arena arena;
} spar_walk;

static inline bool spar_walk_same(const spar_walk *walk, const spar_state *a, const spar_state *b) {
    return memcmp(a, b, walk->rules->state_size) == 0;
}

/* All that is checked about views, for every seat, in the state at hand. */
void spar_walk_check_views(spar_walk *walk);
/* Checks the step by `action` from `before` to the state at hand. */
void spar_walk_check_turn(spar_walk *walk, const spar_state *before, spar_action action);

/* Checks the numeric form of every seat's view of the state at hand. */
void spar_walk_check_observations(spar_walk *walk);

/* Counts a frame, and for some has every view drawn. It uses only the last spare state. */
void spar_walk_check_scenes(spar_walk *walk, const spar_state *state, const void *moment);

#endif
