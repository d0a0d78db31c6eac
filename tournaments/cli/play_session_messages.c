/* What a person at play is told: the picture, the legal actions with their places, and hints. */
#include "core/engine/scene.h"
#include "core/util/text.h"
#include "tournaments/cli/match_view_output.h"
#include "tournaments/cli/play_session.h"
#include "tournaments/runner/guarded_json.h"
#include "tournaments/util/json_rows.h"

typedef struct position {
    const spar_match_view *view;
    const spar_match *match;
    const char *adviser;
} position;

/* For each place, the positions of its shapes among those of the last frame. */
static json_t *find_places(const spar_rules *rules, const spar_state *state, spar_state *room,
                           int32_t *focus) {
    json_t *places = spar_need(json_object());
    SPAR_AUTO(spar_scene_free) spar_scene scene = {0};
    if (!rules->game->scene || !spar_scene_draw(&scene, rules, state, state->mover, NULL, room)) {
        return places;
    }
    *focus = scene.focus;
    for (int i = 0; i < spar_scene_count(&scene); i++) {
        spar_span span = spar_scene_shape(&scene, i)->place;
        if (span.size) {
            spar_auto_text name = {0};
            spar_text_append(&name, scene.store.data + span.start, span.size);
            json_array_append_new(spar_json_list_at(places, spar_text_string(&name)),
                                  json_integer(i));
        }
    }
    return places;
}

/* The longest ending of an action's text that names a place, or NULL. */
static const char *place_of(const char *action, const json_t *places) {
    while (*action && !json_object_get(places, action)) {
        action += strcspn(action, "@: ");
        action += *action != '\0';
    }
    return *action ? action : NULL;
}

/* An action has no help of its own, so it takes that of its namesake or of its last tag. */
static const char *help_of(const spar_rules *rules, const spar_state *view, spar_action action) {
    int plan = spar_rules_find(rules, SPAR_PLANS, spar_rules_name(rules, SPAR_ACTIONS, action));
    if (plan >= 0) {
        return spar_rules_help(rules, SPAR_PLANS, plan);
    }
    int tags[2 * SPAR_MAX_ACTION_TAGS];
    int count = spar_action_tags(rules, view, action, tags);
    return count ? spar_rules_help(rules, SPAR_TAGS, tags[count - 1]) : "";
}

static json_t *list_choices(const void *context, spar_worker_slot *slot) {
    const spar_match *match = ((const position *)context)->match;
    const spar_rules *rules = match->rules;
    SPAR_AUTO_FREE spar_state *view = spar_need(spar_state_new(rules));
    SPAR_AUTO_FREE spar_action *legal = spar_new((size_t)rules->max_actions, sizeof *legal);
    int32_t focus = 0;
    json_auto_t *drawn = find_places(rules, match->state, view, &focus);
    spar_state_view(rules, view, match->state, match->state->mover);
    int count = spar_state_legal(rules, view, legal);
    json_t *actions = json_array();
    json_t *places = json_object();
    for (int i = 0; i < count; i++) {
        const char *text = spar_rules_name(rules, SPAR_ACTIONS, legal[i]);
        const char *place = place_of(text, drawn);
        const char *help = help_of(rules, view, legal[i]);
        json_array_append_new(actions, json_pack("{ss,ss*,ss*}", "action", text, "place", place,
                                                 "help", *help ? help : NULL));
        if (place) {
            json_object_set(places, place, json_object_get(drawn, place));
        }
    }
    spar_auto_text picture = {0};
    if (rules->game->scene && rules->game->picture) {
        spar_view_picture(rules, view, view->mover, &picture);
    }
    return json_pack("{so,so,si,sb,so*}", "actions", actions, "places", places, "focus", focus,
                     "is_chained", view->chain != 0, "picture", json_string(picture.data));
}

/* All that it takes to play on, even if the game's scene crashes. */
static json_t *list_actions(const spar_match *match) {
    const spar_rules *rules = match->rules;
    SPAR_AUTO_FREE spar_action *legal = spar_new((size_t)rules->max_actions, sizeof *legal);
    json_t *actions = json_array();
    for (int i = 0, count = spar_state_legal(rules, match->state, legal); i < count; i++) {
        json_array_append_new(
            actions, json_pack("{ss}", "action", spar_rules_name(rules, SPAR_ACTIONS, legal[i])));
    }
    return spar_need(json_pack("{so,s{}}", "actions", actions, "places"));
}

void spar_session_describe(const spar_match_view *view, const spar_match *match, bool is_turn,
                           json_t *message) {
    spar_error error;
    json_t *replay = spar_match_view_frames(view, &error);
    if (replay) {
        json_object_del(replay, "state_hash");
        json_object_set_new(message, "replay", replay);
    } else {
        json_object_set_new(message, "drawing_fault", json_string(error.message));
    }
    if (is_turn) {
        json_t *choices = replay ? spar_guard_json(view->rules, view->move_timeout, list_choices,
                                                   &(position){view, match}, &error)
                                 : NULL;
        json_object_update_new(message, choices ? choices : list_actions(match));
    }
}

static json_t *advise(const void *context, spar_worker_slot *slot) {
    const position *at = context;
    const spar_match *match = at->match;
    spar_agent *agent = spar_agent_new(match->rules, at->adviser, &slot->why);
    spar_player *player = agent ? spar_player_new(agent, &slot->why) : NULL;
    json_t *hint = NULL;
    if (player && (agent->type.table.flags & SPAR_AGENT_INTERACTIVE)) {
        spar_error_set(&slot->why, "a person cannot give one");
    } else if (player) {
        player->tracing = true;
        player->move_timeout = at->view->move_timeout;
        spar_player_start(player, match->state->mover, match->seed);
        spar_action action = spar_player_think(player, match->state, 0);
        const spar_seated *seated = spar_player_inner(player);
        slot->why = seated->why;
        if (action != SPAR_NO_ACTION) {
            hint = json_pack("{ss,ss,so*}", "agent", agent->name, "action",
                             spar_rules_name(match->rules, SPAR_ACTIONS, action), "reasons",
                             json_string(spar_text_string(&seated->notes)));
        }
    }
    spar_player_free(player);
    spar_agent_free(agent);
    return hint;
}

json_t *spar_session_hint(const spar_match_view *view, const spar_match *match, const char *spec,
                          spar_error *error) {
    json_t *hint = spar_guard_json(view->rules, view->move_timeout, advise,
                                   &(position){view, match, spec}, error);
    if (!hint) {
        spar_error_locate(error, "no hint from %.60s", spec);
    }
    return hint;
}
