/* What this process has learnt of games and agents in its earlier runs. A study plays hundreds of
 * short runs with the same code, and should neither check it anew in each nor trust it again. */
#ifndef SPAR_HISTORY_H
#define SPAR_HISTORY_H

#include "tournaments/results/purity.h"

/* Counts of what was done, to the party as it is configured or to any with its code. */
typedef enum spar_history_event {
    SPAR_STARTED,
    SPAR_CHECKED,
    SPAR_WAITED_FOR,
    SPAR_CODE_CHECKED,
    SPAR_CODE_IMPURE,
    SPAR_CODE_WATCHED
} spar_history_event;

int spar_history_count(const spar_party *party, spar_history_event event);
void spar_history_note(const spar_party *party, spar_history_event event);

/* Keeps what was found of a party, and gives a run all that was kept of its own. */
void spar_history_keep(const spar_tournament *tournament, const spar_party *party);
void spar_history_recall(const spar_tournament *tournament, spar_purity *purity);

#endif
