/* Giants shape a barren planet for villages that settle by themselves. See docs/games/planet.md. */
#include "planet.h"

static size_t reserve(size_t *size, int count, size_t each) {
    size_t offset = *size;
    *size += (size_t)count * each;
    return offset;
}

/* The arrays come in falling order of alignment, so there are no gaps. */
static void declare_state(planet_rules *r, spar_setup *setup) {
    size_t size = sizeof(planet_state);
    reserve(&size, SET_BIOME + r->biome_count, sizeof(tile_set));
    r->at.villages = reserve(&size, r->village.most, sizeof(planet_village));
    r->at.tiles = reserve(&size, r->tile_count, sizeof(planet_tile));
    r->at.sources = reserve(&size, r->tile_count * r->slots, sizeof(planet_source));
    r->at.fields = reserve(&size, r->tile_count * r->element_count, sizeof(int16_t));
    r->at.giants = reserve(&size, r->giant_count, sizeof(planet_giant));
    r->at.intents =
        reserve(&size, r->seats * r->queue_size + r->giant_count, sizeof(planet_intent));
    spar_setup_shape(setup, r->seats, size);
    spar_setup_start_stream(setup, "goals", offsetof(planet_state, deal));
    spar_setup_start_stream(setup, "world", offsetof(planet_state, world));
    spar_setup_stream(setup, "grades", offsetof(planet_state, grades));
    spar_setup_private_turns(setup);
    spar_setup_max_decisions(setup, 3 * r->seats * r->turns + r->giant_count);
    spar_setup_ending(setup, "era_over", "The last turn is over.");
    if (!r->rivals) {
        spar_setup_cooperative(setup);
    }
}

static void compile(void *data, spar_setup *setup) {
    static void (*const stages[])(planet_rules *, spar_setup *) = {
        planet_read_numbers, planet_build_world, planet_read_content,   planet_read_species,
        planet_read_giants,  declare_state,      planet_declare_actions};
    for (int i = 0; i < SPAR_COUNT(stages); i++) {
        stages[i](data, setup);
        if (spar_setup_failed(setup)) {
            return;
        }
    }
    PLANET_EVENTS(SPAR_DECLARE_EVENT, SPAR_DECLARE_CAPACITY);
    planet_declare_plans(data, setup);
    planet_declare_measures(data, setup);
}

/* Whole eras are too chaotic to compare moves by, so a search looks six turns ahead. */
#define LOOK_AHEAD "\"rollout\": \"champion\", \"horizon\": 24, \"margin\": 1"

static const spar_game game = {
    SPAR_TABLE(spar_game),
    .name = "planet",
    .help = "Have giants shape a barren planet, so that the villages that settle it prosper.",
    .params = planet_params,
    .data_size = sizeof(planet_rules),
    .compile = compile,
    .start = planet_start,
    .legal = planet_legal,
    .apply = planet_apply,
    .result = planet_result,
    .hide = planet_hide,
    .sample = planet_sample,
    .plan_action = planet_plan_action,
    .features = planet_features,
    .metrics = planet_metrics,
    .evaluate = planet_evaluate,
    .write = planet_write,
    .picture = planet_picture,
    .scene = planet_scene,
    .field_name = planet_field_name,
    .target_name = planet_target_name,
    .observe = planet_observe,
    .agent_defaults = "{\"mcts\": {\"iterations\": 100, \"exploration\": 0.01, \"reuse\": false,"
                      " \"opponents\": \"rollout\", " LOOK_AHEAD "},"
                      " \"flat_mc\": {\"iterations\": 60, " LOOK_AHEAD "},"
                      " \"rhea\": {\"iterations\": 80, \"length\": 2, " LOOK_AHEAD "},"
                      " \"rival\": {\"personality\": \"steward\"}}",
    .layout = 1,
};

SPAR_EXPORT_GAME(&game);
