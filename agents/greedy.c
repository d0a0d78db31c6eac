/* A search of one ply: flat_search.h with no rollout, so a move's value is the game's evaluation
 * after it. */
#include "flat_search.h"
#include "view_key.h"

static const spar_param options[] = {
    {"samples", SPAR_INT, "8", 1, 10000,
     .help = "Tries of each move, in a game with chance or secrets."},
    PLANS_OPTION,
    {0},
};

static void compile(void *data, const spar_rules *rules, spar_setup *setup) {
    flat_settings *own = data;
    own->lookahead = (search_options){.plans = search_options_read_plans(rules, setup), .depth = 0};
    own->rounds = is_predictable(rules) ? 1 : spar_setup_int(setup, "samples");
    int64_t most = (int64_t)own->rounds * max_moves(rules);
    own->iterations = (int)spar_min64(most, MAX_ITERATIONS);
    flat_declare(own, rules, setup);
}

static const spar_agent_type agent = {
    SPAR_TABLE(spar_agent_type),
    .name = "greedy",
    .help = "Takes the move after which the game's evaluation is best.",
    .act = flat_act,
    .options = options,
    .settings_size = sizeof(flat_settings),
    .compile = compile,
    .flags = SPAR_AGENT_PORTABLE_MEMORY,
    .layout = 1,
};

SPAR_EXPORT_AGENT(&agent);
