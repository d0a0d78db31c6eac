/* A real-time strategy game of hex tiles and supply lines. See docs/games/territory.md. */
#include "territory.h"

static void declare_state(territory_rules *r, spar_setup *setup) {
    size_t tiles = (size_t)r->tiles;
    r->max_stacks = 9 * r->tiles / 4 / r->seats;
    r->max_piles = r->tiles / 4;
    r->tile_size = sizeof(territory_tile) + PATH_TYPES * (size_t)r->max_level;
    r->piles_at = (sizeof(territory_state) + tiles * (r->tile_size + 1) + 3) / 4 * 4;
    r->sides_at = (r->piles_at + (size_t)r->max_piles * sizeof(territory_pile) + 7) / 8 * 8;
    r->stacks_at = sizeof(territory_side) + tiles * sizeof(territory_sight);
    r->side_size = r->stacks_at + (size_t)r->max_stacks * sizeof(territory_stack);
    spar_setup_shape(setup, r->seats, r->sides_at + (size_t)r->seats * r->side_size);
    spar_setup_start_stream(setup, "map", offsetof(territory_state, map));
    spar_setup_private_turns(setup);
    int turns = r->limit_seconds / r->turn_seconds + 1;
    spar_setup_max_decisions(setup, turns * r->seats * (r->orders * (r->max_level + 4) + 3));
    spar_setup_ending(setup, "conquest", "At most one seat still has its home base.");
    spar_setup_ending(setup, "time_limit", "Time ran out, and the sums of tile levels decided.");
}

static void compile(void *data, spar_setup *setup) {
    territory_rules *r = data;
    territory_read_params(r, setup);
    if (!spar_setup_failed(setup)) {
        territory_lay_out_board(r, setup);
    }
    if (spar_setup_failed(setup)) {
        return;
    }
    declare_state(r, setup);
    TERRITORY_EVENTS(SPAR_DECLARE_EVENT, SPAR_DECLARE_CAPACITY);
    territory_declare_orders(r, setup);
    territory_declare_plans(setup);
    territory_declare_measures(r, setup);
}

static bool is_secret(const void *data, const spar_state *state, spar_action action, int observer) {
    return true;
}

/* A search that imagines champion's sharp timing in every seat is easy to exploit. */
#define LOOK_AHEAD "\"rollout\": \"boom\", \"commit\": 120, \"horizon\": 480, \"margin\": 0.5"

static const spar_game game = {
    SPAR_TABLE(spar_game),
    .name = "territory",
    .help = "Give hex tiles rules and lay paths, so that supplies and armies flow under fog.",
    .params = territory_params,
    .data_size = sizeof(territory_rules),
    .compile = compile,
    .start = territory_start,
    .legal = territory_legal,
    .apply = territory_apply,
    .result = territory_result,
    .hide = territory_hide,
    .sample = territory_sample,
    .is_secret = is_secret,
    .plan_action = territory_plan_action,
    .plans = territory_plans,
    .target_name = territory_name_target,
    .features = territory_features,
    .metrics = territory_metrics,
    .evaluate = territory_evaluate,
    .write = territory_write,
    .picture = territory_picture,
    .scene = territory_scene,
    .field_name = territory_field_name,
    .observe = territory_observe,
    .agent_defaults =
        "{\"mcts\": {\"iterations\": 90, " LOOK_AHEAD ", \"exploration\": 0.3, \"reuse\": false,"
        " \"race\": false},"
        " \"flat_mc\": {\"iterations\": 30, " LOOK_AHEAD "},"
        " \"rhea\": {\"iterations\": 32, " LOOK_AHEAD
        ", \"population\": 4, \"samples\": 1, \"length\": 2},"
        " \"rival\": {\"personality\": \"warlord\"}}",
    .layout = 1,
};

SPAR_EXPORT_GAME(&game);
