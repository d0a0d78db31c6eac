/* Whom the network plays: itself, its past versions and the known agents. It meets most those that
 * it does worst against, as in prioritised fictitious self-play. */
#ifndef SPAR_LEAGUE_H
#define SPAR_LEAGUE_H

#include "tournaments/studies/train/learner.h"

enum { SPAR_ITSELF = -1 };

/* The agent of --against is the only known one, if there is such. Without rivals there is none. */
int spar_league_known_count(const spar_lesson *lesson);
const spar_known_agent *spar_league_known(const spar_lesson *lesson, int rival);

/* A known agent leaves once it is known to fault often. */
bool spar_league_has_left(const spar_learner *learner, int rival);

/* A rival, or SPAR_ITSELF. */
int spar_league_draw(const spar_lesson *lesson, spar_rng *rng);
void spar_league_hear(spar_learner *learner, int rival, float score);

/* Keeps the weights as they are as a past version, in place of the oldest. */
void spar_league_keep_version(const spar_lesson *lesson, int number);

/* Counts a fault of a known agent, or for SPAR_ITSELF of the game. */
void spar_league_blame(const spar_lesson *lesson, int rival, uint64_t seed, const char *why);

#endif
