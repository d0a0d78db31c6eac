/* A party races a rival for relics while a swarm hunts both. See docs/games/relic_race.md. */
#include "relic_race.h"

typedef struct event_kind {
    const char *name;
    int milliseconds; /* Of its frame in the viewer, if it gets one. */
    const char *help;
} event_kind;

/* In the order of the EVENT_ constants. Hexes count from 0, row by row from the north-west. */
static const event_kind event_kinds[] = {
    {"step", 140, "Unit `subject` moved from hex `object` to hex `value`."},
    {"claim", 700, "Unit `subject` picked up relic `object` on hex `value`."},
    {"deliver", 900, "Unit `subject` brought relic `object` home, which makes `value`."},
    {"drop", 0, "Unit `subject` died, and relic `object` lies on hex `value`."},
    {"slay", 400, "Unit `subject` killed enemy `object` on hex `value`."},
    {"wound", 0, "Unit `subject` on hex `object` lost `value` to blight, a fight or a shove."},
    {"heal", 0, "Unit `subject` on hex `object` regained `value`."},
    {"perish", 800, "Unit `subject` died of a wound on hex `object`."},
    {"blocked", 400,
     "Unit `subject` was stopped by the other seat's unit `object`, or with -1 took a detour. It "
     "has waited `value` turns."},
    {"shove", 0, "Unit `subject` shoved the other seat's unit `object` off hex `value`."},
    {"seal", 600, "Unit `subject` sealed spawn point `object` on hex `value`."},
    {"found", 0, "The seat found relic `subject` on hex `object`."},
    {"track", 500,
     "Unit `subject` learnt that relic `object` lies in direction `value`, clockwise from 0 for "
     "east."},
    {"beacon", 700, "Unit `subject` showed both seats relic `object` on hex `value`."},
    {"ally", 600, "The tower brought unit `subject` to hex `object`."},
    {"spawn", 200, "Enemy `subject` appeared on hex `object`, with speed `value`."},
    {"hop", 200, "Enemy `subject` moved from hex `object` to hex `value`."},
    {"hesitate", 0, "Enemy `subject` held still on hex `object`."},
    {"vanish", 0, "Enemy `subject` vanished from hex `object`."},
    {"bite", 300, "Enemy `subject` took `value` from the seat's unit `object`, which lives."},
    {"kill", 900, "Enemy `subject` killed the seat's unit `object` by moving on to hex `value`."},
    {"blight", 0, "Blight spread to hex `subject`."},
    {"swarm_full", 0, "Spawn point `subject` made nothing, as 24 enemies are about."},
    {"party_full", 0, "The tower brought nobody, as the seat has had tower.max_allies."},
};

void relic_show_event(const relic_play *play, spar_event event, int from, int to) {
    event.tick = play->s->head.ticks;
    spar_event_emit(play->events, event);
    relic_moment moment = {event, from, to};
    spar_event_frame(play->events, &play->s->head, event_kinds[event.kind].milliseconds, &moment);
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
    for (int kind = 0; kind <= EVENT_PARTY_FULL; kind++) {
        (kind < EVENT_SWARM_FULL ? spar_setup_event : spar_setup_capacity)(
            setup, event_kinds[kind].name, event_kinds[kind].help);
    }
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
    .features = relic_features,
    .metrics = relic_metrics,
    .evaluate = relic_evaluate,
    .write = relic_write,
    .picture = relic_picture,
    .scene = relic_scene,
    .plan_features = relic_plan_features,
    .target_name = relic_target_name,
    .shortsighted_action = relic_shortsighted_action,
    .observe = relic_observe,
    .agent_defaults =
        "{\"rival\": {\"personality\": \"hunter\"},"
        " \"mcts\": {\"iterations\": 200, \"rollout\": \"blocker\", \"margin\": 1, \"horizon\": 8,"
        " \"opponents\": \"rollout\", \"race\": true, \"exploration\": 0.1, \"widening\": 0.4},"
        " \"flat_mc\": {\"iterations\": 120, \"rollout\": \"blocker\", \"margin\": 1,"
        " \"horizon\": 8},"
        " \"rhea\": {\"iterations\": 128, \"rollout\": \"blocker\", \"margin\": 1, \"horizon\": 8,"
        " \"length\": 2}}",
    .layout = 1,
};

SPAR_EXPORT_GAME(&game);
