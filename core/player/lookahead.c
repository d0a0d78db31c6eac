/* Actions, plans and playouts as one player may use them, with its bans honoured. */
#include "core/player/player.h"

static bool is_bound(const spar_player *player, const spar_state *state) {
    return player->has_bans && state->mover == player->seat;
}

static bool any_banned(spar_player *player, const int *tags, int count) {
    for (int i = 0; i < count; i++) {
        if (spar_player_inner(player)->agent->banned_tags[tags[i]]) {
            return true;
        }
    }
    return false;
}

static bool is_banned(spar_player *player, const spar_state *state, spar_action action) {
    int tags[2 * SPAR_MAX_ACTION_TAGS];
    return action >= 0 && action < player->rules->max_actions &&
           any_banned(player, tags, spar_action_tags(player->rules, state, action, tags));
}

/* Kept out of line, so that a player without bans does not pay for saving its registers. */
__attribute__((noinline)) static int unbanned(spar_player *player, const spar_state *state,
                                              spar_action *actions) {
    int count = spar_state_legal(player->rules, state, actions);
    int kept = 0;
    for (int i = 0; i < count; i++) {
        if (!is_banned(player, state, actions[i])) {
            actions[kept++] = actions[i];
        }
    }
    return kept ? kept : count;
}

int spar_player_legal(spar_player *player, const spar_state *state, spar_action *actions) {
    return is_bound(player, state) ? unbanned(player, state, actions)
                                   : spar_state_legal(player->rules, state, actions);
}

static spar_action ask_game(spar_player *player, const spar_state *state, spar_plan plan) {
    const spar_rules *rules = player->rules;
    if (spar_player_inner(player)->agent->is_shortsighted && state->mover == player->seat) {
        return rules->game->shortsighted_action(rules->data, state, plan);
    }
    return rules->game->plan_action(rules->data, state, plan);
}

static bool has_banned_tag(spar_player *player, spar_plan plan) {
    const spar_item *item = spar_rules_item(player->rules, SPAR_PLANS, plan.kind);
    return any_banned(player, item->tags, item->tag_count);
}

spar_action spar_player_plan_action(spar_player *player, const spar_state *state, spar_plan plan) {
    if (!is_bound(player, state)) {
        return ask_game(player, state, plan);
    }
    if (has_banned_tag(player, plan)) {
        return SPAR_NO_ACTION;
    }
    spar_action action = ask_game(player, state, plan);
    return is_banned(player, state, action) ? SPAR_NO_ACTION : action;
}

bool spar_player_bans_plan(spar_player *player, const spar_state *state, spar_plan plan) {
    return is_bound(player, state) && (has_banned_tag(player, plan) ||
                                       is_banned(player, state, ask_game(player, state, plan)));
}

int spar_player_plans(spar_player *player, const spar_state *state, spar_plan *plans) {
    int count = spar_state_plans(player->rules, state, plans);
    int kept = 0;
    for (int i = 0; i < count; i++) {
        if (spar_player_plan_action(player, state, plans[i]) != SPAR_NO_ACTION) {
            plans[kept++] = plans[i];
        }
    }
    return kept;
}

__attribute__((noinline)) static void play_out_unbanned(spar_player *player, spar_state *state,
                                                        spar_action *actions) {
    for (int left = player->rules->max_decisions; !spar_state_is_over(state); left--) {
        int count = left > 0 ? spar_player_legal(player, state, actions) : 0;
        if (count < 1) {
            spar_state_end(state, SPAR_GAME_FAULT);
            return;
        }
        spar_state_apply(player->rules, state, actions[spar_rng_below(&player->rng, count)], NULL);
    }
}

void spar_player_playout(spar_player *player, spar_state *state) {
    const spar_rules *rules = player->rules;
    spar_action *actions = spar_player_inner(player)->actions;
    if (!player->has_bans && rules->game->playout) {
        rules->game->playout(rules->data, state, &player->rng);
    } else if (!player->has_bans) {
        spar_state_playout(rules, state, &player->rng, actions);
    } else {
        play_out_unbanned(player, state, actions);
    }
}
