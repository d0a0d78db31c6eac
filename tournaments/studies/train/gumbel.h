/* The search that a network learns tactics from, in a duel with no chance and no secrets: Gumbel
 * AlphaZero. Unlike counts of visits, its answer improves on the policy with very few simulations.
 *
 *     improved policy = softmax(logit + sigma(q)), where sigma(q) = scale * (50 + most visits) * q
 *
 * The root halves its moves by that plus Gumbel noise. Below it, visits follow the improved policy.
 */
#ifndef SPAR_GUMBEL_H
#define SPAR_GUMBEL_H

#include "core/network/network.h"

typedef struct spar_gumbel spar_gumbel;

typedef struct spar_teaching {
    spar_action action;
    float value;         /* The mover's score. */
    const float *policy; /* For each move, in the network's order. NULL if there is no choice. */
} spar_teaching;

/* For a network of actions, and states of up to this size. */
spar_gumbel *spar_gumbel_new(int actions, size_t state_size);
void spar_gumbel_free(spar_gumbel *search);

/* For the player's view. Its answer lasts until the next. */
spar_teaching spar_gumbel_search(spar_gumbel *search, const spar_network *network,
                                 spar_player *player);

#endif
