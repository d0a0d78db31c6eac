/* What the best play scores with each option, and without it. */
#ifndef SPAR_VALUATION_H
#define SPAR_VALUATION_H

#include "tournaments/studies/audit/offers.h"
#include "tournaments/studies/audit/restriction.h"

typedef struct spar_option {
    const char *name;
    int tag;
    spar_offer offer;
    spar_restriction *barred;              /* NULL if there was no time for it. */
    spar_restriction *forced;              /* NULL if the best play mostly uses it anyway. */
    spar_restriction *barred_with_partner; /* If it is the first of a pair. */
    bool is_staple;                        /* Said or inferred, as is this. */
    bool is_junk;
} spar_option;

/* Whether it is a choice that could be too strong or too weak. */
static inline bool spar_option_is_choice(const spar_option *option) {
    return option->barred && !option->offer.is_umbrella && !option->is_staple && !option->is_junk;
}

/* Gives each option its restrictions, and measures them as they start. That takes a small part of
 * the budget, unless matches are slow. */
void spar_options_screen(spar_lineage *lineage, spar_option *options, int count,
                         spar_budget budget);
/* Lets them adapt, and measures them again. Only a choice gets more than the first round. */
void spar_options_adapt(spar_lineage *lineage, spar_option *options, int count, spar_budget budget);

/* A vector of the `most` options with the highest merit, in order. NaN leaves one out. */
spar_option **spar_options_rank(spar_option *options, int count,
                                double (*merit)(const void *context, const spar_option *option),
                                const void *context, int most);

/* The effect of a restriction, or 0 for NULL. */
double spar_restriction_effect(const spar_restriction *restriction);

#endif
