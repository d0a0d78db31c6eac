#include "search.h"

#include "../simulation.h"
#include "../ucb.h"
#include "../view_key.h"
#include "select.h"
#include "solver.h"

enum { MAX_DEPTH = 256, EVERY_SEAT = -1, MAX_VISITS = INT32_MAX };

typedef struct step {
    node *from;
    edge *taken;
} step;

/* One iteration. */
typedef struct walk {
    spar_player *player;
    const settings *own;
    progress *search;
    simulation sim;
    int learner;  /* The seat whose nodes it adds to. */
    proof proven; /* Of the place where it left the tree. */
    int depth;
    step *path;
} walk;

/* Trying the script's choice first makes a node's first visit as good as a rollout, and leaves
 * the script in charge when the budget is too small to know better. */
static void favour_script(spar_player *player, node *added, const spar_state *state) {
    const settings *own = player->settings;
    spar_plan held = {0};
    spar_action action = spar_script_choose(own->look.script, player, state, &held);
    for (int i = 0; i < added->count && !added->has_favourite; i++) {
        if (added->edges[i].choice.action == action) {
            swap_choices(&added->edges[0], &added->edges[i]);
            added->has_favourite = true;
        }
    }
}

static node *find_or_add(spar_player *player, const spar_state *state) {
    const settings *own = player->settings;
    progress *search = player->memory;
    uint64_t key = view_key(player->rules, state, search->view);
    node *found = spar_tree_find(player, &own->shape, key);
    if (found) {
        return found;
    }
    menu choices = menu_list(player, &own->look, state);
    node *added = spar_tree_add(&own->shape, key, &choices);
    if (added && own->look.script) {
        favour_script(player, added, state);
    }
    return added;
}

node *spar_mcts_root(spar_player *player) {
    /* On the view itself, the script would add its reasons to the trace. */
    spar_state_copy(player->rules, player->scratch, player->view);
    return find_or_add(player, player->scratch);
}

/* The searcher's samples all hold its true secrets, so a seat that learnt from them would play as
 * if it knew those. Under secrets the seats therefore take turns, each on samples of its own. */
static int choose_learner(const spar_player *player, const settings *own, int iteration) {
    int seats = player->rules->seats;
    if (!own->searches_others) {
        return player->seat;
    }
    if (!player->rules->has_secrets) {
        return EVERY_SEAT;
    }
    return iteration % 2 ? (player->seat + 1 + iteration / 2 % (seats - 1)) % seats : player->seat;
}

static bool learns(const walk *it, int seat) {
    return it->learner == EVERY_SEAT || it->learner == seat;
}

/* A searcher with a secret has habits for its true hand alone, which would give that hand away. */
static bool has_habits(const walk *it, int seat) {
    return it->own->searches_others && !(seat == it->player->seat && it->search->has_secret);
}

static void play_bystander(walk *it) {
    spar_player *player = it->player;
    const node *at = NULL;
    if (has_habits(it, it->sim.state->mover)) {
        uint64_t key = view_key(player->rules, it->sim.state, it->search->view);
        at = spar_tree_find(player, &it->own->shape, key);
    }
    if (at && at->visits) {
        simulation_play(&it->sim, &select_by_habit(at, &player->rng)->choice);
    } else {
        simulation_play_policy(&it->sim);
    }
}

/* Plays on to the learner's next decision. NULL if the walk leaves the tree before or at it. */
static node *next_node(walk *it, edge *taken) {
    while (simulation_is_live(&it->sim) && !learns(it, it->sim.state->mover)) {
        play_bystander(it);
    }
    if (!simulation_is_live(&it->sim)) {
        return NULL;
    }
    if (taken && taken->child) {
        return node_at(it->player, taken->child);
    }
    node *found = find_or_add(it->player, it->sim.state);
    if (found && taken && it->own->is_exact) {
        taken->child = node_link_to(it->player, found);
    }
    return found;
}

/* Plans that come down to one and the same action are one move. */
static void drop_twins(node *at, const edge *taken) {
    for (int i = at->count - 1; i >= at->tried; i--) {
        if (at->edges[i].choice.action == taken->choice.action) {
            at->edges[i] = at->edges[--at->count];
        }
    }
}

static edge *enter(walk *it, node *at) {
    edge *taken = select_edge(at, it->own->widening, &it->player->rng);
    at->is_on_path = true;
    it->path[it->depth++] = (step){at, taken};
    return taken;
}

/* Returns the next node, or NULL where the walk leaves the tree. */
static node *descend(walk *it, node *at, edge *taken) {
    if (is_proven(taken->proven)) {
        it->proven = taken->proven;
        return NULL;
    }
    bool is_single = simulation_play(&it->sim, &taken->choice);
    if (!taken->visits) {
        if (is_single && taken->choice.plan.kind != NO_PLAN) {
            drop_twins(at, taken);
        }
        return NULL;
    }
    node *next = it->depth < MAX_DEPTH ? next_node(it, taken) : NULL;
    if (next && is_proven(next->proven)) {
        it->proven = next->proven;
        return NULL;
    }
    /* A game can come back to a position, and the walk would then go round for ever. */
    return next && next->is_on_path ? NULL : next;
}

/* The race stands in for the root's node, and the tree begins behind it. */
static node *determinize_in_race(walk *it) {
    race *field = race_of(it->player);
    const entrant *next = &field->entrants[field->next];
    simulation_sample(&it->sim, &it->search->samples, next->rounds);
    if (simulation_play(&it->sim, &next->choice)) {
        spar_race_drop_twins(field);
    }
    return next->rounds ? next_node(it, NULL) : NULL;
}

/* Draws the sample, and returns the first node that is still to be entered. */
static node *determinize(walk *it) {
    spar_player *player = it->player;
    if (learns(it, player->seat) && it->own->races) {
        return determinize_in_race(it);
    }
    if (learns(it, player->seat)) {
        node *root = node_at(player, it->search->root);
        edge *taken = enter(it, root);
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

static void evaluate_leaf(walk *it, double *values) {
    if (it->own->solves && !is_proven(it->proven)) {
        it->proven = solver_read_ending(it->player->rules, it->sim.state);
    }
    if (is_proven(it->proven)) {
        values[0] = (double)it->proven.scores[0] / SPAR_ONE;
        values[1] = (double)it->proven.scores[1] / SPAR_ONE;
    } else {
        simulation_roll_out(&it->sim);
        simulation_evaluate_leaf(&it->sim, values);
    }
}

static void back_up(walk *it, const double *values) {
    proof below = it->proven;
    for (int i = it->depth - 1; i >= 0; i--) {
        node *at = it->path[i].from;
        edge *taken = it->path[i].taken;
        at->is_on_path = false;
        at->visits += at->visits < MAX_VISITS;
        at->exploration_scale = ucb_exploration_scale(it->own->exploration, at->visits);
        taken->visits += taken->visits < MAX_VISITS;
        if (is_proven(below)) {
            solver_prove(at, taken, below);
            below = at->proven;
        } else {
            taken->mean += (values[at->mover] - taken->mean) / taken->visits;
            taken->inv_sqrt_visits = ucb_inv_sqrt_visits(taken->visits);
        }
    }
}

static double budget_spent(const settings *own, const progress *search) {
    double by_count = own->steps ? (double)search->steps / own->steps
                                 : (double)search->iterations / own->iterations;
    double by_time = own->seconds > 0 ? search->seconds / own->seconds : 0;
    return by_time > by_count ? by_time : by_count;
}

void spar_mcts_iterate(spar_player *player) {
    const settings *own = player->settings;
    progress *search = player->memory;
    step path[MAX_DEPTH];
    walk it = {.player = player,
               .own = own,
               .search = search,
               .sim = simulation_new(player, &own->look),
               .learner = choose_learner(player, own, search->iterations),
               .proven = {{UNPROVEN, UNPROVEN}},
               .path = path};
    it.sim.counts_steps = own->steps > 0;
    if (own->steps && own->steps - search->steps < it.sim.steps_left) {
        it.sim.steps_left = own->steps - search->steps;
    }
    int allowed = it.sim.steps_left;

    for (node *at = determinize(&it); at;) {
        at = descend(&it, at, enter(&it, at));
    }
    double values[SPAR_MAX_SEATS];
    evaluate_leaf(&it, values);
    back_up(&it, values);

    if (own->steps) {
        /* A walk that takes no step must still bring the end of the search nearer. */
        search->steps += allowed > it.sim.steps_left ? allowed - it.sim.steps_left : 1;
    }
    search->iterations++;
    player->iterations++;
    /* The last steps of a budget may stop short of where the others were judged on this sample. */
    bool is_cut = own->steps && search->steps == own->steps && !spar_state_is_over(it.sim.state);
    if (own->races && learns(&it, player->seat) && !is_cut) {
        spar_race_record(race_of(player), values[player->seat], budget_spent(own, search));
    }
}
