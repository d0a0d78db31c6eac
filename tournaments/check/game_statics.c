/* Checks that a game keeps nothing in static variables, which all threads would share. */
#include <stdio.h>

#include "tournaments/check/game_walk.h"
#include "tournaments/runner/statics.h"
#include "tournaments/system/system.h"

/* A search and a script call these, and random play would not. */
static void ask_for_more(spar_match *match, spar_action action) {
    int32_t standing[SPAR_MAX_SEATS];
    spar_state_evaluate(match->rules, match->state, standing);
    spar_seated *mover = spar_player_inner(match->players[match->state->mover]);
    spar_state_features(match->rules, mover->view, mover->player.seat, mover->features);
    spar_player_sample(&mover->player, mover->player.scratch);
    spar_player_plans(&mover->player, mover->view, mover->player.scratch_plans);
}

void spar_walk_check_statics(spar_walk *walk, spar_lane *lane) {
    const spar_rules *rules = walk->rules;
    spar_error ignored;
    spar_agent *random = spar_need(spar_agent_new(rules, "random", &ignored));
    spar_match match = {rules, .seed = 1, .state = walk->state, .on_action = ask_for_more};
    for (int seat = 0; seat < rules->seats; seat++) {
        match.players[seat] = spar_need(spar_player_new(random, &ignored));
    }
    spar_lane_seat(lane, &match, 0);
    /* What is set up on first use is written in the first play only. */
    spar_match_play(&match);
    spar_statics_watch(&match, &(spar_pulse){.seat = SPAR_NOBODY});
    spar_match_play(&match);
    snprintf(walk->checks->place, sizeof walk->checks->place, "seed 1");
    spar_checks_try(walk->checks, SPAR_CHECK_STATICS, !spar_statics_stop(),
                    "it wrote to memory that all matches share. Keep what changes in local "
                    "variables or in the state");
    for (int seat = 0; seat < rules->seats; seat++) {
        spar_player_free(match.players[seat]);
    }
    spar_agent_free(random);
}
