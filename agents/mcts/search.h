/* One search: its settings, its progress, and the iteration that it repeats. */
#ifndef SPAR_AGENTS_MCTS_SEARCH_H
#define SPAR_AGENTS_MCTS_SEARCH_H

#include <spar/network.h>

#include "../commitment.h"
#include "race.h"
#include "tree.h"

typedef struct settings {
    int iterations;
    int steps;
    double seconds;
    search_options lookahead;
    const spar_network *network; /* Or NULL. */
    tree_shape shape;
    float exploration;
    float widening;
    double caution;
    bool races;
    bool reuses;
    bool searches_others;
    bool is_exact; /* Each edge always leads to the same node. */
    bool solves;
} settings;

/* The player's memory. */
typedef struct progress {
    spar_rng samples;
    double seconds;
    int32_t iterations;
    int32_t steps;
    node_link root;
    int32_t has_secret; /* Another seat's sample has been seen to differ from the player's view. */
    commitment last;
    uint64_t view[]; /* Room for a state, or in a race for the race. */
} progress;

static inline race *race_of(const spar_player *player) {
    return (race *)((progress *)player->memory)->view;
}

/* Finds or makes the node of the player's view. The tree must have room for one. */
node *spar_mcts_root(spar_player *player);

/* Runs one iteration in the tree, within the steps that the new simulation has left. */
void spar_mcts_iterate(simulation *sim);

#endif
