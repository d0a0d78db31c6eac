/* A multi-layer perceptron with rectified units, a logit for each move, and two values.
 *
 * Most inputs and units are zero, and few moves are legal. So a hidden layer has a row for each of
 * its inputs and the head a row for each of its outputs, and a pass touches only the rows that
 * count. */
#ifndef SPAR_CORE_NETWORK_H
#define SPAR_CORE_NETWORK_H

#include "core/network/encoding.h"
#include "core/network/kernels.h"
#include "spar/network.h"

enum { SPAR_MAX_HIDDEN = 8, SPAR_MAX_WIDTH = 4096 };
/* The head's rows after the moves. The return is what training maximizes, and is not saved. */
enum { SPAR_HEAD_SCORE, SPAR_HEAD_RETURN, SPAR_HEAD_VALUES };
/* How far from zero an input that has been shifted and scaled may lie. */
#define SPAR_INPUT_LIMIT 8.0F

/* Where a layer lies among the weights. */
typedef struct spar_layer {
    int rows;
    int width; /* A multiple of SPAR_LANES. */
    size_t matrix;
    size_t bias;
} spar_layer;

struct spar_network {
    spar_encoding encoding;
    int depth;
    spar_layer hidden[SPAR_MAX_HIDDEN];
    spar_layer head;
    size_t weight_count;
    const spar_kernels *kernels;

    float *weights;
    float *shift; /* For each input. Both are NULL, or neither. */
    float *scale;
    float temperature;
};

/* Gives it its shape, and no weights. Widths are rounded up. */
void spar_network_init(spar_network *network, const spar_encoding *encoding, const int *widths,
                       int depth);

/* The room for one pass, and what that left behind. */
typedef struct spar_pass {
    const spar_network *network;
    int64_t *features;
    float *dense;
    spar_sparse inputs;
    spar_sparse units[SPAR_MAX_HIDDEN]; /* Those that fired. */
    float *last;                        /* The last layer in full. */
    spar_sparse outputs;                /* The moves' logits, and then the two values. */
} spar_pass;

size_t spar_pass_size(const spar_network *network);
/* `memory` is of that size, zeroed or used for a pass before. */
spar_pass *spar_pass_in(void *memory, const spar_network *network);

/* Fills the pass's inputs from a view. */
void spar_pass_read(spar_pass *pass, const spar_rules *rules, const spar_state *view);
/* From these inputs, for the moves that the first places of `outputs` hold. */
void spar_pass_forward(spar_pass *pass, const spar_sparse *inputs, int moves);

#endif
