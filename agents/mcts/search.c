/* One iteration of information set MCTS (ISMCTS).
 *
 *     1. determinize     Sample a full state that fits the learner's view.
 *     2. descend         Select moves down the tree, and expand at most one node.
 *     3. evaluate_leaf   Take a proof, or else roll out and evaluate.
 *     4. backpropagate   On each edge taken, mean += (value(mover) - mean) / visits.
 *
 * A node stands for an information set: all the states in which its mover has one view. So each
 * seat has statistics of its own, as in multiple-observer ISMCTS. A view fixes its moves, so
 * UCB1 needs no counts of their availability. It does not converge to an equilibrium.
 *
 * Cowling, Powley and Whitehouse, "Information Set Monte Carlo Tree Search", 2012. */
#include "search.h"

#include "../simulation.h"
#include "../ucb.h"
#include "../view_key.h"
#include "guide.h"
#include "select.h"
#include "solver.h"

enum { MAX_DEPTH = 256, EVERY_SEAT = -1 };

typedef struct step {
    node *from;
    edge *taken;
} step;

typedef struct iteration {
    spar_player *player;
    const settings *own;
    progress *search;
    simulation sim;
    int learner;  /* The seat whose nodes it adds to. */
    proof proven; /* Of the place where it left the tree. */
    int depth;
    step *path;
} iteration;

/* Trying the script's choice first makes a node's first visit as good as a rollout, and leaves
 * the script in charge when the budget is too small to know better. */
static void favour_script(spar_player *player, node *added, const spar_state *state) {
    const settings *own = player->settings;
    spar_plan held = {0};
    spar_action action = spar_script_choose(own->lookahead.script, player, state, &held);
    for (int i = 0; i < added->count && !added->has_favourite; i++) {
        if (added->edges[i].choice.action == action) {
            swap_choices(&added->edges[0], &added->edges[i]);
            added->has_favourite = true;
        }
    }
}

static node *find_or_expand(spar_player *player, const spar_state *state) {
    const settings *own = player->settings;
    progress *search = player->memory;
    uint64_t key = view_key(player->rules, state, search->view);
    node *found = spar_tree_find(player, &own->shape, key);
    if (found) {
        return found;
    }
    move_list choices = list_moves(player, &own->lookahead, state);
    node *added = spar_tree_add(&own->shape, key, &choices);
    if (added && own->lookahead.script) {
        favour_script(player, added, state);
    } else if (added && own->network) {
        guide_set_priors(own->network, player, added, state);
    }
    return added;
}

node *spar_mcts_root(spar_player *player) {
    /* On the view itself, the script would add its reasons to the trace. */
    spar_state_copy(player->rules, player->scratch, player->view);
    return find_or_expand(player, player->scratch);
}

/* The searcher's samples all hold its true secrets, so a seat that learnt from them would play as
 * if it knew those. Under secrets the seats therefore take turns, each on samples of its own. */
static int choose_learner(const spar_player *player, const settings *own, int number) {
    int seats = player->rules->seats;
    if (!own->searches_others) {
        return player->seat;
    }
    if (!player->rules->has_secrets) {
        return EVERY_SEAT;
    }
    if (number % 2 == 0) {
        return player->seat;
    }
    int other = number / 2 % (seats - 1);
    return (player->seat + 1 + other) % seats;
}

static bool learns(const iteration *it, int seat) {
    return it->learner == EVERY_SEAT || it->learner == seat;
}

/* A searcher with a secret has visits for its true hand alone, which would give that hand away. */
static bool may_follow_visits(const iteration *it, int seat) {
    return it->own->searches_others && !(seat == it->player->seat && it->search->has_secret);
}

static void play_bystander(iteration *it) {
    spar_player *player = it->player;
    const node *at = NULL;
    if (may_follow_visits(it, it->sim.state->mover)) {
        uint64_t key = view_key(player->rules, it->sim.state, it->search->view);
        at = spar_tree_find(player, &it->own->shape, key);
    }
    if (at && at->visits) {
        simulation_play(&it->sim, &select_by_visits(at, &player->rng)->choice);
    } else if (it->own->network) {
        guide_play(it->own->network, &it->sim);
    } else {
        simulation_play_policy(&it->sim);
    }
}

/* Plays on to the learner's next decision. NULL if it leaves the tree before or at that. */
static node *next_node(iteration *it, edge *taken) {
    while (simulation_is_live(&it->sim) && !learns(it, it->sim.state->mover)) {
        play_bystander(it);
    }
    if (!simulation_is_live(&it->sim)) {
        return NULL;
    }
    if (taken && taken->child) {
        return node_at(it->player, taken->child);
    }
    node *found = find_or_expand(it->player, it->sim.state);
    if (found && taken && it->own->is_exact) {
        taken->child = node_link_to(it->player, found);
    }
    return found;
}

/* Plans that come down to one and the same action are one move. */
static void drop_duplicates(node *at, const edge *taken) {
    for (int i = at->count - 1; i >= at->tried; i--) {
        if (at->edges[i].choice.action == taken->choice.action) {
            at->edges[i] = at->edges[--at->count];
        }
    }
}

static edge *select_and_push(iteration *it, node *at) {
    assert(!at->is_on_path && it->depth < MAX_DEPTH);
    edge *taken = it->own->network ? guide_select(at, it->own->exploration)
                                   : select_edge(at, it->own->widening, &it->player->rng);
    at->is_on_path = true;
    it->path[it->depth++] = (step){at, taken};
    return taken;
}

/* Returns the next node, or NULL where the descent leaves the tree. */
static node *descend(iteration *it, node *at, edge *taken) {
    if (is_proven(taken->proven)) {
        it->proven = taken->proven;
        return NULL;
    }
    bool is_single = simulation_play(&it->sim, &taken->choice);
    if (!taken->visits) {
        if (is_single && taken->choice.plan.kind != NO_PLAN) {
            drop_duplicates(at, taken);
        }
        return NULL;
    }
    node *next = it->depth < MAX_DEPTH ? next_node(it, taken) : NULL;
    if (next && is_proven(next->proven)) {
        it->proven = next->proven;
        return NULL;
    }
    /* A game can come back to a position, and the descent would then go round for ever. */
    return next && next->is_on_path ? NULL : next;
}

/* Draws the sample, and returns the first node that is still to be entered. */
static node *determinize(iteration *it) {
    spar_player *player = it->player;
    if (learns(it, player->seat)) {
        node *root = node_at(player, it->search->root);
        edge *taken = select_and_push(it, root);
        simulation_sample(&it->sim, &it->search->samples, taken->visits);
        return descend(it, root, taken);
    }
    spar_state *guess = (spar_state *)it->search->view;
    spar_player_sample(player, guess);
    spar_state_sample(player->rules, it->sim.state, guess, it->learner, &player->rng);
    spar_state_view(player->rules, guess, it->sim.state, player->seat);
    it->search->has_secret |= memcmp(guess, player->view, player->rules->state_size) != 0;
    return next_node(it, NULL);
}

static void evaluate_leaf(iteration *it, double *values) {
    if (it->own->solves && !is_proven(it->proven)) {
        it->proven = solver_read_ending(it->player->rules, it->sim.state);
    }
    if (is_proven(it->proven)) {
        values[0] = (double)it->proven.scores[0] / SPAR_ONE;
        values[1] = (double)it->proven.scores[1] / SPAR_ONE;
    } else if (it->own->network) {
        guide_evaluate_leaf(it->own->network, &it->sim, values);
    } else {
        simulation_roll_out(&it->sim);
        simulation_evaluate_leaf(&it->sim, values);
    }
}

static uint32_t one_more(uint32_t visits) {
    return visits < MAX_VISITS ? visits + 1 : visits;
}

static void backpropagate(iteration *it, const double *values) {
    proof below = it->proven;
    for (int i = it->depth - 1; i >= 0; i--) {
        node *at = it->path[i].from;
        edge *taken = it->path[i].taken;
        assert(at->is_on_path && taken >= at->edges && taken < at->edges + at->tried);
        at->is_on_path = false;
        at->visits = one_more(at->visits);
        at->exploration_scale = ucb_exploration_scale(it->own->exploration, at->visits);
        taken->visits = one_more(taken->visits);
        assert(taken->visits <= at->visits);
        if (is_proven(below)) {
            solver_prove(at, taken, below);
            below = at->proven;
        } else {
            taken->mean += (values[at->mover] - taken->mean) / taken->visits;
            taken->inv_sqrt_visits = ucb_inv_sqrt_visits(taken->visits);
        }
    }
}

void spar_mcts_iterate(simulation *sim) {
    spar_player *player = sim->player;
    const settings *own = player->settings;
    progress *search = player->memory;
    step path[MAX_DEPTH];
    iteration it = {.player = player,
                    .own = own,
                    .search = search,
                    .sim = *sim,
                    .learner = choose_learner(player, own, search->iterations),
                    .proven = {{UNPROVEN, UNPROVEN}},
                    .path = path};
    for (node *at = determinize(&it); at;) {
        at = descend(&it, at, select_and_push(&it, at));
    }
    double values[SPAR_MAX_SEATS];
    evaluate_leaf(&it, values);
    backpropagate(&it, values);
    sim->steps_left = it.sim.steps_left;
}
