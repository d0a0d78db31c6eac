/* The names that a claim can use, and the slots that hold their values for one row. */
#ifndef SPAR_CLAIM_NAMES_H
#define SPAR_CLAIM_NAMES_H

#include "core/expr/expr.h"
#include "tournaments/analysis/query.h"

/* A fixed column's slot is its spar_column. Metrics and tags follow those, then parameters and
 * derived values, and last the aggregates. */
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

/* Fills the slots that `is_read` marks from a seat's row, and returns all of them. `joined` has a
 * text for each fixed column, which may be used to hold its value. */
const spar_value *spar_names_read_row(const spar_names *names, const bool *is_read,
                                      const spar_read_match *match, int seat, spar_text *joined);

#endif
