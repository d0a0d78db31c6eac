/* Proximal policy optimization (PPO), with Adam. For a decision whose move had the chance p0 and
 * now has p, and the advantage A, it raises
 *
 *     min(p / p0 * A, clip(p / p0) * A) + entropy bonus - the squared errors of the two values
 *
 * Where a search has taught a policy, it lowers the cross-entropy with that instead. */
#ifndef SPAR_PPO_H
#define SPAR_PPO_H

#include "tournaments/studies/train/experience.h"
#include "tournaments/studies/train/learner.h"

typedef struct spar_ppo spar_ppo;

typedef struct spar_ppo_rates {
    float step;
    float entropy;
    int epochs;
    int minibatch;
} spar_ppo_rates;

spar_ppo *spar_ppo_new(const spar_lesson *lesson);
void spar_ppo_free(spar_ppo *ppo);

/* It shuffles the decisions. */
void spar_ppo_learn(spar_ppo *ppo, spar_experience shares[SPAR_SHARES], spar_ppo_rates rates,
                    int threads);

#endif
