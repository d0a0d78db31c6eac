/* The actions that lead up to the point at which a match is taken over, or to which it is undone.
 * They are taken whatever the agents would choose. */
#ifndef SPAR_LEAD_IN_H
#define SPAR_LEAD_IN_H

#include "core/player/match.h"

typedef struct spar_lead_in {
    const spar_action *actions;
    size_t count;
    bool has_strayed[SPAR_MAX_SEATS]; /* The seat's agent would have chosen otherwise. */
} spar_lead_in;

/* Whether an agent answers at once, as a script does and a search or a person does not. */
bool spar_agent_is_quick(const spar_agent *agent);

/* For a match's `decide`: makes the player take an action without asking it. If that is not legal,
 * it forfeits. */
spar_action spar_player_force(const spar_match *match, spar_player *player, spar_action action);

/* The same for the lead-in's action of this number. */
spar_action spar_lead_in_take(spar_lead_in *lead_in, size_t number, const spar_match *match,
                              spar_player *player);

#endif
