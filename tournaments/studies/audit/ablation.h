/* What an agent loses when it is barred from an option. */
#ifndef SPAR_ABLATION_H
#define SPAR_ABLATION_H

#include "tournaments/studies/audit/offers.h"

typedef struct spar_option {
    const char *name;
    spar_offer offer;
    spar_query used; /* Its index is the option's tag. */
    spar_figure picked;
    spar_query barred; /* Its trial is NULL if the option was not barred. */
    spar_figure value;

    /* Without rivals. */
    spar_figure contest;
    spar_figure clears;
    double lead_lost;
} spar_option;

/* One for each tag, with how often the rows of a query used it. */
spar_option *spar_options_new(spar_audit *audit, const spar_offers *offers, spar_query rows);

/* Bars an agent of the roster from each of the options, for this share of the time, and replaces
 * what was known of them. */
void spar_options_ablate(spar_audit *audit, json_t *agent, const char *run,
                         spar_option *const *list, int count, double share);

/* The same for the examiner and every option that it used. */
void spar_options_ablate_all(spar_audit *audit, spar_option *all, int count);

/* Whether it is worth over twice any other of its family. */
bool spar_option_stands_out(const spar_option *all, int count, const spar_option *self);

#endif
