/* Monte Carlo tree search (MCTS): the agent's options, its budget and its final choice, which is
 * the most visited move unless a proof or a race says otherwise.
 *
 *     search.c   one iteration, and information sets
 *     select.h   UCB1 and progressive widening
 *     tree.c     the nodes, in a transposition table
 *     solver.h   proofs of wins and losses
 *     race.c     sequential halving at the root
 *
 * Browne et al., "A Survey of Monte Carlo Tree Search Methods", 2012. */
#include <time.h>

#include "../ranking.h"
#include "../view_key.h"
#include "search.h"

enum { OPPONENTS_IN_TREE };

static const spar_param options[] = {
    {"iterations", SPAR_INT, "1000", 1, MAX_ITERATIONS, .help = "Simulations for each decision."},
    {"steps", SPAR_INT, "0", 0, 1000000000,
     .help = "If above 0, the budget instead: simulated actions for each decision."},
    {"seconds", SPAR_REAL, "0", 0, 3600,
     .help = "If above 0, the budget instead: time for each decision. It is not repeatable."},
    {"memory_mb", SPAR_INT, "64", 1, 1024,
     .help = "MiB for the tree. When that is full, the search goes on without growing it."},
    {"exploration", SPAR_REAL, "0.7", 0, 100,
     .help = "UCB1's constant, for values from 0 to 1. More tries weak moves more often."},
    {"widening", SPAR_REAL, "0", 0, 1000,
     .help = "If above 0, a position visited n times tries 1 + widening * sqrt(n) moves."},
    {"solver", SPAR_BOOL, "true", .help = "Prove wins and losses, in games where that is sound."},
    {"reuse", SPAR_BOOL, "true", .help = "Keep the tree from one decision to the next."},
    {"opponents", SPAR_CHOICE, "tree", .choices = "tree|rollout",
     .help = "Whether the other seats are searched too, or just play as in a rollout."},
    {"race", SPAR_BOOL, "false",
     .help = "Race the moves against the rollout script's on shared samples, not by UCB1."},
    {"caution", SPAR_REAL, "1", 0, 100,
     .help = "In a race, the standard errors by which a move must beat the script's."},
    SEARCH_OPTIONS,
    {0},
};

static void read_budget(settings *own, spar_setup *setup) {
    own->steps = spar_setup_int(setup, "steps");
    own->seconds = spar_setup_real(setup, "seconds");
    own->iterations = spar_setup_int(setup, "iterations");
    if (own->steps) {
        own->iterations = spar_min(own->steps, MAX_ITERATIONS);
    } else if (own->seconds > 0) {
        own->iterations = MAX_ITERATIONS;
    }
    if (own->seconds > 0) {
        spar_setup_unrepeatable(setup);
    }
    spar_setup_budget(setup, own->iterations, own->steps);
}

static void compile(void *data, const spar_rules *rules, spar_setup *setup) {
    settings *own = data;
    read_budget(own, setup);
    own->lookahead = search_options_read(rules, setup);
    own->exploration = (float)spar_setup_real(setup, "exploration");
    own->widening = (float)spar_setup_real(setup, "widening");
    own->races = spar_setup_bool(setup, "race") && own->lookahead.script;
    own->caution = spar_setup_real(setup, "caution");
    own->reuses = spar_setup_bool(setup, "reuse");
    own->searches_others = spar_setup_choice(setup, "opponents") == OPPONENTS_IN_TREE &&
                           rules->seats > 1 && !own->lookahead.commit;
    own->is_exact = is_predictable(rules) && (own->searches_others || rules->seats == 1);
    /* Plans leave actions out, and with three seats a tie for one decides between the others. */
    own->solves = spar_setup_bool(setup, "solver") && own->is_exact && !own->races &&
                  !own->lookahead.plans && rules->seats <= 2;
    size_t bytes = (size_t)spar_setup_int(setup, "memory_mb") << 20;
    own->shape = spar_tree_shape(rules, bytes, own->iterations);
    size_t memory = sizeof(progress) + rules->state_size + (own->races ? race_size(rules) : 0);
    spar_setup_memory(setup, memory, own->shape.size);
}

static void begin_search(spar_player *player) {
    const settings *own = player->settings;
    progress *search = player->memory;
    if (own->reuses) {
        spar_tree_prune(player, &own->shape);
    } else {
        spar_tree_clear(player, &own->shape);
    }
    search->root = node_link_to(player, spar_mcts_root(player));
    if (own->races) {
        spar_race_begin(race_of(player), player, &own->lookahead);
    }
    search->samples = spar_rng_split(&player->rng);
    search->iterations = search->steps = search->has_secret = 0;
    search->seconds = 0;
}

static bool is_finished(const spar_player *player) {
    const settings *own = player->settings;
    const progress *search = player->memory;
    return search->iterations == own->iterations || (own->steps && search->steps == own->steps) ||
           (own->seconds > 0 && search->seconds >= own->seconds) ||
           (own->races && race_of(player)->survivors == 1) ||
           is_proven(node_at(player, search->root)->proven);
}

static double read_clock(void) {
    struct timespec now = {0};
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void run_slice(spar_player *player) {
    const settings *own = player->settings;
    progress *search = player->memory;
    double before = own->seconds > 0 ? read_clock() : 0;
    int end = slice_end(player, search->iterations, own->iterations);
    while (search->iterations < end && !is_finished(player)) {
        spar_mcts_iterate(player);
        if (own->seconds > 0) {
            double now = read_clock();
            search->seconds += now > before ? now - before : 0;
            before = now;
        }
    }
}

/* The most visited move is the most trusted, unless a proof says otherwise. Among lost moves it is
 * also the one that took longest to refute. */
static double merit(const node *root, const edge *option) {
    if (is_proven(root->proven)) {
        bool is_best = option->proven.scores[root->mover] == root->proven.scores[root->mover];
        return is_best ? option->visits : -1.0;
    }
    for (int i = 0; is_proven(option->proven) && i < root->count; i++) {
        if (root->edges[i].mean > option->mean || option->mean == 0) {
            return -1;
        }
    }
    return option->visits;
}

static move choose(spar_player *player, const node *root) {
    ranking best = {0};
    for (const edge *next = root->edges; next < root->edges + root->count; next++) {
        ranking_offer(&best, (candidate){next->choice, merit(root, next), next->mean, next->visits,
                                         is_proven(next->proven)});
    }
    return ranking_announce(&best, player);
}

static spar_action act(spar_player *player) {
    const settings *own = player->settings;
    progress *search = player->memory;
    if (!player->resumed) {
        spar_action obvious = commitment_follow(&search->last, player, &own->lookahead);
        if (obvious != SPAR_NO_ACTION) {
            return obvious;
        }
        begin_search(player);
    }
    run_slice(player);
    if (!is_finished(player)) {
        return SPAR_THINKING;
    }
    move chosen = own->races ? spar_race_choose(race_of(player), player, own->caution)
                             : choose(player, node_at(player, search->root));
    if (!own->reuses) {
        player->arena_used = 0;
    }
    return commitment_make(&search->last, chosen);
}

/* The game's layout has changed. The tree finds its nodes by hashes of the old bytes, so it is of
 * no more use, but the choice that the agent is carrying out still is. */
static bool migrate(spar_player *player, const spar_saved_memory *saved) {
    if (saved->layout != 1 || saved->memory_size < sizeof(progress)) {
        return false;
    }
    ((progress *)player->memory)->last = ((const progress *)saved->memory)->last;
    player->resumed = false;
    return true;
}

static const spar_agent_type agent = {
    SPAR_TABLE(spar_agent_type),
    .name = "mcts",
    .help = "Monte Carlo tree search with the options that suit the game: the strong default.",
    .act = act,
    .options = options,
    .settings_size = sizeof(settings),
    .compile = compile,
    .migrate = migrate,
    .layout = 1,
};

SPAR_EXPORT_AGENT(&agent);
