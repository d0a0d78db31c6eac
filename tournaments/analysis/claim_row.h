/* One seat's row, as an aggregate of a claim reads it. */
#ifndef SPAR_CLAIM_ROW_H
#define SPAR_CLAIM_ROW_H

#include "tournaments/analysis/claim.h"

typedef struct spar_claim_row {
    const spar_names *names;
    const spar_value *slots;
    const spar_read_match *match; /* NULL where the slots hold a seed's aggregates. */
    int seat;
    bool varies;
} spar_claim_row;

static inline bool spar_claim_row_shows(const spar_claim_row *row, spar_validity validity) {
    return !row->match || spar_match_shows(row->match, row->seat, validity);
}

/* Whether a fault keeps this column from the claim's aggregate of this number. */
bool spar_claim_row_hides(const spar_claim_row *row, const spar_claim *claim, int aggregate,
                          int slot);

/* The value of a part of that aggregate. It is not finite if the row has none. `is_hidden` is then
 * set if a fault is the reason, and is otherwise left alone. */
double spar_claim_row_value(const spar_claim_row *row, const spar_claim *claim, int aggregate,
                            const spar_expr *expr, bool *is_hidden);

#endif
