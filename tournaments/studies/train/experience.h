/* The decisions that one share of an iteration's matches gave to learn from. */
#ifndef SPAR_EXPERIENCE_H
#define SPAR_EXPERIENCE_H

#include "core/network/kernels.h"
#include "tournaments/util/containers.h"

/* Work is split in so many shares, however many threads there are, and the shares are summed in
 * their order. So the threads do not change a bit of the result. */
enum { SPAR_SHARES = 16 };

typedef struct spar_decision {
    int first_input;
    int input_count;
    int first_move;
    int move_count;
    int chosen; /* Among its moves. */
    int seat;
    float chance;   /* That this had. */
    float standing; /* How well the seat then stood, for the dense reward. */
    float expected; /* The return that the network foresaw. */

    /* These come at the end of the match. */
    float advantage;
    float score;
} spar_decision;

/* All are vectors. */
typedef struct spar_experience {
    _Alignas(64) spar_decision *decisions;
    int32_t *places;
    float *values;
    int32_t *moves;
    float *taught; /* For each move, its chance by the search, if there is one. */
} spar_experience;

static inline spar_sparse spar_experience_inputs(const spar_experience *experience,
                                                 const spar_decision *decision) {
    return (spar_sparse){decision->input_count, experience->places + decision->first_input,
                         experience->values + decision->first_input};
}

#endif
