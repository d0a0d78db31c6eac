/* MCTS-Solver, which proves outcomes from the end of the game back, for one or two seats with
 * nothing left to luck. An edge that ends the match is proven by its scores, and
 *
 *     proof(node) = the proof of the edge with the highest score for the mover
 *
 * once all of the node's edges are proven, or one of them scores SPAR_ONE.
 *
 * Winands, Bjornsson and Saito, "Monte-Carlo Tree Search Solver", 2008. */
#ifndef SPAR_AGENTS_MCTS_SOLVER_H
#define SPAR_AGENTS_MCTS_SOLVER_H

#include "tree.h"

static inline proof solver_read_ending(const spar_rules *rules, const spar_state *state) {
    int32_t scores[2] = {UNPROVEN, UNPROVEN};
    if (spar_state_is_over(state) && state->ending != SPAR_GAME_FAULT) {
        spar_state_scores(rules, state, scores);
    }
    return (proof){{(int16_t)scores[0], (int16_t)scores[1]}};
}

/* A node is proven by one edge that cannot be bettered, or by all of its edges. */
static inline void solver_prove(node *at, edge *taken, proof outcome) {
    assert(is_proven(outcome) && at->mover < 2);
    taken->proven = outcome;
    taken->mean = (double)outcome.scores[at->mover] / SPAR_ONE;
    taken->inv_sqrt_visits = 0;
    proof best = outcome;
    for (int i = 0; i < at->count && best.scores[at->mover] < SPAR_ONE; i++) {
        proof other = at->edges[i].proven;
        if (!is_proven(other)) {
            return;
        }
        if (other.scores[at->mover] > best.scores[at->mover]) {
            best = other;
        }
    }
    at->proven = best;
}

#endif
