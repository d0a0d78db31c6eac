/* What two runs have in common, and how it changed from the first to the second. */
#ifndef SPAR_PAIRING_H
#define SPAR_PAIRING_H

#include "tournaments/analysis/evidence.h"
#include "tournaments/results/seed_reader.h"

/* A number that rows of both runs hold. */
typedef struct spar_quantity {
    const char *name;
    spar_row_measure measures[2]; /* In each run. */
} spar_quantity;

typedef struct spar_change {
    spar_series differences;
    double sum_before;
    double magnitude;     /* The sum of both runs' absolute values. */
    spar_series apart[2]; /* In place of all that, each run's own values if they are not paired. */
} spar_change;

static inline bool spar_change_is_apart(const spar_change *change) {
    return change->apart[0].count > 0 && change->apart[1].count > 0;
}

typedef struct spar_variant_pair {
    const spar_variant *variants[2];
    int *agents; /* For each of the second's agents, its position in the first, or -1. */
    const spar_scenario *
        *scenarios; /* For each of the second's, the first's of the same names, or NULL. */
    int *pool;      /* As for agents, with one entry where there is no list. */
    int *sides;
    spar_quantity *quantities;
    int quantity_count;
    spar_change *changes; /* By the first's agent, then quantity. */
    int change_count;
} spar_variant_pair;

typedef struct spar_pairing {
    spar_variant_pair *pairs; /* For each of the second run's variants. The first may be NULL. */
    int count;
    int64_t seeds;
    int64_t matches;
    int64_t dropped;         /* Further pairs, which a fault in either run left with only shares. */
    spar_evidence *evidence; /* For each run, or NULL. */
    spar_arena arena;

    /* Only where a run is imported. */
    const char *why_apart; /* Why the matches are not paired, or NULL. */
    int64_t apart[2];      /* If so, each run's sound matches. `seeds` is then the fewer. */
} spar_pairing;

/* Pairs the matches that have the same seed, variant and agents in the same seats. Variants go by
 * name, unless each run has just one. With `with_claims`, the pairs also feed each run's claims.
 * Free the pairing even if this fails. An import that shares too little with the other run is
 * compared with it unpaired. */
bool spar_pairing_read(spar_pairing *pairing, const spar_stored runs[2], bool with_claims,
                       spar_error *error);
void spar_pairing_free(spar_pairing *pairing);

/* Adds all of one run's matches to a pairing that is to be unpaired. */
bool spar_pairing_read_apart(spar_pairing *pairing, int run, spar_seed_reader *reader,
                             spar_error *error);
/* Both runs need a value. */
spar_estimate spar_change_apart(const spar_change *change, bool is_share, double z);

#endif
