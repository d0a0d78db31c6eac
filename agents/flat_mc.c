/* Flat Monte Carlo search: the options and the table. flat_search.h has the algorithm. */
#include "flat_search.h"

static const spar_param options[] = {
    {"iterations", SPAR_INT, "1000", 1, MAX_ITERATIONS,
     .help = "The most rollouts for each decision, shared evenly among the moves."},
    SEARCH_OPTIONS,
    {0},
};

static void compile(void *data, const spar_rules *rules, spar_setup *setup) {
    flat_settings *own = data;
    own->lookahead = search_options_read(rules, setup);
    own->iterations = own->rounds = spar_setup_int(setup, "iterations");
    flat_declare(own, rules, setup);
}

static const spar_agent_type agent = {
    SPAR_TABLE(spar_agent_type),
    .name = "flat_mc",
    .help = "Gives every move the same number of rollouts, and takes the best mean.",
    .act = flat_act,
    .options = options,
    .settings_size = sizeof(flat_settings),
    .compile = compile,
    .flags = SPAR_AGENT_PORTABLE_MEMORY,
    .layout = 1,
};

SPAR_EXPORT_AGENT(&agent);
