/* Chooses the few matches of a run that are most worth watching. */
#ifndef SPAR_TELLING_H
#define SPAR_TELLING_H

#include "tournaments/results/results.h"

enum { SPAR_CLOSEST, SPAR_UPSET, SPAR_COMEBACK, SPAR_LONGEST, SPAR_TELLING_KINDS };

typedef struct spar_nominee {
    const char *title; /* NULL while no match qualifies. */
    int64_t match_id;
    double merit;
    spar_error why; /* A sentence. */
} spar_nominee;

typedef struct spar_telling {
    spar_rating *ratings; /* For each entrant. */
    const spar_tally *tally;
    spar_nominee picks[SPAR_TELLING_KINDS];
} spar_telling;

void spar_telling_init(spar_telling *telling, const spar_results *results);
/* These take matches without a fault, and the second only contests that have a lead. */
void spar_telling_look(spar_telling *telling, const spar_fixture *fixture,
                       const spar_record *record);
void spar_telling_follow(spar_telling *telling, const spar_course *course);
void spar_telling_free(spar_telling *telling);

#endif
