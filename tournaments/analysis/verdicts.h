/* Each claim's verdict, with the figures behind it. */
#ifndef SPAR_VERDICTS_H
#define SPAR_VERDICTS_H

#include "tournaments/analysis/evidence.h"
#include "tournaments/analysis/fields.h"

/* The worst first. */
typedef enum spar_claim_status {
    SPAR_CLAIM_FAILS,
    SPAR_CLAIM_UNDECIDED,
    SPAR_CLAIM_HOLDS,
    SPAR_CLAIM_STATUSES
} spar_claim_status;
static const char *const spar_claim_status_names[] = {"fails", "undecided", "holds"};

typedef enum spar_basis { SPAR_BASIS_EXACT, SPAR_BASIS_INTERVAL, SPAR_BASIS_OBSERVED } spar_basis;
static const char *const spar_basis_names[] = {"exact", "interval", "observed"};

/* A row of claims.csv. Its strings are the tournament's. */
#define SPAR_CLAIM_VERDICT_FIELDS(X)                                                               \
    X(scope, variant)                                                                              \
    X(text, claim)                                                                                 \
    X##_CHOICE(spar_claim_status, verdict, spar_claim_status_names)                                \
        X##_CHOICE(spar_basis, basis, spar_basis_names) X(text, part) X(estimate, value)           \
            X(count, seeds) X(count, seeds_needed) X(note, note)
SPAR_STRUCT(spar_claim_verdict, SPAR_CLAIM_VERDICT_FIELDS);

spar_claim_verdict spar_verdict_of(const spar_case *self, double z);

/* `verdicts` are always a vector, for arrfree. */
spar_claim_verdict *spar_verdicts_new(const spar_evidence *evidence, double z);

/* It frees the vector. */
json_t *spar_verdicts_to_json(spar_claim_verdict *verdicts);

int spar_verdicts_count(const spar_claim_verdict *verdicts, spar_claim_status status);

/* That of the worst. */
spar_exit spar_verdicts_exit(const spar_claim_verdict *verdicts);

/* Whether more seeds have nothing to add. */
bool spar_verdicts_are_settled(const spar_claim_verdict *verdicts);

#endif
