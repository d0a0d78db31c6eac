/* The options that the searches share. */
#ifndef SPAR_AGENTS_SEARCH_OPTIONS_H
#define SPAR_AGENTS_SEARCH_OPTIONS_H

#include <spar/agent.h>
#include <spar/integers.h>

enum { MAX_ITERATIONS = 100000000, TO_THE_END = -1 };

/* How a search looks ahead. */
typedef struct search_options {
    bool plans;
    const spar_script *script; /* NULL for random rollouts. */
    int depth;
    int horizon;
    int commit; /* Above 0 only with plans and a script. */
    double margin;
} search_options;

/* clang-format off */
#define PLANS_OPTION                                                                               \
    {"plans", SPAR_BOOL, "true", .help = "Choose among plans, not actions, if the game has them."}

#define SEARCH_OPTIONS                                                                             \
    PLANS_OPTION,                                                                                  \
    {"rollout", SPAR_SCRIPT, "random", .help = "The script that plays rollouts, or random."},      \
    {"rollout_depth", SPAR_INT, "-1", TO_THE_END, 1000000,                                         \
     .help = "Moves in a rollout before the evaluation judges it; -1 plays to the end."},          \
    {"horizon", SPAR_INT, "0", 0, 1000000000,                                                      \
     .help = "Ticks from now at which the evaluation judges a simulation; 0 for no limit."},       \
    {"commit", SPAR_INT, "0", 0, 1000000000,                                                       \
     .help = "Ticks for which a chosen plan stands, with the rollout script filling in."},         \
    {"margin", SPAR_REAL, "0", 0, 1,                                                               \
     .help = "The share of a finished match's value that is its evaluation, not its score."}
/* clang-format on */

static inline bool search_options_read_plans(const spar_rules *rules, spar_setup *setup) {
    return spar_setup_bool(setup, "plans") && rules->max_plans > 0;
}

static inline search_options search_options_read(const spar_rules *rules, spar_setup *setup) {
    search_options lookahead = {.plans = search_options_read_plans(rules, setup)};
    lookahead.script = spar_setup_script(setup, "rollout");
    lookahead.depth = spar_setup_int(setup, "rollout_depth");
    lookahead.horizon = spar_setup_int(setup, "horizon");
    lookahead.commit = lookahead.plans && lookahead.script ? spar_setup_int(setup, "commit") : 0;
    lookahead.margin = spar_setup_real(setup, "margin");
    return lookahead;
}

/* The iteration count at which this call of `act` must stop, for a search that has run `done`. */
static inline int slice_end(const spar_player *player, int done, int budget) {
    return player->slice > 0 ? done + (int)spar_min64(player->slice, budget - done) : budget;
}

#endif
