/* Tells a game's fault during a search from the agent's. */
#ifndef SPAR_PROBE_H
#define SPAR_PROBE_H

#include "tournaments/runner/worker_slot.h"

/* Puts a probe between agents and the game, so that a fault in the game during a search is not
 * blamed on the agent. It changes the rules for this whole process: use it only in a child. It also
 * slows a search severalfold, so it is for matches that have failed already. */
void spar_probe_install(const spar_rules *rules, spar_worker_slot *slot);

#endif
