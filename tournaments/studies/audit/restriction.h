/* Restricted play (Jaffe and others, 2012): the best play that has to do without some options, or
 * has to use one. */
#ifndef SPAR_RESTRICTION_H
#define SPAR_RESTRICTION_H

#include "tournaments/studies/audit/lineage.h"

typedef struct spar_restriction {
    spar_tag_list tags;
    bool is_forced; /* To use them in the first half of a match. Otherwise they are barred. */
    int adaptations;
    spar_contrast loss; /* The lineage's best, over it. */
    spar_strategy strategy;
} spar_restriction;

/* It starts as a strategy with the least change that obeys it. Release it with free(). */
spar_restriction *spar_restriction_new(const spar_lineage *lineage, const spar_strategy *from,
                                       spar_tag_list tags, bool is_forced);

/* At first it may change to any strategy of the lineage, or any script, that does better. */
void spar_restriction_adapt(spar_restriction *restriction, spar_lineage *lineage,
                            spar_budget budget);

/* Both that and a new measure. A brief climb follows the margin, which may lead away from winning,
 * so it goes back to how it played if it seems to have got worse. */
void spar_restriction_improve(spar_restriction *restriction, spar_lineage *lineage,
                              spar_budget budget);

/* One that bars takes over the play of whichever of `peers` does best under its ban, if that then
 * loses less. Play without a tower also does without its cards, and play that has to use one option
 * may have found what stands in for another. */
void spar_restriction_borrow(spar_restriction *restriction, spar_lineage *lineage,
                             const spar_strategy *const *peers, int peer_count, spar_budget budget);

/* Finds its loss anew, on fresh deals. */
void spar_restriction_measure(spar_restriction *restriction, spar_lineage *lineage,
                              spar_budget budget);

/* Does so again if it has too few deals to bear a finding. */
void spar_restriction_make_sure(spar_restriction *restriction, spar_lineage *lineage);

/* Whether it really uses its options in most matches, or really does without. False for NULL. */
static inline bool spar_restriction_is_obeyed(const spar_restriction *restriction) {
    return restriction && spar_contrast_deals(&restriction->loss) > 0 &&
           (spar_contrast_used(&restriction->loss, 1) >= 0.5) == restriction->is_forced;
}

static inline spar_tag_list spar_one_tag(int tag) {
    return (spar_tag_list){1, {tag}};
}

#endif
