/* From comparisons to findings. A check names every comparison that it makes as a hypothesis, so
 * that the list can be corrected for how many there were. */
#ifndef SPAR_FINDINGS_H
#define SPAR_FINDINGS_H

#include "tournaments/studies/audit/audit.h"

typedef struct spar_hypothesis spar_hypothesis;

typedef struct spar_kind {
    const char *name;
    const char *measure; /* What its figure is. */
    double harmless;     /* The whole interval must lie beyond this, */
    double notable;      /* and the estimate at or beyond this. */
    double worst;        /* Below `harmless`, if it is a low figure that is the trouble. */
    double weight;       /* The severity of the worst. */
    /* The same figure with the stronger agent. */
    spar_figure (*recheck)(spar_audit *audit, const spar_hypothesis *hypothesis);
    int most; /* Findings of this kind, or 0 for no limit. */
} spar_kind;

struct spar_hypothesis {
    const spar_kind *kind;
    const char *subject; /* Of those with one kind's name and one subject, the worst is reported. */
    spar_figure figure;
    spar_query query;     /* Its rows, among which the match to replay is found. */
    bool has_barred_rows; /* Those are of an agent without the subject, so they move the other way.
                           */
    bool is_reversed;     /* The figure is judged with its sign turned round. */
    json_t *detail;       /* For the recheck, or NULL. */
    const char *sentence;
    const char *run;   /* The folder for any run that the recheck needs, */
    spar_figure again; /* and what that found. */
};

/* 1 if a high figure is the trouble, and -1 if a low one is. */
static inline int spar_kind_direction(const spar_kind *kind) {
    return kind->worst > kind->harmless ? 1 : -1;
}

/* Takes the hypothesis's detail, and gives it its sentence. One without a figure is dropped. */
void spar_findings_propose(spar_audit *audit, spar_hypothesis hypothesis, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* A recheck that puts the same query to the self-play of the stronger agent. */
spar_figure spar_recheck_in_self_play(spar_audit *audit, const spar_hypothesis *hypothesis);

/* Tests the worst findings again, on fresh seeds and with the stronger agent. */
void spar_findings_recheck(spar_audit *audit);

/* Fills in the audit's `findings`, worst first. */
void spar_findings_list(spar_audit *audit);

#endif
