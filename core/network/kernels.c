#include "core/network/kernels.h"

#include <string.h>

#include "core/network/lanes.h"

#define LN_2 0.69314718F
#define LEAST_POWER (-30.0F)

SPAR_DEFINE_KERNELS(spar_portable_kernels, );

#ifdef __x86_64__
extern const spar_kernels spar_avx2_kernels;
SPAR_DEFINE_KERNELS(spar_avx2_kernels, __attribute__((target("avx2"))));
#endif

const spar_kernels *spar_kernels_best(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
        return &spar_avx2_kernels;
    }
#endif
    return &spar_portable_kernels;
}

/* No branch could guess which are kept, so each is written, and then counted or not. */
void spar_sparse_take(spar_sparse *sparse, const float *dense, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &dense[i], sizeof bits);
        sparse->places[kept] = i;
        sparse->values[kept] = dense[i];
        kept += bits << 1 != 0;
    }
    sparse->count = kept;
}

void spar_sparse_rectify(spar_sparse *sparse, const float *dense, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
        sparse->places[kept] = i;
        sparse->values[kept] = dense[i];
        kept += dense[i] > 0;
    }
    sparse->count = kept;
}

/* A power of two, times Taylor's series of what is left. */
float spar_exact_exp(float x) {
    x = x > LEAST_POWER ? x : LEAST_POWER;
    int twos = (int)(x / LN_2 - 0.5F);
    float r = x - (float)twos * LN_2;
    float tail = 1.0F / 24 + r * (1.0F / 120 + r * (1.0F / 720));
    float series = 1 + r * (1 + r * (0.5F + r * (1.0F / 6 + r * tail)));
    uint32_t bits = (uint32_t)(twos + 127) << 23;
    float power;
    memcpy(&power, &bits, sizeof power);
    return series * power;
}

/* The exponent, and the series of 2 atanh((m - 1) / (m + 1)) for a mantissa m near 1. */
float spar_exact_log(float x) {
    static const uint32_t root_of_a_half = 0x3f3504f3;
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    int twos = (int)((bits + (0x3f800000 - root_of_a_half)) >> 23) - 127;
    bits -= (uint32_t)twos << 23;
    float mantissa;
    memcpy(&mantissa, &bits, sizeof mantissa);
    float s = (mantissa - 1) / (mantissa + 1);
    float z = s * s;
    return (float)twos * LN_2 + s * (2 + z * (2.0F / 3 + z * (2.0F / 5 + z * (2.0F / 7))));
}

void spar_softmax(float *values, int count, float temperature) {
    int best = 0;
    for (int i = 1; i < count; i++) {
        best = values[i] > values[best] ? i : best;
    }
    float highest = values[best];
    float total = 0;
    for (int i = 0; i < count; i++) {
        values[i] = temperature > 0 ? spar_exact_exp((values[i] - highest) / temperature)
                                    : (float)(i == best);
        total += values[i];
    }
    for (int i = 0; i < count; i++) {
        values[i] /= total;
    }
}
