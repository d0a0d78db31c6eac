/* The names that a claim can use, and the slots that hold their values for one row. */
#ifndef SPAR_CLAIM_NAMES_H
#define SPAR_CLAIM_NAMES_H

#include "core/expr/expr.h"
#include "core/player/match.h"
#include "tournaments/schedule/tournament.h"

/* The columns up to SPAR_SLOT_OUTCOME are known without playing. Metrics and tags follow these,
 * then parameters and derived values, and last the aggregates. */
enum {
    SPAR_SLOT_VARIANT,
    SPAR_SLOT_SEED,
    SPAR_SLOT_MATCH_ID,
    SPAR_SLOT_ROW_SEAT,
    SPAR_SLOT_AGENT,
    SPAR_SLOT_OPPONENT,
    SPAR_SLOT_POOL,
    SPAR_SLOT_SIDE,
    SPAR_SLOT_OPPONENT_SIDE,
    SPAR_SLOT_OUTCOME,
    SPAR_SLOT_STATUS,
    SPAR_SLOT_END,
    SPAR_SLOT_SCORE,
    SPAR_SLOT_RANK,
    SPAR_SLOT_ROW_TICKS,
    SPAR_SLOT_DECISIONS,
    SPAR_SLOT_USED_RANDOM,
    SPAR_FIXED_SLOTS
};

typedef struct spar_names {
    int first_setting; /* The slot of the first parameter. */
    int first_aggregate;
    spar_value **slots; /* For each variant, with its settings filled in. */
    spar_value **rows;  /* The same for each scenario. */
    bool *is_local;     /* For each slot: a pool or a side changes it. */
    bool *is_metric;    /* For each slot. */
    int **places;       /* For each variant, the slot of each of a seat's values. */
} spar_names;

/* Returns the scope in which to compile claims. */
spar_scope spar_names_init(spar_names *names, const spar_tournament *tournament, spar_arena *arena);

/* Fills in a seat's row. `joined` is room for the names of opponents and of their sides. */
spar_value *spar_names_row(const spar_names *names, const spar_fixture *fixture,
                           const spar_record *record, int seat, spar_text joined[2]);

#endif
