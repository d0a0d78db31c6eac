/* Two Kings, two lanes and the same waves. Players only shop. See docs/games/lane_race.md. */
#include "lane_race.h"

static void declare_state(const lane_rules *r, spar_setup *setup) {
    size_t lane_size =
        (size_t)r->site_count * sizeof(lane_plot) + (size_t)r->carry * sizeof(lane_creep);
    spar_setup_shape(setup, r->duel ? 2 : 1, sizeof(lane_state) + LANES * lane_size);
    spar_setup_stream(setup, "waves", offsetof(lane_state, waves));
    spar_setup_stream(setup, "raiders0", offsetof(lane_state, raids[0]));
    spar_setup_stream(setup, "raiders1", offsetof(lane_state, raids[1]));
    spar_setup_max_decisions(setup, LANES * r->rounds * (r->site_count + 1));
    spar_setup_ending(setup, "king0_fell", "Seat 0's King fell, and is the lower if both did.");
    spar_setup_ending(setup, "king1_fell", "Seat 1's King fell, and is no higher if both did.");
    spar_setup_ending(setup, "rounds_over", "The last round is over and the field is clear.");
}

static void compile(void *data, spar_setup *setup) {
    lane_rules *r = data;
    lane_read_params(r, setup);
    if (!spar_setup_failed(setup)) {
        lane_plan_waves(r, setup);
        lane_lay_out_board(r, setup);
    }
    if (spar_setup_failed(setup)) {
        return;
    }
    lane_prepare_evaluation(r);
    declare_state(r, setup);
    LANE_EVENTS(SPAR_DECLARE_EVENT, SPAR_DECLARE_CAPACITY);
    lane_declare_shop(r, setup);
    lane_declare_measures(r, setup);
}

/* That a seat is done gives nothing away, since every seat is, once a round. */
static bool is_secret(const void *data, const spar_state *state, spar_action action, int observer) {
    return action != ACTION_DONE;
}

static const spar_game game = {
    SPAR_TABLE(spar_game),
    .name = "lane_race",
    .help = "Shop for posts and shrines, and keep your King healthier than the other lane's.",
    .params = lane_params,
    .data_size = sizeof(lane_rules),
    .compile = compile,
    .start = lane_start,
    .legal = lane_legal,
    .apply = lane_apply,
    .result = lane_result,
    .hide = lane_hide,
    .sample = lane_sample,
    .is_secret = is_secret,
    .plan_action = lane_plan_action,
    .features = lane_features,
    .metrics = lane_metrics,
    .evaluate = lane_evaluate,
    .write = lane_write,
    .picture = lane_picture,
    .scene = lane_scene,
    .field_name = lane_field_name,
    .target_name = lane_target_name,
    .observe = lane_observe,
    .agent_defaults =
        "{\"mcts\": {\"iterations\": 200, \"rollout\": \"champion\", \"margin\": 1,"
        " \"opponents\": \"rollout\", \"race\": true},"
        " \"flat_mc\": {\"iterations\": 200, \"rollout\": \"champion\", \"margin\": 1},"
        " \"rhea\": {\"iterations\": 256, \"rollout\": \"champion\", \"margin\": 1, \"length\": 2},"
        " \"rival\": {\"personality\": \"warden\"}}",
    .layout = 1,
};

SPAR_EXPORT_GAME(&game);
