/* Two strategies on the same deals: what the first gains over the second. */
#ifndef SPAR_CONTRAST_H
#define SPAR_CONTRAST_H

#include "tournaments/analysis/query.h"
#include "tournaments/studies/discover/searcher.h"

/* It is flat, and counts only the deals that offer all of the objective's required tags. */
typedef struct spar_contrast {
    spar_figure gain;
    double dealt; /* All deals, whatever they offered. */
    struct spar_contrast_side {
        spar_figure score;
        spar_sums spread; /* Of its scores and its margins. */
        double used;      /* The matches in which it used every one of those tags, */
        double undecided; /* and those that were drawn or ran out of time. */
    } sides[2];
} spar_contrast;

spar_contrast spar_contrast_play(spar_searcher *search, const spar_strategy *first,
                                 const spar_strategy *second, const spar_objective *objective,
                                 spar_budget budget);

/* A budget for a contrast that a finding rests on. With fewer deals, however alike they end, an
 * interval must allow for too much. */
static inline spar_budget spar_contrast_enough(spar_searcher *search) {
    enum { MATCHES = 800 };
    return spar_budget_new(search, MATCHES, INFINITY);
}

/* Plays it again if it has far fewer deals than that gives, and the more the fewer offer its tags.
 */
void spar_contrast_make_ample(spar_contrast *contrast, spar_searcher *search,
                              const spar_strategy *first, const spar_strategy *second,
                              const spar_objective *objective);

static inline double spar_contrast_deals(const spar_contrast *contrast) {
    return contrast->gain.series.sums.seeds;
}

static inline double spar_contrast_used(const spar_contrast *contrast, int side) {
    return contrast->sides[side].used / fmax(1, spar_contrast_deals(contrast));
}

/* The standard deviation of a side's scores from match to match, pooled over both. */
double spar_contrast_spread(const spar_contrast *contrast);

/* The gain in those standard deviations (Cohen's d), averaged with the same for the margin if
 * that is more. The margin still tells two strategies apart when one of them never wins. */
double spar_contrast_effect(const spar_contrast *contrast);

#endif
