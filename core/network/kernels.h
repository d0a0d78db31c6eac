/* The arithmetic of networks. Every sum has one fixed order, in lanes of eight, and nothing is
 * fused or left to the C library. So any processor gives the same bits. */
#ifndef SPAR_CORE_KERNELS_H
#define SPAR_CORE_KERNELS_H

#include "spar/base.h"

enum { SPAR_LANES = 8 };

/* Some of the elements of a vector. */
typedef struct spar_sparse {
    int count;
    int32_t *places;
    float *values;
} spar_sparse;

/* `rows` is a matrix whose `width` is a multiple of SPAR_LANES, and `some` picks rows of it. */
typedef struct spar_kernels {
    /* sum += each value times its row */
    void (*add_rows)(float *sum, const float *rows, int width, const spar_sparse *some);
    /* Each row += its value times the vector. */
    void (*add_outer)(float *rows, const float *vector, int width, const spar_sparse *some);
    /* Each value = its row's dot product with the vector. */
    void (*dot_rows)(const float *rows, const float *vector, int width, const spar_sparse *some);
} spar_kernels;

extern const spar_kernels spar_portable_kernels;

/* The fastest that this processor has. */
const spar_kernels *spar_kernels_best(void);

/* Keeps the elements that are not zero, or those that are above it. */
void spar_sparse_take(spar_sparse *sparse, const float *dense, int count);
void spar_sparse_rectify(spar_sparse *sparse, const float *dense, int count);

/* Both are good to about a millionth. The first is for x up to 0, and stops falling at -30. */
float spar_exact_exp(float x);
float spar_exact_log(float x);

/* Turns logits into chances, in place. At a temperature of 0 the first of the best gets all. */
void spar_softmax(float *values, int count, float temperature);

#endif
