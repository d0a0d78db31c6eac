/* One search for the best play, and the table at which its restrictions are then judged. An audit
 * has two that never see each other: one for its findings, and one to test them again. */
#ifndef SPAR_LINEAGE_H
#define SPAR_LINEAGE_H

#include "tournaments/studies/audit/audit.h"
#include "tournaments/studies/audit/contrast.h"
#include "tournaments/studies/discover/population.h"

typedef struct spar_lineage {
    spar_trial *stage; /* It is never played: it holds the rules and the known agents. */
    spar_known_agent known[SPAR_MAX_KNOWN];
    int known_count;
    spar_searcher search;
    spar_objective task;
    spar_population population;

    spar_strategy best;
    spar_objective table;   /* Whom it and its restrictions play. */
    spar_contrast response; /* A last best response to the equilibrium, over the best before it. */
    spar_contrast skill;    /* The best, over random play. */
    double usual_ticks;     /* Of a match in self-play, or 0 until that is known. */
    json_t *strongest;      /* The scripts that judge seats and sides, once they are picked. */
} spar_lineage;

/* Searches for the check's whole share. An independent one keeps away from the best script. NULL if
 * it could not be begun. */
spar_lineage *spar_lineage_grow(spar_audit *audit, bool is_independent);
void spar_lineage_free(spar_lineage *lineage);

/* What its last best response gained. One that did worse is not taken, and so gained nothing. */
spar_estimate spar_lineage_response_gain(const spar_lineage *lineage);

/* The play of a member of its population as a strategy. False for one that is no script. */
bool spar_lineage_member(const spar_lineage *lineage, int member, spar_strategy *strategy);

/* Its table, with these tags as the required ones. */
spar_objective spar_lineage_table(const spar_lineage *lineage, spar_tag_list tags);

/* A strategy as an agent of a tournament file. */
json_t *spar_lineage_agent(const spar_lineage *lineage, const spar_strategy *strategy,
                           const char *name);

/* An array of such agents: the scripts of its population that do best, up to `most`, without the
 * rules that would favour a seat. */
json_t *spar_lineage_strongest(spar_lineage *lineage, int most);

/* Writes it as strategies/NAME.json, and returns that path. NULL once the study has stopped. */
const char *spar_lineage_write(spar_audit *audit, const spar_lineage *lineage,
                               const spar_strategy *strategy, const char *name);

#endif
