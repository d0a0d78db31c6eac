/* What random play shows about each move, which stands in for a designer's hints. */
#ifndef SPAR_SURVEY_H
#define SPAR_SURVEY_H

#include "tournaments/studies/discover/searcher.h"

enum { SPAR_RELATED_FEATURES = 8 };

typedef struct spar_move_facts {
    double offers; /* How often it can be taken, in a match that offers it at all. */
    int counter;   /* The feature that counts what it has brought, or SPAR_NONE. */
    int sign; /* The feature that is above 0 in just the matches that offer it, or SPAR_NONE. */
    int related_count;
    int related[SPAR_RELATED_FEATURES]; /* Features that are named after it or its tags. */
} spar_move_facts;

/* Fills in the search's facts, and settles its gauge. It stops the study if no match can be
 * finished. */
void spar_survey(spar_searcher *search, spar_budget budget);

/* A strategy that knows nothing but the survey: every move, roughly the rarest first, since what
 * can seldom be done is usually worth doing. Each call gives another. */
void spar_survey_opening(const spar_searcher *search, spar_rng *rng, spar_strategy *strategy);

/* The move that can most often be taken, which is likely to be to pass. */
int spar_survey_passing_move(const spar_searcher *search);

#endif
