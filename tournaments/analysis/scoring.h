/* What every analysis reads from a match's record, and must read alike. */
#ifndef SPAR_SCORING_H
#define SPAR_SCORING_H

#include "tournaments/schedule/tournament.h"

static inline bool spar_variant_is_contest(const spar_variant *variant) {
    return variant->schedule.seats > 1 && !variant->rules->is_cooperative;
}

/* Whether another seed could have given another result. */
static inline bool spar_record_varies(const spar_fixture *fixture, const spar_record *record) {
    return record->used_random || fixture->is_drawn || record->ending == SPAR_END_FORFEIT;
}

/* From 0 to 1. */
static inline double spar_record_score(const spar_record *record, int seat) {
    return (double)spar_record_seat(record, seat)->result.score / SPAR_ONE;
}

/* Whether the seat crashed, ran out of time or gave an illegal action. */
static inline bool spar_seat_faulted(const spar_record *record, int seat) {
    int status = spar_record_seat(record, seat)->status;
    return record->ending == SPAR_END_FORFEIT && status != SPAR_OK && status != SPAR_OPPONENT_FAULT;
}

/* Whether the seat's result counts. A fault is a loss, and only in a duel does it show how another
 * seat did. Game faults and skipped matches count for nobody. */
static inline bool spar_seat_has_result(const spar_record *record, int seat) {
    if (record->ending != SPAR_END_FORFEIT) {
        return record->ending >= 0;
    }
    return spar_seat_faulted(record, seat) || (record->seats == 2 && !record->is_cooperative);
}

/* With more than two seats, a match counts as its pairs, each decided by rank. */
static inline int spar_points_by_rank(const spar_record *record, int seat, int other) {
    int own = spar_record_seat(record, seat)->result.rank;
    int rank = spar_record_seat(record, other)->result.rank;
    if (own == rank) {
        return SPAR_ONE / 2;
    }
    return own < rank ? SPAR_ONE : 0;
}

/* The seat whose value is above all others, or SPAR_NOBODY. */
static inline int spar_sole_best(const double *values, int seats) {
    int best = 0;
    bool is_shared = false;
    for (int seat = 1; seat < seats; seat++) {
        if (values[seat] > values[best]) {
            best = seat;
            is_shared = false;
        } else if (values[seat] == values[best]) {
            is_shared = true;
        }
    }
    return is_shared ? SPAR_NOBODY : best;
}

#endif
