/* Selection: which of a node's edges an iteration takes. It tries each once, and then takes the
 * highest bound of UCB1 (ucb.h). Under progressive widening it tries another only while
 *
 *     tried <= widening * sqrt(visits(node))
 *
 * Chaslot et al., "Progressive Strategies for Monte-Carlo Tree Search", 2008. */
#ifndef SPAR_AGENTS_MCTS_SELECT_H
#define SPAR_AGENTS_MCTS_SELECT_H

#include <math.h>

#include "tree.h"

static inline void swap_choices(edge *one, edge *other) {
    move kept = one->choice;
    one->choice = other->choice;
    other->choice = kept;
}

static inline edge *select_untried(node *at, spar_rng *rng) {
    assert(at->tried < at->count);
    edge *next = &at->edges[at->tried];
    if (at->tried || !at->has_favourite) {
        swap_choices(next, next + spar_rng_below(rng, at->count - at->tried));
    }
    at->tried++;
    return next;
}

static inline edge *select_best_bound(node *at) {
    assert(at->tried > 0 && at->tried <= at->count);
    edge *best = at->edges;
    double highest = -1;
    for (edge *next = at->edges; next < at->edges + at->tried; next++) {
        double bound = next->mean + at->exploration_scale * next->inv_sqrt_visits;
        if (bound > highest) {
            best = next;
            highest = bound;
        }
    }
    return best;
}

/* The edge that a seat takes in order to learn. */
static inline edge *select_edge(node *at, float widening, spar_rng *rng) {
    if (at->tried == at->count) {
        return select_best_bound(at);
    }
    if (widening == 0 || (float)at->tried <= widening * sqrtf((float)at->visits)) {
        return select_untried(at, rng);
    }
    /* A proven edge has nothing more to teach, so it must not keep the others shut out. */
    edge *best = select_best_bound(at);
    return is_proven(best->proven) ? select_untried(at, rng) : best;
}

/* The edge that a seat takes while another learns: each as often as it has so far. */
static inline const edge *select_by_visits(const node *at, spar_rng *rng) {
    int64_t left = (int64_t)((uint64_t)spar_rng_next(rng) * at->visits >> 32);
    const edge *next = at->edges;
    for (; next < at->edges + at->tried - 1 && left >= next->visits; next++) {
        left -= next->visits;
    }
    return next;
}

#endif
