/* UCT, as the textbook has it. An iteration selects moves down the tree by UCB1, expands one
 * move, plays out at random, and adds the scores to the moves on its path. A node tries each
 * move once, and then takes the highest
 *
 *     mean(move) + exploration * sqrt(ln visits(node) / visits(move))
 *
 * The most visited move is played. Each iteration starts from a new sample of the view, and
 * under chance or secrets a move leads to a node for each view that has followed it.
 *
 * Kocsis and Szepesvari, "Bandit Based Monte-Carlo Planning", 2006. */
#include <assert.h>

#include "../ranking.h"
#include "../ucb.h"
#include "../view_key.h"
#include "tree.h"

enum { MAX_DEPTH = 256, MAX_TREE_BYTES = 256 << 20 };

typedef struct step {
    node *from;
    edge *taken;
} step;

static const spar_param options[] = {
    {"iterations", SPAR_INT, "1000", 1, MAX_ITERATIONS, .help = "Playouts for each decision."},
    {"exploration", SPAR_REAL, "1.414", 0, 100,
     .help = "UCB1's constant, for scores from 0 to 1. More tries weak moves more often."},
    {0},
};

static void compile(void *data, const spar_rules *rules, spar_setup *setup) {
    settings *own = data;
    own->iterations = spar_setup_int(setup, "iterations");
    own->exploration = (float)spar_setup_real(setup, "exploration");
    size_t largest = node_size(rules->max_actions);
    int64_t wanted = (int64_t)largest * own->iterations;
    own->arena_size = largest + (size_t)spar_min64(wanted, MAX_TREE_BYTES);
    spar_setup_memory(setup, rules->state_size, own->arena_size);
    spar_setup_budget(setup, own->iterations, 0);
}

/* NULL if the arena is full, or if a faulty game offers no action. */
static node *add_node(spar_player *player, const spar_state *state, uint64_t key) {
    const settings *own = player->settings;
    int count = spar_player_legal(player, state, player->scratch_actions);
    if (count < 1 || player->arena_used + node_size(count) > own->arena_size) {
        return NULL;
    }
    node *added = node_at(player, (node_link)player->arena_used);
    player->arena_used += node_size(count);
    *added = (node){.key = key, .count = count, .mover = state->mover};
    for (int i = 0; i < count; i++) {
        added->edges[i] = (edge){.action = player->scratch_actions[i]};
    }
    return added;
}

static node *find_or_expand(spar_player *player, edge *taken, const spar_state *state) {
    const spar_rules *rules = player->rules;
    node_link *link = &taken->child;
    uint64_t key = 0;
    if (!is_predictable(rules)) {
        key = view_key(rules, state, player->memory);
        while (*link && node_at(player, *link)->key != key) {
            node *other = node_at(player, *link);
            link = &other->siblings[key > other->key];
        }
    }
    if (*link) {
        return node_at(player, *link);
    }
    node_link end = (node_link)player->arena_used;
    node *added = add_node(player, state, key);
    *link = added ? end : 0;
    return added;
}

static edge *select_untried(node *at, spar_rng *rng) {
    edge *next = &at->edges[at->visits];
    assert(next->visits == 0 && !next->child);
    edge *drawn = next + spar_rng_below(rng, at->count - (int)at->visits);
    spar_action action = drawn->action;
    drawn->action = next->action;
    next->action = action;
    return next;
}

static edge *select_best_bound(node *at) {
    edge *best = at->edges;
    float highest = -1;
    for (edge *next = at->edges; next < at->edges + at->count; next++) {
        assert(next->visits > 0);
        float bound = next->mean + at->exploration_scale * next->inv_sqrt_visits;
        if (bound > highest) {
            best = next;
            highest = bound;
        }
    }
    return best;
}

/* Plays down the tree to a move not tried before, and returns the length of the path. */
static int descend(spar_player *player, spar_state *state, step *path) {
    const spar_rules *rules = player->rules;
    int depth = 0;
    for (node *at = node_at(player, 0); at;) {
        bool is_new = at->visits < (uint32_t)at->count;
        edge *taken = is_new ? select_untried(at, &player->rng) : select_best_bound(at);
        path[depth++] = (step){at, taken};
        spar_state_apply(rules, state, taken->action, NULL);
        if (state->mover < 0 || state->mover >= rules->seats) {
            spar_state_end(state, spar_state_is_over(state) ? state->ending : SPAR_GAME_FAULT);
            break;
        }
        at = is_new || depth == MAX_DEPTH ? NULL : find_or_expand(player, taken, state);
    }
    return depth;
}

static void iterate(spar_player *player) {
    const settings *own = player->settings;
    step path[MAX_DEPTH];
    int32_t scores[SPAR_MAX_SEATS];
    spar_player_sample(player, player->scratch);
    int depth = descend(player, player->scratch, path);
    spar_player_playout(player, player->scratch);
    spar_state_scores(player->rules, player->scratch, scores);
    for (const step *back = path; back < path + depth; back++) {
        edge *taken = back->taken;
        taken->total += scores[back->from->mover];
        taken->visits++;
        taken->inv_sqrt_visits = ucb_inv_sqrt_visits(taken->visits);
        taken->mean = edge_mean(taken);
        node *from = back->from;
        from->visits++;
        from->exploration_scale = ucb_exploration_scale(own->exploration, from->visits);
        assert(taken->visits <= from->visits);
    }
}

static spar_action most_visited(spar_player *player, const node *root) {
    ranking best = {player};
    for (const edge *next = root->edges; next < root->edges + root->count; next++) {
        move choice = {next->action, {NO_PLAN, SPAR_ANY_TARGET}};
        ranking_offer(&best, (candidate){choice, next->visits, next->mean, next->visits});
    }
    return ranking_announce(&best).action;
}

static spar_action act(spar_player *player) {
    const settings *own = player->settings;
    if (!player->resumed) {
        player->arena_used = 0;
        add_node(player, player->view, 0);
    }
    const node *root = node_at(player, 0);
    int done = (int)root->visits;
    for (int end = slice_end(player, done, own->iterations); done < end; done++) {
        iterate(player);
        player->iterations++;
    }
    if (done < own->iterations) {
        return SPAR_THINKING;
    }
    assert(!spar_uct_validate(player));
    player->arena_used = 0;
    return most_visited(player, root);
}

/* The game's layout has changed. Nothing lasts from one decision to the next, and a thought begins
 * again, since its nodes are keyed by hashes of the old bytes. */
static bool migrate(spar_player *player, const spar_saved_memory *saved) {
    (void)saved;
    player->resumed = false;
    return true;
}

static const spar_agent_type agent = {
    SPAR_TABLE(spar_agent_type),
    .name = "uct",
    .help = "Textbook Monte Carlo tree search with random playouts: the baseline.",
    .act = act,
    .options = options,
    .settings_size = sizeof(settings),
    .compile = compile,
    .migrate = migrate,
    .layout = 1,
};

SPAR_EXPORT_AGENT(&agent);
