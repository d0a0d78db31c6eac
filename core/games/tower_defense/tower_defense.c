/* Towers beside a path stop waves of enemies. See docs/games/tower_defense.md. */
#include "tower_defense.h"

static void declare_state(const td_rules *r, spar_setup *setup) {
    spar_setup_shape(setup, r->seats, sizeof(td_state));
    spar_setup_cooperative(setup);
    spar_setup_stream(setup, "waves", offsetof(td_state, waves));
    int waves = spar_max(MAX_WAVES, r->endless.max_waves);
    int in_a_run = 1 + waves * r->seats + r->site_count * r->max_level;
    spar_setup_max_decisions(setup, in_a_run * (r->is_campaign ? r->campaign.attempts : 1) +
                                        r->stage_count);
    spar_setup_ending(setup, "cleared", "The last wave is over, and lives are left.");
    spar_setup_ending(setup, "overrun", "No lives are left.");
    spar_setup_ending(setup, "campaign_over", "No attempt is left, or no medal.");
    spar_setup_ending(setup, "time_limit", "endless.max_waves is over, or a billion ticks are.");
}

static void compile(void *data, spar_setup *setup) {
    td_rules *r = data;
    td_read_params(r, setup);
    td_read_towers(r, setup);
    td_read_stages(r, setup);
    if (spar_setup_failed(setup)) {
        return;
    }
    declare_state(r, setup);
    TD_EVENTS(SPAR_DECLARE_EVENT, SPAR_DECLARE_CAPACITY);
    td_declare_actions(r, setup);
    td_declare_plans(r, setup);
    td_declare_measures(r, setup);
}

#define LOOK_AHEAD "\"rollout\": \"champion\", \"horizon\": 3000, \"margin\": 0.2"

static const spar_game game = {
    SPAR_TABLE(spar_game),
    .name = "tower_defense",
    .help = "Build towers beside a path, and grow them with levels and cards, alone or in co-op.",
    .params = td_params,
    .data_size = sizeof(td_rules),
    .compile = compile,
    .start = td_start,
    .legal = td_legal,
    .apply = td_apply,
    .result = td_result,
    .plan_action = td_plan_action,
    .plans = td_plans,
    .action_tags = td_action_tags,
    .features = td_features,
    .metrics = td_metrics,
    .evaluate = td_evaluate,
    .write = td_write,
    .picture = td_picture,
    .observe = td_observe,
    .scene = td_scene,
    .field_name = td_field_name,
    .target_name = td_target_name,
    .plan_features = td_plan_features,
    .agent_defaults = "{\"mcts\": {\"iterations\": 20, \"caution\": 2.5, \"opponents\": "
                      "\"rollout\", \"race\": true, " LOOK_AHEAD "},"
                      " \"flat_mc\": {\"iterations\": 16, " LOOK_AHEAD "},"
                      " \"rhea\": {\"iterations\": 16, \"length\": 2, " LOOK_AHEAD "},"
                      " \"rival\": {\"personality\": \"squire\"}}",
    .layout = 1,
};

SPAR_EXPORT_GAME(&game);
