/* One search: its settings, its progress, and the iteration that it repeats. */
#ifndef SPAR_AGENTS_MCTS_SEARCH_H
#define SPAR_AGENTS_MCTS_SEARCH_H

#include "../commitment.h"
#include "race.h"
#include "tree.h"

typedef struct settings {
    int iterations;
    int steps;
    double seconds;
    search_options lookahead;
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
    uint64_t view[]; /* Room for a state. */
} progress;

/* With the option `race`, it lies behind the progress. */
static inline race *race_of(const spar_player *player) {
    progress *search = player->memory;
    return (race *)(search->view + player->rules->state_size / sizeof *search->view);
}

/* Finds or makes the node of the player's view. The tree must have room for one. */
node *spar_mcts_root(spar_player *player);

void spar_mcts_iterate(spar_player *player);

#endif
