/* A network in the search, as in AlphaZero. Its value takes the place of a rollout, and an
 * iteration takes the edge with the highest PUCT bound:
 *
 *     mean + 2 * exploration * prior * sqrt(visits(node)) / (1 + visits(edge))
 */
#ifndef SPAR_AGENTS_MCTS_GUIDE_H
#define SPAR_AGENTS_MCTS_GUIDE_H

#include <spar/network.h>

#include "../simulation.h"
#include "select.h"

/* A policy that has learnt by playing is too sure of itself to search by. */
#define PRIOR_TEMPERATURE 2.0
#define EVEN_SHARE 0.1F /* Of the prior, so that no move is shut out. */
#define UNTRIED_DOUBT 0.1F

/* Plans of one kind share its chance. */
static inline void guide_set_priors(const spar_network *network, spar_player *player, node *added,
                                    const spar_state *state) {
    spar_advice advice = spar_network_advise(network, player, state, PRIOR_TEMPERATURE);
    bool has_plans = spar_network_has_plans(network);
    edge *end = added->edges + added->count;
    for (edge *each = added->edges; each < end; each++) {
        each->prior = EVEN_SHARE / (float)added->count;
    }
    for (int i = 0; i < advice.count; i++) {
        int sharing = 0;
        for (const edge *each = added->edges; has_plans && each < end; each++) {
            sharing += each->choice.plan.kind == advice.moves[i];
        }
        for (edge *each = added->edges; each < end; each++) {
            if ((has_plans ? each->choice.plan.kind : each->choice.action) == advice.moves[i]) {
                each->prior += (1 - EVEN_SHARE) * advice.chances[i] / (float)spar_max(sharing, 1);
            }
        }
    }
    added->value = advice.value;
}

static inline edge *guide_select(node *at, float exploration) {
    float scale = 2 * exploration * sqrtf((float)at->visits + 1);
    edge *best = at->edges;
    double highest = -1;
    for (edge *next = at->edges; next < at->edges + at->count; next++) {
        double bound = next->visits ? next->mean : fmaxf(0, at->value - UNTRIED_DOUBT);
        if (!is_proven(next->proven)) {
            bound += scale * next->prior / (float)(1 + next->visits);
        }
        if (bound > highest) {
            best = next;
            highest = bound;
        }
    }
    if (best < at->edges + at->tried) {
        return best;
    }
    edge *place = &at->edges[at->tried++];
    edge kept = *place;
    *place = *best;
    *best = kept;
    return place;
}

/* Plays one action as the network alone would. */
static inline void guide_play(const spar_network *network, simulation *sim) {
    spar_action action =
        spar_network_choose(network, sim->player, sim->state, 1, &sim->script_plan);
    if (action == SPAR_NO_ACTION) {
        spar_state_end(sim->state, SPAR_GAME_FAULT);
    } else {
        simulation_step(sim, action);
    }
}

/* A network has a value only where there is a choice. Rivals share what the mover does not get. */
static inline void guide_evaluate_leaf(const spar_network *network, simulation *sim,
                                       double values[SPAR_MAX_SEATS]) {
    const spar_rules *rules = sim->player->rules;
    for (; simulation_is_live(sim); guide_play(network, sim)) {
        spar_advice advice = spar_network_advise(network, sim->player, sim->state, 0);
        if (advice.count > 1) {
            for (int seat = 0; seat < rules->seats; seat++) {
                bool is_rival = seat != sim->state->mover && !rules->is_cooperative;
                values[seat] = is_rival ? (1.0 - advice.value) / (rules->seats - 1) : advice.value;
            }
            return;
        }
    }
    simulation_evaluate_leaf(sim, values);
}

#endif
