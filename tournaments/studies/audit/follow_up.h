/* Many options take two steps: one move adds to a count, as buying a card does, and another follows
 * it up, as playing that card does. */
#ifndef SPAR_FOLLOW_UP_H
#define SPAR_FOLLOW_UP_H

#include "tournaments/studies/audit/lineage.h"

/* The lineage's best, made to use the tags where that may do least harm. The first step waits until
 * this share of a match has passed, and a follow-up comes after all else of its kind. */
void spar_force_gently(const spar_lineage *lineage, const spar_tag_list *tags, double wait,
                       spar_strategy *to);

/* What a strategy that takes the first step gains by following it up. It has no deals if the option
 * has only one step, or leads on to a third, such as what to throw away, which the strategy may not
 * know how to take. */
spar_contrast spar_follow_up_gain(spar_lineage *lineage, const spar_strategy *strategy,
                                  const spar_tag_list *tags, int matches);

#endif
