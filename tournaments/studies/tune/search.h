/* The search: challengers race the leader on the same seeds.
 *
 * 1. Racing. A challenger plays up to eight stretches that each double its seeds, and is dropped as
 *    soon as it looks worse. Races get longer twice, and the leader must then win again.
 * 2. Ranking. Claims must hold with room to spare, and each target lie in the inner half of its
 *    tolerance. Then comes what is maximized, and last the smaller change: the share of each range
 *    moved, plus a fifth for each setting touched.
 * 3. Challengers. Each setting goes alone to each end of its range. Then come far picks, steps of
 *    every size, bisection between two that straddle a value, and doing without each change.
 * 4. A last look. If the leader still misses, the dropped ones play on until a claim fails, or a
 *    figure is beyond its tolerance by 1.5 times the reach of its interval.
 *
 * It knows nothing of matches or of the clock, so the same readings always lead it the same way. */
#ifndef SPAR_TUNE_SEARCH_H
#define SPAR_TUNE_SEARCH_H

#include "spar/random.h"
#include "tournaments/studies/tune/loss.h"

enum { SPAR_MAX_RUNGS = 8, SPAR_MAX_CANDIDATES = 20000 };

typedef enum spar_answer { SPAR_MEASURED, SPAR_REFUSED, SPAR_HALTED } spar_answer;

/* Reads a pick on its first `seeds` seeds. A race asks about one pick with more and more seeds.
 */
typedef spar_answer (*spar_measure)(void *context, const spar_pick *pick, int64_t seeds,
                                    spar_reading *reading, spar_error *why_refused);

typedef struct spar_candidate {
    spar_pick pick;
    spar_reading reading; /* On the most seeds that it played, which may be none. */
    const char *refusal;  /* Or NULL. */
    bool has_led;
    bool is_settled; /* It has had its last look. */
    int stage;       /* In which it last raced, */
    int races;       /* and how often it did so there. */
} spar_candidate;

typedef struct spar_search {
    spar_scales scales;
    int64_t budget; /* Seeds, over all candidates. */
    spar_measure measure;
    void *context;

    spar_candidate *candidates; /* In the order tried. The first is the start. */
    int count;
    int leader; /* Or -1 if nothing could be played. */
    int64_t spent;
    bool is_halted;
    bool has_converged;

    int stage;
    int rungs;                           /* The lengths of a race, each twice the one before. */
    int depth;                           /* The rung at which a race is won in this stage. */
    spar_reading ladder[SPAR_MAX_RUNGS]; /* The leader's readings. */
    double best;                         /* Its loss. */
    int idle;                            /* Tries since the lead changed, in tenths of a race. */
    spar_rng rng;
    spar_arena arena;
} spar_search;

/* The most seeds that the search plays, over all its candidates. */
int64_t spar_search_budget(const spar_problem *problem, int64_t seeds);

/* Fill in the first four fields, and leave the rest zero. */
void spar_search_run(spar_search *search);
/* Whether it ran out of ideas, and every candidate but the leader is ruled out by its own seeds. */
bool spar_search_is_exhausted(const spar_search *search);
void spar_search_free(spar_search *search);

#endif
