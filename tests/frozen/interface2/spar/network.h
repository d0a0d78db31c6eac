/* Policy and value networks, for agents that choose with one. docs/training.md has their file. */
#ifndef SPAR_NETWORK_H
#define SPAR_NETWORK_H

#include "spar/agent.h"

SPAR_BEGIN_API

typedef struct spar_network spar_network;

/* Loads the file that a SPAR_TEXT option names, and adds it to the agent's fingerprint. NULL if the
 * option is empty, or if the setup failed. */
const spar_network *spar_setup_network(spar_setup *setup, const char *option);

/* Whether its moves are plans, each with SPAR_ANY_TARGET, and not actions. */
bool spar_network_has_plans(const spar_network *network);

/* What a network makes of a position. The lists last until the player asks again. */
typedef struct spar_advice {
    int count; /* The moves that the mover has now. It may have no plan. */
    const int32_t *moves;
    const float *chances;
    float value; /* The mover's expected score, from 0 to 1. With under two moves it is a half. */
} spar_advice;

/* For the player's view or a sample of it, with the player's bans honoured. The logits are
 * divided by the temperature, and at 0 the best move has all the chance. The answer is the same to
 * the bit on every machine. */
spar_advice spar_network_advise(const spar_network *network, spar_player *player,
                                const spar_state *state, double temperature);

/* A place in its lists, by their chances. The count is at least 1. */
int spar_advice_draw(const spar_advice *advice, spar_rng *rng);

/* Draws the mover's action, at this many times the file's own temperature. `held` is as for
 * spar_script_choose. The likeliest moves are noted when `state` is the player's own view. */
spar_action spar_network_choose(const spar_network *network, spar_player *player,
                                const spar_state *state, double temperature, spar_plan *held);

SPAR_END_API

#endif
