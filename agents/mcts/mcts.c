/* Monte Carlo tree search (MCTS): the agent's options, its budget and its final choice. That is the
 * most visited move, unless a proof says otherwise. With a rollout script, a race against the
 * script's move takes the place of the tree.
 *
 *     search.c     one iteration, and information sets
 *     select.h     UCB1 and progressive widening
 *     guide.h      a network as the prior and the value
 *     tree.c       the nodes, in a transposition table
 *     solver.h     proofs of wins and losses
 *     race.c       sequential halving of the moves
 *     evidence.h   when a race leaves the script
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
    {"race", SPAR_BOOL, "true",
     .help = "With a rollout script, race the moves against its own, in place of a tree."},
    {"caution", SPAR_REAL, "1", 0, 100,
     .help = "In a race, scales the evidence that it takes to leave the script."},
    {"net", SPAR_TEXT, "",
     .help = "The path of a network, to guide the tree and to take the place of rollouts."},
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
    own->network = spar_setup_network(setup, "net");
    if (own->network) {
        own->lookahead =
            (search_options){spar_network_has_plans(own->network), .margin = own->lookahead.margin};
    }
    own->exploration = (float)spar_setup_real(setup, "exploration");
    own->widening = (float)spar_setup_real(setup, "widening");
    own->caution = spar_setup_real(setup, "caution");
    own->reuses = spar_setup_bool(setup, "reuse");
    own->searches_others = spar_setup_choice(setup, "opponents") == OPPONENTS_IN_TREE &&
                           rules->seats > 1 && !own->lookahead.commit;
    own->is_exact = is_predictable(rules) && (own->searches_others || rules->seats == 1);
    /* Against a seat with nothing left to luck, one line of scripted play says little, and a tree
     * sees the replies that the script does not. */
    own->races = spar_setup_bool(setup, "race") && own->lookahead.script &&
                 !(is_predictable(rules) && own->searches_others);
    if (own->races) {
        spar_setup_memory(setup, sizeof(progress) + race_size(rules), 0);
        return;
    }
    /* Plans leave actions out, and with three seats a tie for one decides between the others. */
    own->solves = spar_setup_bool(setup, "solver") && own->is_exact && !own->lookahead.plans &&
                  rules->seats <= 2;
    size_t bytes = (size_t)spar_setup_int(setup, "memory_mb") << 20;
    own->shape = spar_tree_shape(rules, bytes, own->iterations);
    spar_setup_memory(setup, sizeof(progress) + rules->state_size, own->shape.size);
}

static void begin_tree(spar_player *player) {
    const settings *own = player->settings;
    progress *search = player->memory;
    if (own->reuses) {
        spar_tree_prune(player, &own->shape);
    } else {
        spar_tree_clear(player, &own->shape);
    }
    search->root = node_link_to(player, spar_mcts_root(player));
}

static void begin_search(spar_player *player) {
    const settings *own = player->settings;
    progress *search = player->memory;
    if (own->races) {
        spar_race_begin(race_of(player), player, &own->lookahead);
    } else {
        begin_tree(player);
    }
    search->samples = spar_rng_split(&player->rng);
    search->iterations = search->steps = search->has_secret = 0;
    search->seconds = 0;
}

static bool is_finished(const spar_player *player) {
    const settings *own = player->settings;
    const progress *search = player->memory;
    if (search->iterations == own->iterations || (own->steps && search->steps == own->steps) ||
        (own->seconds > 0 && search->seconds >= own->seconds)) {
        return true;
    }
    if (own->races) {
        return race_of(player)->survivors == 1;
    }
    return is_proven(node_at(player, search->root)->proven);
}

static double budget_spent(const settings *own, const progress *search) {
    double by_count = own->steps ? (double)search->steps / own->steps
                                 : (double)search->iterations / own->iterations;
    double by_time = own->seconds > 0 ? search->seconds / own->seconds : 0;
    return by_time > by_count ? by_time : by_count;
}

static void iterate(spar_player *player) {
    const settings *own = player->settings;
    progress *search = player->memory;
    simulation sim = simulation_new(player, &own->lookahead);
    sim.counts_steps = own->steps > 0;
    if (own->steps) {
        sim.steps_left = spar_min(sim.steps_left, own->steps - search->steps);
    }
    int allowed = sim.steps_left;

    trial outcome = {0};
    if (own->races) {
        outcome = spar_race_simulate(race_of(player), &sim, &search->samples);
    } else {
        spar_mcts_iterate(&sim);
    }

    if (own->steps) {
        /* One that takes no step must still bring the end of the search nearer. */
        search->steps += spar_max(allowed - sim.steps_left, 1);
    }
    search->iterations++;
    player->iterations++;
    /* The last steps of a budget may stop short of where the others were judged on this sample. */
    bool is_cut = own->steps && search->steps == own->steps && !spar_state_is_over(sim.state);
    if (own->races && !is_cut) {
        spar_race_record(race_of(player), outcome, budget_spent(own, search), own->caution);
    }
}

static double read_clock(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void run_slice(spar_player *player) {
    const settings *own = player->settings;
    progress *search = player->memory;
    double before = own->seconds > 0 ? read_clock() : 0;
    int end = slice_end(player, search->iterations, own->iterations);
    while (search->iterations < end && !is_finished(player)) {
        iterate(player);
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
    ranking best = {player};
    for (const edge *next = root->edges; next < root->edges + root->count; next++) {
        ranking_offer(&best, (candidate){next->choice, merit(root, next), next->mean, next->visits,
                                         is_proven(next->proven)});
    }
    return ranking_announce(&best);
}

static spar_action act(spar_player *player) {
    const settings *own = player->settings;
    progress *search = player->memory;
    if (!player->resumed) {
        /* A race sees for itself whether there is a choice, since its script may add one. */
        spar_action obvious = own->races
                                  ? commitment_continue(&search->last, player, &own->lookahead)
                                  : commitment_follow(&search->last, player, &own->lookahead);
        if (obvious != SPAR_NO_ACTION) {
            return obvious;
        }
        begin_search(player);
    }
    run_slice(player);
    if (!is_finished(player)) {
        return SPAR_THINKING;
    }
    if (own->races) {
        return spar_race_choose(race_of(player), player, own->caution, &search->last);
    }
    move chosen = choose(player, node_at(player, search->root));
    if (!own->reuses) {
        player->arena_used = 0;
    }
    return commitment_make(&search->last, chosen);
}

/* Layout 1 differs in its races alone. A tree finds its nodes by hashes of the game's bytes, so it
 * is of no more use once those change. The choice that the agent is carrying out always is. */
static bool migrate(spar_player *player, const spar_saved_memory *saved) {
    const settings *own = player->settings;
    if (!saved->layout || saved->memory_size < sizeof(progress)) {
        return false;
    }
    bool is_same_game = saved->game_layout && saved->game_layout == player->rules->game->layout;
    if (!own->races && is_same_game && saved->arena_used <= own->shape.size &&
        saved->memory_size == sizeof(progress) + player->rules->state_size) {
        memcpy(player->memory, saved->memory, saved->memory_size);
        memcpy(player->arena, saved->arena, saved->arena_used);
        player->arena_used = saved->arena_used;
        return true;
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
    .layout = 2,
};

SPAR_EXPORT_AGENT(&agent);
