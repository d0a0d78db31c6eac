/* A search's moves, which are plans or actions: listing them, and going on with one. */
#ifndef SPAR_AGENTS_MOVES_H
#define SPAR_AGENTS_MOVES_H

#include "search_options.h"

enum { NO_PLAN = -1 };

/* An action, and the plan that goes on to finish the chain that it may start. */
typedef struct move {
    spar_action action;
    spar_plan plan;
} move;

/* The mover's choices. They lie in the player's scratch lists, so only the latest list is valid. */
typedef struct move_list {
    spar_player *player;
    const spar_state *state;
    int count; /* 0 only in a faulty game. */
    bool of_plans;
} move_list;

static inline int max_moves(const spar_rules *rules) {
    return spar_max(rules->max_plans, rules->max_actions);
}

/* Where no plan has an action, the actions themselves are the choices. */
static inline move_list list_moves(spar_player *player, const search_options *lookahead,
                                   const spar_state *state) {
    int plans = lookahead->plans ? spar_player_plans(player, state, player->scratch_plans) : 0;
    int count = plans ? plans : spar_player_legal(player, state, player->scratch_actions);
    return (move_list){player, state, spar_max(count, 0), plans > 0};
}

static inline move move_at(const move_list *choices, int index) {
    spar_player *player = choices->player;
    if (!choices->of_plans) {
        return (move){player->scratch_actions[index], {NO_PLAN, SPAR_ANY_TARGET}};
    }
    spar_plan plan = player->scratch_plans[index];
    return (move){spar_player_plan_action(player, choices->state, plan), plan};
}

/* The move's next action if `state` is part-way through its chain, or else SPAR_NO_ACTION. */
static inline spar_action move_continue(spar_player *player, const spar_state *state,
                                        const move *begun) {
    return state->chain && begun->plan.kind != NO_PLAN
               ? spar_player_plan_action(player, state, begun->plan)
               : SPAR_NO_ACTION;
}

/* Whether a choice made at the tick `since` still stands, under the option `commit`. */
static inline bool move_stands(const search_options *lookahead, const spar_state *state,
                               int since) {
    return lookahead->commit && (state->chain || state->ticks - since < lookahead->commit);
}

/* The action of a standing move's plan whenever it has one, and otherwise the script's. */
static inline spar_action move_pursue(spar_player *player, const search_options *lookahead,
                                      const spar_state *state, const move *standing,
                                      spar_plan *script_plan) {
    bool is_scripts_chain = state->chain && script_plan->kind;
    if (!is_scripts_chain && standing->plan.kind != NO_PLAN) {
        spar_action action = spar_player_plan_action(player, state, standing->plan);
        if (action != SPAR_NO_ACTION) {
            *script_plan = (spar_plan){0};
            return action;
        }
    }
    return spar_script_choose(lookahead->script, player, state, script_plan);
}

#endif
