#include "tournaments/replay/lead_in.h"

#include "core/util/text.h"

bool spar_agent_is_quick(const spar_agent *agent) {
    return !agent->max_iterations && !agent->is_unrepeatable && !spar_agent_is_external(agent);
}

spar_action spar_player_force(const spar_match *match, spar_player *player, spar_action action) {
    /* Within a private turn the match goes on to apply the action to this view. */
    spar_seated *seated = spar_player_inner(player);
    spar_state_view(match->rules, seated->view, match->state, player->seat);
    seated->view_is_current = false;
    int count = spar_state_legal(match->rules, seated->view, seated->legal);
    for (int i = 0; i < count; i++) {
        if (seated->legal[i] == action) {
            return action;
        }
    }
    spar_player_fail(player, SPAR_ILLEGAL, "'%s' is not legal this time",
                     spar_rules_name(match->rules, SPAR_ACTIONS, action));
    return SPAR_NO_ACTION;
}

/* A quick agent thinks each move again, and so keeps its commitments and its dice. Once it differs,
 * what it remembers is of another match, so it starts afresh from its view. A search only watches,
 * since thinking again would take as long as the match did. */
spar_action spar_lead_in_take(spar_lead_in *lead_in, size_t number, const spar_match *match,
                              spar_player *player) {
    spar_action action = lead_in->actions[number];
    int seat = player->seat;
    if (spar_agent_is_quick(spar_player_inner(player)->agent) && !lead_in->has_strayed[seat]) {
        if (spar_player_think(player, match->state, 0) == action) {
            return action;
        }
        lead_in->has_strayed[seat] = true;
        spar_player_start(player, seat, match->seed);
        spar_text_clear(&spar_player_inner(player)->notes);
    }
    return spar_player_force(match, player, action);
}
