/* The kernels' one source, which kernels.c compiles for each kind of processor. */
#ifndef SPAR_CORE_LANES_H
#define SPAR_CORE_LANES_H

#include "core/network/kernels.h"

typedef float spar_lanes
    __attribute__((vector_size(SPAR_LANES * sizeof(float)), aligned(4), may_alias));

#define SPAR_KERNEL static inline __attribute__((always_inline)) void

/* So many vectors stay in registers while the rows go by. */
enum { SPAR_HELD = 8 };

SPAR_KERNEL spar_add_columns(spar_lanes *sum, const spar_lanes *rows, int stride, int held,
                             const spar_sparse *some) {
    spar_lanes own[SPAR_HELD];
#pragma GCC unroll 8
    for (int k = 0; k < held; k++) {
        own[k] = sum[k];
    }
    for (int i = 0; i < some->count; i++) {
        const spar_lanes *row = rows + (ptrdiff_t)some->places[i] * stride;
        float value = some->values[i];
#pragma GCC unroll 8
        for (int k = 0; k < held; k++) {
            own[k] += value * row[k];
        }
    }
#pragma GCC unroll 8
    for (int k = 0; k < held; k++) {
        sum[k] = own[k];
    }
}

SPAR_KERNEL spar_add_rows(spar_lanes *sum, const spar_lanes *rows, int stride,
                          const spar_sparse *some) {
    int at = 0;
    for (; at + SPAR_HELD <= stride; at += SPAR_HELD) {
        spar_add_columns(sum + at, rows + at, stride, SPAR_HELD, some);
    }
    for (; at < stride; at++) {
        spar_add_columns(sum + at, rows + at, stride, 1, some);
    }
}

SPAR_KERNEL spar_add_outer(spar_lanes *rows, const spar_lanes *vector, int stride,
                           spar_sparse some) {
    for (int i = 0; i < some.count; i++) {
        spar_lanes *row = rows + (ptrdiff_t)some.places[i] * stride;
        float value = some.values[i];
#pragma GCC unroll 4
        for (int k = 0; k < stride; k++) {
            row[k] += value * vector[k];
        }
    }
}

SPAR_KERNEL spar_dot_rows(const spar_lanes *rows, const spar_lanes *vector, int stride,
                          spar_sparse some) {
    for (int i = 0; i < some.count; i++) {
        const spar_lanes *row = rows + (ptrdiff_t)some.places[i] * stride;
        spar_lanes s = {0};
#pragma GCC unroll 4
        for (int k = 0; k < stride; k++) {
            s += row[k] * vector[k];
        }
        some.values[i] = ((s[0] + s[4]) + (s[2] + s[6])) + ((s[1] + s[5]) + (s[3] + s[7]));
    }
}

#define SPAR_DEFINE_KERNELS(name, target)                                                          \
    static void target name##_add_rows(float *sum, const float *rows, int width,                   \
                                       const spar_sparse *some) {                                  \
        spar_add_rows((spar_lanes *)sum, (const spar_lanes *)rows, width / SPAR_LANES, some);      \
    }                                                                                              \
    static void target name##_add_outer(float *rows, const float *vector, int width,               \
                                        const spar_sparse *some) {                                 \
        spar_add_outer((spar_lanes *)rows, (const spar_lanes *)vector, width / SPAR_LANES, *some); \
    }                                                                                              \
    static void target name##_dot_rows(const float *rows, const float *vector, int width,          \
                                       const spar_sparse *some) {                                  \
        spar_dot_rows((const spar_lanes *)rows, (const spar_lanes *)vector, width / SPAR_LANES,    \
                      *some);                                                                      \
    }                                                                                              \
    const spar_kernels name = {name##_add_rows, name##_add_outer, name##_dot_rows}

#endif
