/* From comparisons to findings. A check names every comparison that it makes as a hypothesis, so
 * that the list can be corrected for how many there were. */
#ifndef SPAR_FINDINGS_H
#define SPAR_FINDINGS_H

#include "tournaments/studies/audit/audit.h"

typedef struct spar_hypothesis spar_hypothesis;

typedef struct spar_kind {
    const char *name;
    const char *measure; /* What its figure is. */
    int direction;       /* 1 if a high figure is the trouble, and -1 if a low one is. */
    double harmless;     /* The whole interval must lie beyond this, */
    double notable;      /* and the estimate at or beyond this. */
    double worst;
    double weight; /* The severity of the worst. */
    /* The same figure with the stronger agent. Any run that it needs goes in the folder `run`. */
    spar_figure (*recheck)(spar_audit *audit, const spar_hypothesis *hypothesis, const char *run);
    int most; /* Findings of this kind, or 0 for no limit. */
} spar_kind;

struct spar_hypothesis {
    const spar_kind *kind;
    json_t *subject; /* Of those with one kind's name and one subject, the worst is reported. */
    json_t *sentence;
    spar_figure figure;
    spar_query query;      /* Its rows, among which the match to replay is found. */
    int example_direction; /* Whether that has the highest value or the lowest. 0 is the kind's. */
    bool is_reversed;      /* The figure is judged with its sign turned round. */
    json_t *detail;        /* For the recheck, or NULL. */
    spar_figure again;
    bool is_rechecked;
};

/* Takes the hypothesis's JSON values. One without a figure is dropped. */
void spar_findings_propose(spar_audit *audit, spar_hypothesis hypothesis);

/* A recheck that puts the same query to the self-play of the stronger agent. */
spar_figure spar_recheck_in_self_play(spar_audit *audit, const spar_hypothesis *hypothesis,
                                      const char *run);

int spar_findings_comparisons(const spar_audit *audit);

/* Tests the worst findings again, on fresh seeds and with the stronger agent. */
void spar_findings_recheck(spar_audit *audit);

/* Fills in the audit's `findings`, worst first. */
void spar_findings_list(spar_audit *audit);
void spar_findings_free(spar_audit *audit);

#endif
