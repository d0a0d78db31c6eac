/* A party races a rival for relics while a swarm hunts both. See docs/games/relic_race.md. */
#include "relic_race.h"

/* How long an event's frame takes in the viewer, if it gets one. */
static const int frame_milliseconds[EVENTS] = {
    [EVENT_STEP] = 140,   [EVENT_CLAIM] = 700,   [EVENT_DELIVER] = 900, [EVENT_SLAY] = 400,
    [EVENT_PERISH] = 800, [EVENT_BLOCKED] = 400, [EVENT_SEAL] = 600,    [EVENT_TRACK] = 500,
    [EVENT_BEACON] = 700, [EVENT_ALLY] = 600,    [EVENT_SPAWN] = 200,   [EVENT_HOP] = 200,
    [EVENT_BITE] = 300,   [EVENT_KILL] = 900};

void relic_show_event(const relic_play *play, spar_event event, int from, int to) {
    event.tick = play->s->head.ticks;
    spar_event_emit(play->events, event);
    relic_moment moment = {event, from, to};
    spar_event_frame(play->events, &play->s->head, frame_milliseconds[event.kind], &moment);
}

static void declare_state(const relic_rules *r, spar_setup *setup) {
    spar_setup_shape(setup, SEATS, sizeof(relic_state));
    spar_setup_start_stream(setup, "map", offsetof(relic_state, map_dice));
    spar_setup_stream(setup, "spawns", offsetof(relic_state, spawn_dice));
    spar_setup_stream(setup, "swarm", offsetof(relic_state, swarm_dice));
    spar_setup_stream(setup, "combat", offsetof(relic_state, combat_dice));
    spar_setup_stream(setup, "blight", offsetof(relic_state, blight_dice));
    spar_setup_stream(setup, "tower", offsetof(relic_state, tower_dice));
    spar_setup_max_decisions(setup, SEATS * MAX_UNITS * r->turns);
    spar_setup_ending(setup, "decided", "A seat has relics home that the other cannot match.");
    spar_setup_ending(setup, "no_units", "Neither seat has a unit left.");
    spar_setup_ending(setup, "time_limit", "The last turn is over.");
    spar_setup_role(setup, "time_limit", "time_limit");
}

static void compile(void *data, spar_setup *setup) {
    relic_rules *r = data;
    relic_read_params(r, setup);
    relic_lay_out_board(r, setup);
    if (spar_setup_failed(setup)) {
        return;
    }
    declare_state(r, setup);
    RELIC_EVENTS(SPAR_DECLARE_EVENT, SPAR_DECLARE_CAPACITY);
    relic_declare_orders(r, setup);
    relic_declare_plans(r, setup);
    relic_declare_measures(r, setup);
}

static const spar_game game = {
    SPAR_TABLE(spar_game),
    .name = "relic_race",
    .help = "Find hidden relics and carry them home before a rival does, while a swarm hunts both.",
    .params = relic_params,
    .data_size = sizeof(relic_rules),
    .compile = compile,
    .start = relic_start,
    .legal = relic_legal,
    .apply = relic_apply,
    .result = relic_result,
    .hide = relic_hide,
    .sample = relic_sample,
    .is_secret = relic_is_secret,
    .plan_action = relic_plan_action,
    .plans = relic_plans,
    .action_tags = relic_action_tags,
    .is_offered = relic_is_offered,
    .features = relic_features,
    .metrics = relic_metrics,
    .evaluate = relic_evaluate,
    .write = relic_write,
    .picture = relic_picture,
    .scene = relic_scene,
    .field_name = relic_field_name,
    .plan_features = relic_plan_features,
    .target_name = relic_target_name,
    .shortsighted_action = relic_shortsighted_action,
    .observe = relic_observe,
    .agent_defaults =
        "{\"rival\": {\"personality\": \"hunter\"},"
        " \"mcts\": {\"iterations\": 200, \"rollout\": \"champion\", \"margin\": 1, \"horizon\": 8,"
        " \"opponents\": \"rollout\", \"race\": true, \"exploration\": 0.1, \"widening\": 0.4},"
        " \"flat_mc\": {\"iterations\": 120, \"rollout\": \"champion\", \"margin\": 1,"
        " \"horizon\": 8},"
        " \"rhea\": {\"iterations\": 128, \"rollout\": \"champion\", \"margin\": 1, \"horizon\": 8,"
        " \"length\": 2}}",
    .layout = 1,
};

SPAR_EXPORT_GAME(&game);
